import { fstatSync, readFileSync, statSync } from 'node:fs';
import { messageOf } from '../hooks/errors';
import { realPath } from '../hooks/paths';

/** Trust belongs to a folder's real path, whichever link leads to it. */
export function realFolder(given = process.cwd()): string {
  const stats = statSync(given, { throwIfNoEntry: false });
  if (!stats) throw new Error(`The folder "${given}" does not exist.`);
  if (!stats.isDirectory()) throw new Error(`"${given}" is not a folder.`);
  return realPath(given);
}

export function readStdinJson(): unknown {
  // The decoder drops a byte-order mark, which PowerShell puts in front.
  const json = fstatSync(0).isCharacterDevice() ? '' : new TextDecoder().decode(readFileSync(0));
  if (json.trim() === '') throw new Error('There is no event on stdin. Pipe one in as JSON.');
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new Error(`The event is not valid JSON: ${messageOf(error)}`, { cause: error });
  }
}
