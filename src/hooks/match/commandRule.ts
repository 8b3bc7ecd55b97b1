import type { SyntaxNode } from 'unbash';
import { parseShell, type ShellLine } from '../shell/line';
import { MAX_WRAPPERS, unwrap } from '../shell/wrappers';
import { getOrAdd, memoize } from '../../base/values';

/** Parsing holds up the editor, so a longer line matches unparsed. */
const MAX_PARSED_CHARS = 256 * 1024;

const MAX_PATTERNS = 5000;

interface CommandPattern {
  /** The ways to read it, each split at every `*`. */
  forms: string[][];
  /** A pattern with an operator in it, such as `curl * | sh`, can only mean the line or one of its pipelines. */
  spansCommands: boolean;
}

const compiled = new Map<string, CommandPattern>();

const lineOf = memoize((input: { command: string }) =>
  input.command.length > MAX_PARSED_CHARS ? undefined : spellings(parseShell(input.command)),
);

/** Whether any simple command in the line fits the pattern. A line that cannot be understood does. */
export function commandMatches(pattern: string, input: { command: string }): boolean {
  const commands = lineOf(input);
  if (!commands) return true;
  const { forms, spansCommands } = getOrAdd(compiled, pattern, () => compile(pattern), MAX_PATTERNS);
  const pipelines = spansCommands ? [input.command, ...input.command.split(/&&|\|\||[;\n]/)] : [];
  const candidates = spansCommands
    ? commands.concat(pipelines.map((text) => text.trim().replace(/\s+/g, ' ')))
    : commands;
  return candidates.some((command) => forms.some((form) => fits(form, command)));
}

/** Syntax that only joins commands or spells out words. Anything else can set a variable or run more. */
const PLAIN_SYNTAX =
  /^(Script|Statement|AndOr|Pipeline|Command|Word|Literal|Glob|(Single|Double|AnsiC)Quoted|FileDescriptor)$/;

/** Whether the line does nothing but run commands that fit the pattern as they are written. */
export function commandPlainlyFits(pattern: string, command: string): boolean {
  if (command.length > MAX_PARSED_CHARS) return false;
  const { forms, spansCommands } = compile(pattern);
  // A `*` in such a pattern could stand for further commands.
  if (spansCommands && !pattern.includes('*')) return command.trim() === pattern;
  const { commands, nodes, error } = parseShell(command);
  const texts = commands.map(({ words }) => words.map(({ text }) => text).join(' '));
  return (
    error === undefined &&
    nodes.every((node) => PLAIN_SYNTAX.test(node.type) || discardsOutput(node)) &&
    texts.every((text) => forms.some((form) => fits(form, text)))
  );
}

/** `2>&1` and `>/dev/null` touch no file. */
function discardsOutput(node: SyntaxNode): boolean {
  if (node.type !== 'Redirect') return false;
  return (
    node.target?.text === '/dev/null' || (node.operator === '>&' && /^[12]$/.test(node.target?.text ?? ''))
  );
}

function compile(pattern: string): CommandPattern {
  const wildcard = pattern.replace(/\s+/g, ' ').replace(/:\*$/, ' *');
  const forms = wildcard.endsWith(' *') ? [wildcard, wildcard.slice(0, -2)] : [wildcard];
  return { forms: forms.map((form) => form.split('*')), spansCommands: /[|&;<>]/.test(pattern) };
}

/** Each command with and without its quotes and its wrappers, or undefined if some program is unknown. */
function spellings(line: ShellLine): string[] | undefined {
  if (line.error !== undefined) return undefined;
  const chains = line.commands.map((command) => unwrap(command.words));
  if (chains.some((chain) => chain.length === MAX_WRAPPERS)) return undefined;
  const stages = chains.flat();
  if (stages.some(([program]) => program && !program.literal)) return undefined;
  const redirected = line.commands.flatMap(({ words, redirects }) =>
    redirects.length > 0
      ? [
          [
            ...words.map((word) => word.value),
            ...redirects.flatMap(({ operator, target }) => [operator, target.value]),
          ].join(' '),
        ]
      : [],
  );
  const spelt = stages.flatMap((words) => [
    words.map((word) => word.value).join(' '),
    words.map((word) => word.text).join(' '),
  ]);
  return [...new Set([...spelt, ...redirected])];
}

/** Wildcard matching without backtracking: `pieces` is the pattern split at each `*`. */
function fits(pieces: string[], text: string): boolean {
  const first = pieces[0] ?? '';
  if (!text.startsWith(first)) return false;
  const rest = pieces.slice(1);
  const last = rest.pop();
  if (last === undefined) return text === first;
  let position = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
