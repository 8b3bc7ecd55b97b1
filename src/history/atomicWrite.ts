// write-file-atomic will not do: on a nearly full disk it renames a file that was written only in part,
// and what a crash leaves of its temporary files cannot be told from a user's backups.
import { randomUUID } from 'node:crypto';
import { open, readdir, rename, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { isAlive } from '../hooks/isAlive';
import { realPath } from '../hooks/paths';

/** Names the process that writes it. */
const TEMPORARY = /^\.hookline-(\d+)-[\da-f-]{36}\.tmp$/;

/**
 * A crash or a full disk leaves the old content or the new, never a mix.
 * Links and the owner are kept, and so is the mode unless one is given.
 */
export async function writeAtomically(file: string, data: string | Buffer, mode?: number): Promise<void> {
  const target = realPath(file);
  await sweepBeside(target);
  const old = await stat(target).catch(() => undefined);
  const finalMode = mode ?? old?.mode;
  const temporary = path.join(path.dirname(target), `.hookline-${process.pid}-${randomUUID()}.tmp`);
  const handle = await open(temporary, 'wx', finalMode);
  try {
    try {
      await handle.writeFile(data);
      // Not every user may set these, and not every file system has them.
      if (old) await handle.chown(old.uid, old.gid).catch(() => undefined);
      if (finalMode !== undefined) await handle.chmod(finalMode).catch(() => undefined);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(temporary, target);
  } catch (error) {
    await discard(temporary);
    throw error;
  }
}

/** Deletes what processes that died while writing have left in the file's folder. */
export async function sweepBeside(file: string): Promise<void> {
  const folder = path.dirname(realPath(file));
  for (const name of await readdir(folder).catch(() => [])) {
    const writer = TEMPORARY.exec(name)?.[1];
    if (writer && !isAlive(Number(writer))) await discard(path.join(folder, name));
  }
}

// What cannot be deleted now is tried again by a later sweep.
function discard(file: string): Promise<void> {
  return rm(file, { force: true }).catch(() => undefined);
}
