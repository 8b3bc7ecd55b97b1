import { quoteWord } from '../../base/text';
import { memoize, memoizeText } from '../../base/values';
import { findGitBash } from '../../process/command';
import { findProgram, searchPath, WINDOWS } from '../../process/environment';
import type { RealShell } from '../../process/runner';
import type { Behaviour } from '../hook';
import { parseShell, programName, type Scope, type ShellLine } from './line';
import { powerShellFault } from './powerShellSyntax';
import { startedBy } from './started';

export const PLACEHOLDER = /\$\{(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT|CLAUDE_PLUGIN_DATA)\}/g;

const MAX_NESTED_SHELLS = 3;
/** How many times over a line's text may be read. In `eval $(eval $(…))` each level holds all the rest again. */
export const MAX_REREADINGS = 8;

/** Looked for once, so that a hook is read for the shell that then runs it. */
let installed: { gitBash: boolean; pwsh: boolean } | undefined;

function installedShells(): NonNullable<typeof installed> {
  return (installed ??= {
    gitBash: findGitBash(process.env) !== undefined,
    pwsh: findProgram('pwsh', searchPath(process.env)) !== undefined,
  });
}

/** On Windows a hook gets PowerShell, unless there is Git Bash and the hook prefers that or only parses there. */
export const shellOf = memoize((hook: Behaviour): RealShell => {
  const { shell } = hook;
  if (shell === 'bash' || shell === 'powershell') return shell;
  if (!WINDOWS) return 'bash';
  const isBash = shell === 'prefer-bash' || (powerShellFaultOf(hook) && !lineOf(parsedText(hook)).error);
  return isBash && installedShells().gitBash ? 'bash' : 'powershell';
});

export function usesPowerShell(hook: Behaviour): boolean {
  return !hook.args && shellOf(hook) === 'powershell';
}

/** What this machine's PowerShell cannot read in the command. */
export function powerShellFaultOf(hook: Behaviour): string | undefined {
  const text = parsedText(hook);
  // Windows would open it like a document, and report success.
  if (
    WINDOWS &&
    lineOf(powerShellAsBash(text)).commands.some(({ words }) => programName(words[0]).endsWith('.sh'))
  )
    return 'a shell script';
  return powerShellFault(text, WINDOWS && !installedShells().pwsh);
}

/** A plugin's options are filled in before the shell reads the line. */
export function parsedText({ command }: Behaviour): string {
  return command.replace(/\$\{user_config\.[^}]{1,100}\}/g, '$$option');
}

/** An edit makes every hook of its file anew. The unchanged ones keep their line, and what is known about it. */
const lineOf = memoizeText(parseWithNested);

/** What a hook runs, as shell commands: those in `bash -c '…'` and `eval` included. */
export const lineOfHook = memoize((hook: Behaviour): ShellLine => lineOf(sourceOf(hook)));

/** A hook's command as bash would spell it. */
export function sourceOf(hook: Behaviour): string {
  if (hook.args) return [hook.command, ...hook.args].map(asShellWord).join(' ');
  return usesPowerShell(hook) ? powerShellAsBash(hook.command) : hook.command;
}

export function parseWithNested(
  source: string,
  depth = 0,
  budget = { chars: source.length * MAX_REREADINGS },
): ShellLine {
  const line = parseShell(source);
  if (depth === MAX_NESTED_SHELLS) return line;
  const nodes = [line.nodes];
  const commands = line.commands.flatMap((command) => {
    const { inline } = startedBy(command);
    if (!inline?.shell || inline.code.value.length > budget.chars) return [command];
    budget.chars -= inline.code.value.length;
    const nested = parseWithNested(
      inline.code.value.replace(/^& /, '').replace(/\$env:/gi, '$'),
      depth + 1,
      budget,
    );
    nodes.push(nested.nodes);
    // The inner shell starts in the folder that the outer one is in.
    for (const inner of nested.commands) outermost(inner.scope, command.scope).parent = command.scope;
    return [command, ...nested.commands];
  });
  return { commands, nodes: nodes.flat(), error: line.error };
}

function outermost(scope: Scope, stop: Scope): Scope {
  return scope.parent && scope.parent !== stop ? outermost(scope.parent, stop) : scope;
}

/** Quotes an argument of a hook without a shell, keeping its placeholders as variables. */
function asShellWord(arg: string): string {
  const pieces = arg.split(PLACEHOLDER);
  return pieces.map((piece, index) => (index % 2 ? `"\${${piece}}"` : quoteWord(piece))).join('');
}

/** Close enough to find the programs and scripts in a PowerShell line. */
export function powerShellAsBash(command: string): string {
  return (
    command
      .replace(/\$(\{?)env:/gi, '$$$1')
      // Not in `'\''`, which is how bash puts a quote between quotes.
      .replace(/(?<!')\\|\\(?!'')/g, '/')
      .replace(/(^|[;|({\n][ \t]*|&&\s*)&\s*(?!&)/g, '$1')
  );
}
