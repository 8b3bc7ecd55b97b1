import { readFile } from 'node:fs/promises';
import { codeOf } from '../hooks/errors';

/** The bytes of a file, or undefined if it does not exist. */
export function readIfPresent(file: string): Promise<Buffer | undefined> {
  return readFile(file).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  });
}
