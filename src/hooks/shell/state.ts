import path from 'node:path';
import { plainName } from '../../base/paths';
import { fewest, MAX_PATH_CHARS, UNKNOWN, valuesOf, type Variables } from './expand';
import { programName, type Scope, type SimpleCommand, type Word } from './line';

export interface Surroundings {
  cwd: string;
  home: string;
  pluginRoot?: string;
}

/** The variables and the working folder, as they change along a line. */
export class ShellState {
  readonly variables: Variables;
  private readonly folders = new Map<Scope, string[]>();
  private readonly start: string[];

  constructor({ cwd, home, pluginRoot }: Surroundings) {
    this.start = [cwd];
    this.variables = new Map([
      ['CLAUDE_PROJECT_DIR', [cwd]],
      ['HOME', [home]],
    ]);
    if (process.platform === 'win32') this.variables.set('USERPROFILE', [home]);
    if (pluginRoot) this.variables.set('CLAUDE_PLUGIN_ROOT', [pluginRoot]);
  }

  /** Gives the folders that a command of this scope may run in, likeliest first. */
  enter(scope: Scope): string[] {
    let inner = scope;
    while (inner.parent && !this.folders.has(inner)) inner = inner.parent;
    const here = this.folders.get(inner) ?? this.start;
    this.variables.set('PWD', here);
    return here;
  }

  move(scope: Scope, folders: string[]): void {
    this.folders.set(scope, fewest(folders));
  }

  /** Comes last, since in `A=1 $A/x` the shell expands the words before it assigns. */
  assign({ assignments, loop }: SimpleCommand): void {
    const { variables } = this;
    const set = (name: string, values: string[]): unknown =>
      variables.set(name, fewest(values.map((value) => (value.length > MAX_PATH_CHARS ? UNKNOWN : value))));
    if (loop)
      set(
        loop.name,
        loop.values.flatMap((word) => valuesOf(word, variables)),
      );
    // An assignment may be skipped, so earlier values stay in play behind it.
    for (const { name, value } of assignments)
      set(name, [...valuesOf(value, variables), ...(variables.get(name) ?? [])]);
  }
}

export function changesFolder(words: Word[]): boolean {
  return /^(cd|pushd|Set-Location)$/.test(programName(words[0]));
}

/** Each name, from each folder. */
export function within(folders: string[], names: string[]): string[] {
  const paths = names.flatMap((name) =>
    name ? folders.map((folder) => path.resolve(folder, plainName(name))) : [],
  );
  return fewest(paths.filter((file) => file.length <= MAX_PATH_CHARS));
}
