import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { lock } from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';

async function makeParent(file: string): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
}

/** Writes a file that only the user can read. A crash leaves the old content or the new, never a mix. */
export async function writePrivate(file: string, data: string | Buffer, mode = 0o600): Promise<void> {
  await makeParent(file);
  await writeFileAtomic(file, data, { mode });
}

/** Runs `work` while no other window does the same for `file`. A lock that a crash left expires. */
export async function withLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  await makeParent(file);
  const release = await lock(file, {
    realpath: false,
    stale: 5000,
    retries: { retries: 150, minTimeout: 5, maxTimeout: 60, randomize: true },
    // The default would throw from a timer and bring the extension host down.
    onCompromised: () => undefined,
  });
  try {
    return await work();
  } finally {
    await release().catch(() => undefined);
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
