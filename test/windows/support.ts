import { mkdtempSync } from 'node:fs';
import path from 'node:path';
import { cliJson } from '../support/cli';
import { scratchDir } from '../support/scratch';
import { createWorld } from '../support/world';

/** A world whose home is on C: and whose project is on D:. Its PATH has Node.js, and no shell. */
export function windowsWorld(extra = {}) {
  const home = scratchDir('my home');
  const { SystemRoot, ComSpec, PATHEXT } = process.env;
  const system = { SystemRoot, ComSpec, PATHEXT, PATH: path.dirname(process.execPath) };
  const user = { USERPROFILE: home, APPDATA: path.join(home, 'AppData'), TEMP: scratchDir() };
  return createWorld({ home, folder: mkdtempSync('D:\\my projé '), env: { ...system, ...user, ...extra } });
}

/** A hook that runs JavaScript. */
export function script(code, fields = {}) {
  return { command: 'node', args: ['-e', code], ...fields };
}

export const REFUSE = script('console.error("not that"); process.exit(2)');

export async function fingerprintIn(world) {
  const { groups } = await cliJson(world, ['list']);
  return groups.find(({ kind }) => kind === 'folder').fingerprint;
}

export async function problemsIn(world) {
  const { files } = await cliJson(world, ['check']);
  return files.flatMap(({ problems }) => problems.map(({ message }) => message)).join('\n');
}
