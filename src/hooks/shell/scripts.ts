import path from 'node:path';
import type { WordPart } from 'unbash';
import type { Behaviour } from '../hook';
import { getOrAdd, memoize } from '../values';
import { lineOfHook } from './hookLine';
import { startedBy } from './interpreters';
import { programName, toWord, type Scope, type ShellLine, type Word } from './line';

export interface StartedScript {
  path: string;
  /** Started as the program, so it must be executable. */
  direct: boolean;
}

export interface Surroundings {
  cwd: string;
  home: string;
  pluginRoot?: string;
}

type Variables = Map<string, string | undefined>;

const MAX_PATH_CHARS = 4096;
const MAX_SURROUNDINGS = 100;

const knownScripts = memoize<ShellLine, Map<string, StartedScript[]>>(() => new Map());

/** The files that a hook starts as a program or as an interpreter's script, whether or not they exist. */
export function startedScripts(hook: Behaviour, surroundings: Surroundings): readonly StartedScript[] {
  const line = lineOfHook(hook);
  const key = [surroundings.cwd, surroundings.home, surroundings.pluginRoot].join('\0');
  return getOrAdd(knownScripts(line), key, () => scriptsIn(line, surroundings), MAX_SURROUNDINGS);
}

function scriptsIn(line: ShellLine, { cwd, home, pluginRoot }: Surroundings): StartedScript[] {
  const variables: Variables = new Map(
    Object.entries({ CLAUDE_PROJECT_DIR: cwd, CLAUDE_PLUGIN_ROOT: pluginRoot, HOME: home }),
  );
  const folders = new Map<Scope, string>();
  const folderOf = (scope: Scope | undefined): string =>
    scope ? (folders.get(scope) ?? folderOf(scope.parent)) : cwd;

  return line.commands.flatMap((command) => {
    const here = folderOf(command.scope);
    variables.set('PWD', here);
    // In `A=1 $A/x` the shell expands the words before it assigns.
    const before =
      command.assignments.length > 0 && command.words.length > 0 ? new Map(variables) : variables;
    for (const { name, value } of command.assignments) variables.set(name, expand(value, variables));

    const [name, ...args] = command.words;
    if (/^(cd|pushd|Set-Location)$/.test(programName(name))) {
      const target = expand(args.at(-1), before);
      if (target !== undefined) folders.set(command.scope, path.resolve(here, target));
      return [];
    }

    const { program, scripts } = startedBy(command);
    return [program, ...scripts].flatMap((word) => {
      const file = expand(word, before);
      const direct = word === program;
      // A bare program name is looked up on the PATH.
      if (!file || (direct && !/[/\\]/.test(file))) return [];
      return [{ path: path.resolve(here, file), direct }];
    });
  });
}

/** A word's value, or undefined if it depends on something that is only known when the hook runs. */
export function expand(word: Word | undefined, variables: Variables): string | undefined {
  if (!word) return undefined;
  const value = word.parts ? join(word.parts, variables) : word.value;
  if (value === undefined || value.length > MAX_PATH_CHARS || value.includes('\0')) return undefined;
  return /^~(\/|$)/.test(word.text) ? `${variables.get('HOME')}${value.slice(1)}` : value;
}

function join(parts: readonly WordPart[], variables: Variables): string | undefined {
  const values = parts.map((part) => expandPart(part, variables));
  return values.includes(undefined) ? undefined : values.join('');
}

function expandPart(part: WordPart, variables: Variables): string | undefined {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return part.value;
    case 'DoubleQuoted':
      return join(part.parts, variables);
    case 'SimpleExpansion':
      return variables.get(part.text.slice(1));
    case 'ParameterExpansion': {
      const { operation } = part;
      const value = variables.get(part.parameter);
      if (!operation || (operation.type === 'Remove' && operation.operand.value === '/')) return value;
      if (operation.type !== 'Default' || operation.operator.endsWith('+')) return undefined;
      return (
        value ?? (operation.operator.endsWith('?') ? undefined : expand(toWord(operation.operand), variables))
      );
    }
    case 'CommandExpansion':
      if (/^(\$\(|`)\s*git\b[^;|&]*rev-parse --show-toplevel/.test(part.text))
        return variables.get('CLAUDE_PROJECT_DIR');
      return /^(\$\(|`)\s*pwd( -[LP])?\s*[)`]$/.test(part.text) ? variables.get('PWD') : undefined;
    default:
      return undefined;
  }
}
