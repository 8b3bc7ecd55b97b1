import { spawn } from 'node:child_process';
import { Socket } from 'node:net';
import { constants } from 'node:os';
import type { HookEvent } from '../api';
import { messageOf } from '../base/errors';
import { readAnswer } from '../engine/answer';
import { Engine } from '../engine/engine';
import type { HookSession, HookSessionOptions } from '../engine/session';
import { type Batch, Inbox } from '../history/inbox';
import { toStoredRun } from '../history/runLog';
import { findPlaces } from '../hooks/places';
import { adopt, LocalRunner } from '../process/localRunner';
import type { Tree } from '../process/tree';
import { AGENTS } from '../relay/agents/index';
import { Pending } from '../relay/pending';
import { relay } from '../relay/relay';
import { Approvals } from '../trust/approvals';
import { Ledger } from '../trust/ledger';
import { migrateTrust } from '../trust/migration';
import { DecisionStore } from '../trust/store';
import { printError, printJsonLine, readStdinJson } from './terminal';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Async hooks, for a detached copy of this program to run so that they outlive the call. */
interface HandedOver {
  options: Pick<HookSessionOptions, 'agent' | 'folder' | 'access' | 'fingerprints' | 'resume' | 'cwd'>;
  /** A hook that is running already comes alone, with its stdout on descriptor 3. */
  jobs: { hookId: string; event: HookEvent; running?: { tree: Tree; output: string } }[];
}

/** The core as a terminal sees it: the user's decisions come from the ledger. */
export async function openEngine(): Promise<Engine> {
  const places = findPlaces(process.env);
  const engine = new Engine(places, new Ledger(places), new LocalRunner(process.env));
  if (engine.gate().decisions.awaitsMigration) await migrateTrust(engine, approvalsOn(engine));
  return engine;
}

export function approvalsOn({ places, gate }: Engine): Approvals {
  return new Approvals(new DecisionStore(new Ledger(places), [], gate().decisions.settings), gate, places);
}

/** Gives `work` a session, and leaves no hook and no file of it behind. A signal ends the process once that is so. */
export async function withSession<T>(
  engine: Engine,
  options: HookSessionOptions,
  work: (session: HookSession, cancelled: AbortSignal) => Promise<T>,
): Promise<T> {
  const jobs: HandedOver['jobs'] = [];
  const copies: Promise<void>[] = [];
  const startCopyFor = (given: HandedOver['jobs'], stdout?: Socket): void => {
    const { agent, folder, cwd, access, fingerprints } = options;
    const handedOver = {
      options: { agent, folder, cwd, access, fingerprints, resume: session.id },
      jobs: given,
    };
    copies.push(
      startCopy(handedOver, stdout).catch((error) =>
        options.onNotice?.({
          kind: 'warning',
          text: `The async hooks could not be started: ${messageOf(error)}`,
        }),
      ),
    );
  };
  const session = engine.session({
    ...options,
    singleEvent: true,
    handOver: (hookId, event) => jobs.push({ hookId, event }),
    handOverRunning: (hookId, event, { tree, stdout }, output) =>
      startCopyFor([{ hookId, event, running: { tree, output } }], stdout),
  });
  const batch: Batch = { runs: [], traces: [] };
  engine.ran.on((run) => batch.runs.push(toStoredRun(run)));
  engine.fired.on((trace) => trace.hooks.length > 0 && batch.traces.push(trace));

  const cancel = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => cancel.abort(128 + constants.signals[signal]);
  for (const signal of ENDING_SIGNALS) process.on(signal, interrupt);
  try {
    const result = await work(session, cancel.signal);
    if (jobs.length > 0 && !cancel.signal.aborted) startCopyFor(jobs);
    await Promise.all(copies);
    return result;
  } finally {
    await engine.runner.dispose();
    await session.files.remove();
    try {
      if (batch.runs.length + batch.traces.length > 0)
        new Inbox(engine.places, session.folder ?? session.chat.cwd).post(batch);
    } catch (error) {
      // The hooks' decision stands without its record.
      printError([`hookline: The runs could not be recorded: ${messageOf(error)}`]);
    }
    if (cancel.signal.aborted) process.exit(Number(cancel.signal.reason));
    for (const signal of ENDING_SIGNALS) process.off(signal, interrupt);
  }
}

/** Resolves once the hooks are on their way. */
function startCopy(handedOver: HandedOver, stdout?: Socket): Promise<void> {
  return new Promise((resolve, reject) => {
    // If the copy inherited stdout, the caller would wait for it to end.
    const copy = spawn(process.execPath, [__filename, 'run-handed-over'], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore', ...(stdout ? [stdout] : [])],
      windowsHide: true,
    });
    copy.on('error', reject).unref();
    stdout?.destroy();
    copy.stdin?.on('error', reject).on('finish', resolve).end(JSON.stringify(handedOver));
  });
}

/** The copy's side. It reads the hooks afresh and plans for them itself, so it takes no one's word for their trust. */
export async function runHandedOver(): Promise<number> {
  const { options, jobs } = readStdinJson() as HandedOver;
  const engine = await openEngine();
  return withSession(engine, options, async (session, cancelled) => {
    for (const { hookId, event, running } of jobs) {
      const due = session
        .plan(event)
        .hooks.find(({ placed, reason }) => reason === 'ran' && engine.gate().idOf(placed) === hookId);
      if (due && !running) session.queueAsync(due.placed, event, cancelled);
      if (!running) continue;
      const at = Date.now();
      const stdout = new Socket({ fd: 3, readable: true, writable: false });
      // A hook that may no longer run gets no more time.
      const result = await adopt(
        { tree: running.tree, stdout },
        running.output,
        due?.placed.hook.timeoutMs ?? 1,
      );
      if (due)
        session.record(
          due.placed,
          event,
          { result, answer: readAnswer(due.placed.hook, result, 'full') },
          at,
          true,
        );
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
  const engine = await openEngine();
  await relay(agent, {
    engine,
    env: process.env,
    readPayload: readStdinJson,
    send: printJsonLine,
    withSession: (options, work) => withSession(engine, options, work),
  });
  return 0;
}
