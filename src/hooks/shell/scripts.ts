import path from 'node:path';
import type { Behaviour } from '../hook';
import { getOrAdd, memoize, uniqueBy } from '../../base/values';
import { expand, fewest, type Variables } from './expand';
import { lineOfHook } from './hookLine';
import { programName, toWord, type Scope, type ShellLine } from './line';
import { startedBy } from './started';

export interface StartedScript {
  path: string;
  /** Started as the program, so it must be executable. */
  direct: boolean;
  /** One of the other files that the command may turn out to mean. It matters only if it exists. */
  guessed: boolean;
}

interface Surroundings {
  cwd: string;
  home: string;
  pluginRoot?: string;
}

const MAX_SURROUNDINGS = 100;

const knownScripts = memoize<ShellLine, Map<string, StartedScript[]>>(() => new Map());

/** The files that a hook starts as a program or as an interpreter's script, whether or not they exist. */
export function startedScripts(hook: Behaviour, surroundings: Surroundings): readonly StartedScript[] {
  const line = lineOfHook(hook);
  const key = [surroundings.cwd, surroundings.home, surroundings.pluginRoot].join('\0');
  return getOrAdd(knownScripts(line), key, () => scriptsIn(line, surroundings), MAX_SURROUNDINGS);
}

/** An assignment or a `cd` may be skipped when the hook runs, so earlier values stay in play behind it. */
function scriptsIn(line: ShellLine, { cwd, home, pluginRoot }: Surroundings): StartedScript[] {
  const variables: Variables = new Map(
    Object.entries({
      CLAUDE_PROJECT_DIR: [cwd],
      CLAUDE_PLUGIN_ROOT: pluginRoot ? [pluginRoot] : [],
      HOME: [home],
    }),
  );
  for (const node of line.nodes) {
    if (node.type === 'For')
      variables.set(
        node.name.value,
        fewest((node.wordlist ?? []).flatMap((word) => expand(toWord(word), variables))),
      );
  }
  const folders = new Map<Scope, string[]>();
  const foldersOf = (scope: Scope | undefined): string[] =>
    scope ? (folders.get(scope) ?? foldersOf(scope.parent)) : [cwd];

  const found = line.commands.flatMap((command) => {
    const here = foldersOf(command.scope);
    variables.set('PWD', here);
    // In `A=1 $A/x` the shell expands the words before it assigns.
    const before =
      command.assignments.length > 0 && command.words.length > 0 ? new Map(variables) : variables;
    for (const { name, value } of command.assignments) {
      variables.set(name, fewest([...expand(value, variables), ...(variables.get(name) ?? [])]));
    }

    const [name, ...args] = command.words;
    if (/^(cd|pushd|Set-Location)$/.test(programName(name))) {
      folders.set(command.scope, fewest([...within(here, expand(args.at(-1), before)), ...here]));
      return [];
    }

    const { program, scripts, guesses = [], directory } = startedBy(command);
    const from = [...within(here, expand(directory, before)), ...here];
    const placed = (bases: string[], files: string[], direct: boolean, sure: boolean): StartedScript[] =>
      within(bases, files).map((file, index) => ({ path: file, direct, guessed: index > 0 || !sure }));
    // A bare program name is looked up on the PATH.
    const programs = expand(program, before).filter((file) => /[/\\]/.test(file));
    return [
      ...placed(here, programs, true, true),
      ...scripts.flatMap((word) => placed(from, expand(word, before), false, true)),
      ...guesses.flatMap(({ word, spell }) =>
        placed(from, expand(word, before).flatMap(spell), false, false),
      ),
    ];
  });
  return uniqueBy(
    found.toSorted((a, b) => Number(a.guessed) - Number(b.guessed)),
    (script) => script.path,
  );
}

function within(folders: string[], names: string[]): string[] {
  return fewest(names.flatMap((name) => (name ? folders.map((folder) => path.resolve(folder, name)) : [])));
}
