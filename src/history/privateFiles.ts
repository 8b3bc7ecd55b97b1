import { mkdir, rmdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { codeOf } from '../hooks/errors';
import { writeAtomically } from './atomicWrite';

const STALE_LOCK_MS = 5000;
const LOCK_PATIENCE_MS = 3 * STALE_LOCK_MS;
const LOCK_RETRY_MS = 30;

async function makeParent(file: string): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
}

/** Writes a file that only the user can read. A crash leaves the old content or the new, never a mix. */
export async function writePrivate(file: string, data: string | Buffer, mode = 0o600): Promise<void> {
  await makeParent(file);
  await writeAtomically(file, data, mode);
}

/** Runs `work` while no other window does the same for `file`. A lock that a crash left expires. */
export async function withLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  await makeParent(file);
  const release = await acquire(file);
  try {
    return await work();
  } finally {
    await release().catch(() => undefined);
  }
}

/** Waits only for another holder. The library's own retries would also sit out a full or read-only disk. */
async function acquire(file: string): Promise<() => Promise<void>> {
  const lockfilePath = `${file}.lock`;
  for (const deadline = performance.now() + LOCK_PATIENCE_MS; ; await sleep(Math.random() * LOCK_RETRY_MS)) {
    try {
      return await lock(file, {
        lockfilePath,
        realpath: false,
        stale: STALE_LOCK_MS,
        // The default would throw from a timer and bring the extension host down.
        onCompromised: () => undefined,
      });
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED' || performance.now() > deadline) throw error;
    }
    // Once the clock is put back, a dead holder's lock would not expire. A living one renews its own in time.
    const held = await stat(lockfilePath).catch(() => undefined);
    const overdue = performance.now() > deadline - LOCK_PATIENCE_MS + STALE_LOCK_MS;
    if (overdue && held && held.mtimeMs > Date.now() + STALE_LOCK_MS)
      await rmdir(lockfilePath).catch(() => undefined);
  }
}

/** Runs tasks one after another. One that fails does not hold up the next. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  add<T>(task: () => Promise<T>): Promise<T> {
    const result = this.last.then(task);
    this.last = result.catch(() => undefined);
    return result;
  }
}
