import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import PQueue from 'p-queue';
import type { Mention } from './imports';
import type { Code } from './mentions';

const IDLE_MS = 2000;

export type ReadApart = (code: Code) => Promise<Mention[]>;

/** Reads code in a thread of its own, since a parser cannot pause and a bundle would hold up the editor. */
export function mentionsThread(script: string): ReadApart {
  const queue = new PQueue({ concurrency: 1 });
  let worker: Worker | undefined;
  let idle: NodeJS.Timeout | undefined;
  const end = (): void => {
    void worker?.terminate();
    worker = undefined;
  };
  return (code) =>
    queue.add(
      async () => {
        clearTimeout(idle);
        worker ??= new Worker(script, { execArgv: [] }).on('error', end);
        worker.ref();
        worker.postMessage(code);
        const [found] = (await once(worker, 'message')) as [string];
        worker.unref();
        idle = setTimeout(end, IDLE_MS).unref();
        return JSON.parse(found) as Mention[];
      },
      { throwOnTimeout: true },
    );
}
