import { rmdir, stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from './errors';
import { makePrivateParent } from './files';

const STALE_LOCK_MS = 5000;
const LOCK_PATIENCE_MS = 3 * STALE_LOCK_MS;
const LOCK_RETRY_MS = 30;

/** Runs `work` while no other window does the same for `file`. A lock that a crash left expires. */
export async function withLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  await makePrivateParent(file);
  const release = await acquire(file);
  try {
    return await work();
  } finally {
    await release().catch(() => undefined);
  }
}

/** Waits only for another holder. The library's own retries would also sit out a full or read-only disk. */
async function acquire(file: string): Promise<() => Promise<void>> {
  // Loaded on first use, which keeps it out of the extension's activation.
  const { lock } = await import('proper-lockfile');
  const lockfilePath = `${file}.lock`;
  const startedAt = performance.now();
  const waitedMs = (): number => performance.now() - startedAt;
  for (;;) {
    try {
      return await lock(file, {
        lockfilePath,
        realpath: false,
        stale: STALE_LOCK_MS,
        // The default would throw from a timer and bring the extension host down.
        onCompromised: () => undefined,
      });
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED' || waitedMs() > LOCK_PATIENCE_MS) throw error;
    }
    // Once the clock is put back, a dead holder's lock would not expire. A living one renews its own in time.
    const held = await stat(lockfilePath).catch(() => undefined);
    const overdue = waitedMs() > STALE_LOCK_MS;
    if (overdue && held && held.mtimeMs > Date.now() + STALE_LOCK_MS)
      await rmdir(lockfilePath).catch(() => undefined);
    await sleep(Math.random() * LOCK_RETRY_MS);
  }
}
