import { Socket } from 'node:net';
import { readAnswer } from '../engine/answer';
import type { Engine } from '../engine/engine';
import type { HookSession } from '../engine/session';
import { adopt } from '../process/localRunner';
import { unmarked } from '../relay/agents/index';
import { RelayedChat } from '../relay/chat';
import type { HandedOver } from './handOver';
import { openEngine, runnerWith, untilSignalled, withSession } from './runtime';
import { readStdinJson } from './terminal';

/** Runs the async hooks that a call has handed over. It plans for them itself, so it takes no one's word for their trust. */
export async function runHandedOver(): Promise<number> {
  const { options, isRelayed, jobs } = readStdinJson() as HandedOver;
  const engine = await openEngine(runnerWith(isRelayed ? unmarked(process.env) : process.env));
  const memory = isRelayed ? new RelayedChat(engine.places, options.agent, options.resume ?? '') : undefined;
  await untilSignalled(engine, (cancelled) =>
    withSession(engine, { ...options, memory }, cancelled, async (session) => {
      await Promise.all(jobs.map((job) => runJob(job, session, engine, cancelled)));
      await engine.asyncHooks.onIdle();
      memory?.addReminders(session.takeReminders());
    }),
  );
  return 0;
}

async function runJob(
  { hookId, event, running }: HandedOver['jobs'][number],
  session: HookSession,
  engine: Engine,
  cancelled: AbortSignal,
): Promise<void> {
  const due = session
    .plan(event)
    .hooks.find(({ placed, reason }) => reason === 'ran' && engine.gate().idOf(placed) === hookId)?.placed;
  if (!running) return void (due && session.queueAsync(due, event, cancelled));
  const at = Date.now();
  const stdout = new Socket({ fd: running.descriptor, readable: true, writable: false });
  // A hook that may no longer run gets no more time.
  const result = await adopt({ tree: running.tree, stdout }, running.output, due?.hook.timeoutMs ?? 1);
  if (due) session.record(due, event, { result, answer: readAnswer(due.hook, result, 'full') }, at, true);
}
