import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const SETTINGS = {
  'chat.disableAIFeatures': false,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'workbench.enableExperiments': false,
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
};

/** A throw-away home folder and editor profile, so that nothing touches the user's own. */
export function createProfile(settings = {}) {
  const dir = realpathSync(mkdtempSync(path.join(tmpdir(), 'hookline-')));
  const [home, userData, extensions] = ['home', 'data', 'extensions'].map((name) => path.join(dir, name));
  const settingsFile = path.join(userData, 'User', 'settings.json');
  for (const folder of [home, extensions, path.dirname(settingsFile)]) mkdirSync(folder, { recursive: true });

  writeFileSync(settingsFile, JSON.stringify({ ...SETTINGS, ...settings }, null, 2));

  return {
    dir,
    home,
    userData,
    extensions,
    args: ['--user-data-dir', userData, '--extensions-dir', extensions],
    env: { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8' },
    remove: () => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }),
  };
}
