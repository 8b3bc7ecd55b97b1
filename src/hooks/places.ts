import { homedir } from 'node:os';
import path from 'node:path';

/** The folders outside any project that Hookline reads. */
export interface Places {
  home: string;
  hooklineHome: string;
  claudeHome: string;
  dynamoHome: string;
  /** Claude Code's managed settings. No variable moves it, since it is the administrator's. */
  managed: string;
}

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

export function findPlaces(env: NodeJS.ProcessEnv, home = homedir()): Places {
  return {
    home,
    hooklineHome: path.resolve(env.HOOKLINE_HOME || path.join(home, '.hookline')),
    claudeHome: path.resolve(env.CLAUDE_CONFIG_DIR || path.join(home, '.claude')),
    dynamoHome: path.join(
      (process.platform === 'win32' && env.APPDATA) || path.join(home, '.config'),
      'dynamo',
    ),
    managed: MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code',
  };
}

/** What Hookline keeps for itself under its home, apart from the user's `hooks.json` and scripts. */
export function statePath(places: Places, ...parts: string[]): string {
  return path.join(places.hooklineHome, 'state', ...parts);
}
