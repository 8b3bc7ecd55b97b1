// The small process that starts hooks for the extension host, where each spawn would block every extension.
import type { Child } from './child';
import type { Reply, Request } from './helperRunner';
import type { Job } from './runner';
import { WarmRunner } from './warmRunner';

let runner: WarmRunner | undefined;
let leaving = false;
const cancellers = new Map<number, AbortController>();

process.on('message', (request: Request) => {
  if (request.type === 'setup') runner = new WarmRunner(request.env, announce);
  else if (request.type === 'cancel') cancellers.get(request.id)?.abort();
  else if (runner && !leaving) void run(runner, request.id, request.job);
});

// The channel closes however the host ends.
for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) process.on(event, () => void leave());

async function run(runner: WarmRunner, id: number, job: Job): Promise<void> {
  const canceller = new AbortController();
  cancellers.set(id, canceller);
  const result = await runner.run(job, canceller.signal, (output) => reply({ type: 'cue', id, output }));
  cancellers.delete(id);
  // Nobody cancelled the job, so the host has to see it as lost with the helper.
  if (leaving) return;
  reply({ type: 'finished', id, result });
  runner.refillSoon();
}

/** A waiting shell is announced ahead of its job, which keeps these messages out of a hook's time. */
function announce(child: Child): void {
  const { tree } = child;
  if (!tree) return;
  reply({ type: 'started', tree });
  child.onClosed = () => setImmediate(() => reply({ type: 'released', pid: tree.pid }));
}

/** With a callback, sending to a dead host does not throw. */
function reply(message: Reply): void {
  process.send?.(message, () => {});
}

async function leave(): Promise<void> {
  leaving = true;
  await runner?.dispose();
  process.exit();
}
