import { once } from 'node:events';
import { access } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import type { Found, Query, SearchJob } from './searchTypes';
import type { ToolContext } from './tool';

const TIME_LIMIT_MS = 30_000;

/** Searches in a thread of its own, since only ending a thread can stop a runaway regex. */
export async function search(
  query: Query,
  { cwd, searchScript }: Pick<ToolContext, 'cwd' | 'searchScript'>,
  signal: AbortSignal,
  timeLimitMs = TIME_LIMIT_MS,
): Promise<Found> {
  const worker = new Worker(searchScript, { workerData: { query, cwd } satisfies SearchJob, execArgv: [] });
  // An error that comes after a cancel has no listener left, and would be thrown in the extension host.
  worker.on('error', () => undefined);
  const timeout = AbortSignal.timeout(timeLimitMs);
  try {
    const [found] = (await once(worker, 'message', { signal: AbortSignal.any([signal, timeout]) })) as [
      Found,
    ];
    return found;
  } catch (error) {
    if (!timeout.aborted) throw error;
    throw new Error('The search took too long. Use a narrower path or a simpler pattern.', { cause: error });
  } finally {
    void worker.terminate();
  }
}

export async function requireExisting(target: string): Promise<void> {
  await access(target).catch(() => {
    throw new Error(`${target} does not exist.`);
  });
}

export function listing({ lines, truncated, skipped }: Found): string {
  return [
    lines.length > 0 ? lines.join('\n') : 'No matches.',
    ...(truncated ? ['[More results were cut. Narrow the pattern or the path.]'] : []),
    ...(skipped > 0 ? [`[Files skipped as too large or unreadable: ${skipped}]`] : []),
  ].join('\n');
}
