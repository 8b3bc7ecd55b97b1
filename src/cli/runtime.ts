import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import type { HookEvent } from '../api';
import { messageOf } from '../base/errors';
import { Engine } from '../engine/engine';
import type { HookSession, HookSessionOptions } from '../engine/session';
import { type Batch, Inbox } from '../history/inbox';
import { toStoredRun } from '../history/runLog';
import { findPlaces } from '../hooks/places';
import { LocalRunner } from '../process/localRunner';
import { AGENTS } from '../relay/agents/index';
import { Pending } from '../relay/pending';
import { relay } from '../relay/relay';
import { Ledger } from '../trust/ledger';
import { printError, printJsonLine, readStdinJson } from './terminal';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Async hooks, for a detached copy of this program to run so that they outlive the call. */
interface HandedOver {
  options: Pick<HookSessionOptions, 'agent' | 'folder' | 'access' | 'fingerprints' | 'resume'>;
  jobs: { hookId: string; event: HookEvent }[];
}

/** The core as a terminal sees it: the user's decisions come from the ledger, which is only read. */
export function openEngine(): Engine {
  const places = findPlaces(process.env);
  return new Engine(places, new Ledger(places), new LocalRunner(process.env));
}

/** Gives `work` a session, and leaves no hook and no file of it behind. A signal ends the process once that is so. */
export async function withSession<T>(
  engine: Engine,
  options: HookSessionOptions,
  work: (session: HookSession, cancelled: AbortSignal) => Promise<T>,
): Promise<T> {
  const jobs: HandedOver['jobs'] = [];
  const handOver = (hookId: string, event: HookEvent): void => void jobs.push({ hookId, event });
  const session = engine.session({ ...options, singleEvent: true, handOver });
  const batch: Batch = { runs: [], traces: [] };
  engine.ran.on((run) => batch.runs.push(toStoredRun(run)));
  engine.fired.on((trace) => trace.hooks.length > 0 && batch.traces.push(trace));
  const warn = (text: string): void => options.onNotice?.({ kind: 'warning', text });

  const cancel = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => cancel.abort(128 + constants.signals[signal]);
  for (const signal of ENDING_SIGNALS) process.on(signal, interrupt);
  try {
    const result = await work(session, cancel.signal);
    const { agent, fingerprints } = options;
    const { folder, access, id: resume } = session;
    if (jobs.length > 0 && !cancel.signal.aborted)
      await startCopy({ options: { agent, folder, access, fingerprints, resume }, jobs }).catch((error) =>
        warn(`The async hooks could not be started: ${messageOf(error)}`),
      );
    return result;
  } finally {
    await engine.runner.dispose();
    await session.files.remove();
    try {
      if (batch.runs.length + batch.traces.length > 0) new Inbox(engine.places, session.chat.cwd).post(batch);
    } catch (error) {
      // The hooks' decision stands without its record.
      printError([`hookline: The runs could not be recorded: ${messageOf(error)}`]);
    }
    if (cancel.signal.aborted) process.exit(Number(cancel.signal.reason));
    for (const signal of ENDING_SIGNALS) process.off(signal, interrupt);
  }
}

/** Resolves once the hooks are on their way. */
function startCopy(handedOver: HandedOver): Promise<void> {
  return new Promise((resolve, reject) => {
    // With a share in our output, the copy would keep the caller waiting for its end.
    const copy = spawn(process.execPath, [__filename, 'run-handed-over'], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      windowsHide: true,
    });
    copy.on('error', reject).unref();
    copy.stdin.on('error', reject).on('finish', resolve).end(JSON.stringify(handedOver));
  });
}

/** The copy's side. It reads the hooks afresh and plans for them itself, so it takes no one's word for their trust. */
export function runHandedOver(): Promise<number> {
  const { options, jobs } = readStdinJson() as HandedOver;
  const engine = openEngine();
  return withSession(engine, options, async (session, cancelled) => {
    for (const { hookId, event } of jobs) {
      const due = session
        .plan(event)
        .hooks.find(({ placed, reason }) => reason === 'ran' && engine.gate().idOf(placed) === hookId);
      if (due) session.queueAsync(due.placed, event, cancelled);
    }
    await engine.asyncHooks.onIdle();
    const isRelayed = AGENTS.some(({ name }) => name === options.agent);
    if (isRelayed) await new Pending(engine.places, session.id).addReminders(session.takeReminders());
    return 0;
  });
}

/** Always exits with 0 once it has an agent: after any other code an agent refuses the call without a reason. */
export async function serveAgent([id, ...rest]: string[]): Promise<number> {
  const agent = AGENTS.find((known) => known.id === id);
  if (!agent || rest.length > 0)
    throw new Error(`Use "hookline relay ${AGENTS.map((one) => one.id).join('|')}".`);
  const engine = openEngine();
  await relay(agent, {
    engine,
    env: process.env,
    readPayload: readStdinJson,
    send: printJsonLine,
    withSession: (options, work) => withSession(engine, options, work),
  });
  return 0;
}
