import type { Behaviour } from '../hook';
import { getOrAdd, memoize, uniqueBy } from '../../base/values';
import { expand } from './expand';
import { lineOfHook } from './hookLine';
import type { ShellLine, SimpleCommand } from './line';
import { changesFolder, ShellState, type Surroundings, within } from './state';
import { startedBy } from './started';

export interface StartedScript {
  path: string;
  /** Started as the program, so it must be executable. */
  direct: boolean;
  /** One of the other files that the command may turn out to mean. It matters only if it exists. */
  guessed: boolean;
}

const MAX_SURROUNDINGS = 100;

const knownScripts = memoize<ShellLine, Map<string, StartedScript[]>>(() => new Map());

/** The files that a hook starts as a program or as an interpreter's script, whether or not they exist. */
export function startedScripts(hook: Behaviour, surroundings: Surroundings): readonly StartedScript[] {
  const line = lineOfHook(hook);
  const key = [surroundings.cwd, surroundings.home, surroundings.pluginRoot].join('\0');
  return getOrAdd(knownScripts(line), key, () => scriptsIn(line, surroundings), MAX_SURROUNDINGS);
}

function scriptsIn(line: ShellLine, surroundings: Surroundings): StartedScript[] {
  const state = new ShellState(surroundings);
  const found = line.commands.flatMap((command) => {
    const scripts = scriptsOf(command, state);
    state.assign(command);
    return scripts;
  });
  return uniqueBy(
    found.toSorted((a, b) => Number(a.guessed) - Number(b.guessed)),
    (script) => script.path,
  );
}

function scriptsOf(command: SimpleCommand, state: ShellState): StartedScript[] {
  const { variables } = state;
  const here = state.enter(command.scope);
  if (changesFolder(command.words)) {
    // It may be skipped when the hook runs, so earlier folders stay in play behind it.
    state.move(command.scope, [...within(here, expand(command.words.slice(1).at(-1), variables)), ...here]);
    return [];
  }

  const { program, scripts, guesses = [], directory, moved } = startedBy(command);
  const start = moved ? within(here, expand(moved, variables)) : here;
  const from = [...within(start, expand(directory, variables)), ...start];
  const placed = (bases: string[], files: string[], direct: boolean, sure: boolean): StartedScript[] =>
    within(bases, files).map((file, index) => ({ path: file, direct, guessed: index > 0 || !sure }));
  // A bare program name is looked up on the PATH.
  const programs = expand(program, variables).filter((file) => /[/\\]/.test(file));
  return [
    ...placed(start, programs, true, true),
    ...scripts.flatMap((word) => placed(from, expand(word, variables), false, true)),
    ...guesses.flatMap(({ word, spell }) =>
      placed(from, expand(word, variables).flatMap(spell), false, false),
    ),
  ];
}
