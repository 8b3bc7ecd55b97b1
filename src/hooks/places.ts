import { homedir } from 'node:os';
import path from 'node:path';

/** The folders outside any project that Hookline reads. */
export interface Places {
  home: string;
  hooklineHome: string;
  claudeHome: string;
}

export function findPlaces(env: NodeJS.ProcessEnv, home = homedir()): Places {
  return {
    home,
    hooklineHome: path.resolve(env.HOOKLINE_HOME || path.join(home, '.hookline')),
    claudeHome: path.resolve(env.CLAUDE_CONFIG_DIR || path.join(home, '.claude')),
  };
}

/** What Hookline keeps for itself under its home, apart from the user's `hooks.json` and scripts. */
export function statePath(places: Places, ...parts: string[]): string {
  return path.join(places.hooklineHome, 'state', ...parts);
}
