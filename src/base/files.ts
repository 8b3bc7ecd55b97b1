// Atomic writes are done here, since write-file-atomic will not do: on a nearly full disk it renames a file that was written only in part,
// and what a crash leaves of its temporary files cannot be told from a user's backups.
import { randomUUID } from 'node:crypto';
import { closeSync, constants, existsSync, fstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { mkdir, open, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { codeOf, quietly } from './errors';
import { realPath } from './paths';
import { parseLines } from './values';

/** Names the process that writes it. */
const TEMPORARY = /^\.hookline-(\d+)-[\da-f-]{36}\.tmp$/;
const MOVE_PATIENCE_MS = 5000;
const MOVE_RETRY_MS = 25;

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
    await moveFile(temporary, target);
  } catch (error) {
    await discard(temporary);
    throw error;
  }
}

/** Windows refuses while a reader or a virus scanner has either file open, so there it tries again. */
export async function moveFile(from: string, to: string): Promise<void> {
  const deadline = performance.now() + (process.platform === 'win32' ? MOVE_PATIENCE_MS : 0);
  for (; ; await sleep(MOVE_RETRY_MS)) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!/^(EPERM|EACCES|EBUSY)$/.test(codeOf(error) ?? '') || performance.now() >= deadline) throw error;
    }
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

export async function makePrivateParent(file: string): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
}

/** Writes a file that only the user can read. A crash leaves the old content or the new, never a mix. */
export async function writePrivate(file: string, data: string | Buffer, mode = 0o600): Promise<void> {
  await makePrivateParent(file);
  await writeAtomically(file, data, mode);
}

/** The bytes of a file, or undefined if it does not exist. */
export function readIfPresent(file: string): Promise<Buffer | undefined> {
  return readFile(file).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  });
}

/** Whether a process has this id, even one of another user's. */
export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** UTF-8, or what a byte-order mark says. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

/** Up to `length` bytes from `start`, which counts from the end if it is negative. None if the file cannot be read. */
export function readPart(file: string, start: number, length: number): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    const { size } = fstatSync(descriptor);
    const bytes = Buffer.allocUnsafe(Math.min(size, length));
    return bytes.subarray(
      0,
      readSync(descriptor, bytes, 0, bytes.length, start < 0 ? Math.max(0, size + start) : start),
    );
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The objects on the last whole lines of a JSONL file, oldest first. */
export function lastRecords(file: string, maxBytes: number): Record<string, unknown>[] {
  return parseLines(readPart(file, -maxBytes, maxBytes).toString());
}

/** None if the folder cannot be listed. */
export function namesIn(folder: string): string[] {
  // Most often it is missing, and an error is slow to make.
  return (existsSync(folder) && quietly(() => readdirSync(folder))) || [];
}
