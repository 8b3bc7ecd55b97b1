import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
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

  const writeSettings = (values) => writeFileSync(settingsFile, JSON.stringify(values, null, 2));
  writeSettings({ ...SETTINGS, ...settings });

  return {
    dir,
    home,
    userData,
    extensions,
    args: ['--user-data-dir', userData, '--extensions-dir', extensions],
    env: { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8' },
    updateSettings: (changes) =>
      writeSettings({ ...JSON.parse(readFileSync(settingsFile, 'utf8')), ...changes }),
    remove: () => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }),
  };
}
