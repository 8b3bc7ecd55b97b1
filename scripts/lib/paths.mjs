import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const SCRIPTED_MODEL = path.join(ROOT, 'dev', 'scripted-model');
export const DEMO_PROJECT = path.join(ROOT, 'examples', 'demo-project');
export const VSIX = path.resolve(process.env.HOOKLINE_VSIX || path.join(ROOT, 'hookline.vsix'));

function isProgram(file) {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The full path of a program on PATH, or undefined. */
export function findOnPath(name) {
  const files = process.platform === 'win32' ? [`${name}.exe`, `${name}.cmd`] : [name];
  return (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter(Boolean)
    .flatMap((dir) => files.map((file) => path.resolve(dir, file)))
    .find(isProgram);
}
