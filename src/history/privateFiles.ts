import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { writeAtomically } from './atomicWrite';

export async function makePrivateParent(file: string): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
}

/** Writes a file that only the user can read. A crash leaves the old content or the new, never a mix. */
export async function writePrivate(file: string, data: string | Buffer, mode = 0o600): Promise<void> {
  await makePrivateParent(file);
  await writeAtomically(file, data, mode);
}
