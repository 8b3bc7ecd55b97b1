import type { Places } from '../../hooks/places';
import type { Setting } from './settings';
import type { Takes } from './tree';

export interface Machine {
  places: Places;
  env: NodeJS.ProcessEnv;
}

/** How an agent reads the hooks that only it runs, and which of its settings switch the relay off. */
export interface OwnHooks {
  id: string;
  name: string;
  /** Its folder for the user's own files. */
  home: (machine: Machine) => string;
  /** The folder that takes that place in a project. */
  projectHome: string;
  /** The files that may hold hooks in either of those. */
  filesIn(home: string): string[];
  /** Of the user's files, the one that is Hookline's. */
  connectionFile?: string;
  /** The same files by their path, from the project or the home folder on. */
  hookFiles: RegExp;
  /** Likewise, the further files that can switch the relay off. */
  settingsFiles?: RegExp;
  takes: Takes;
  /** Whether `"version": 1` must be there, or only no other version. */
  version?: 'required' | 'optional';
  /** Any other key makes it skip a JSON file. */
  onlyKeys?: string[];
  /** Keys under `hooks` that are no events. */
  notEvents?: string[];
  events: readonly string[];
  /** Its own name for those of Claude Code's events that are not just spelt differently. */
  eventFor?: Record<string, string>;
  /** Whether hooks stand in `{"matcher", "hooks": [...]}`. */
  groups: 'required' | 'optional' | 'never';
  /** Each type of hook, with the fields that can say what it does. The first that is set is shown. */
  types: Record<string, string[]>;
  defaultType?: string;
  timeout: { fields: string[]; unit: 'seconds' | 'milliseconds' };
  /** Tool names that never match on this event, each with the name that does. */
  toolFor(event: string): Record<string, string>;
  /** Why else the matcher never matches. */
  matcherFault?(event: string, matcher: string): string | undefined;
  /** The user's hooks start in `home`, and not in the project. */
  startsInHome?: boolean;
  /** The settings in force that make it skip the relay when it starts in `folder`. */
  switchOffs?(machine: Machine, folder: string | undefined): Setting[];
}
