import { constants } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../base/errors';
import { Engine } from '../engine/engine';
import type { HookSession, HookSessionOptions } from '../engine/session';
import { toStoredRun, toStoredTrace } from '../history/entries';
import { type Batch, Journal } from '../history/journal';
import { findPlaces } from '../hooks/places';
import { guardianOf } from '../process/guardian';
import type { Runner } from '../process/runner';
import { endTree, type Tree } from '../process/tree';
import { WarmRunner } from '../process/warmRunner';
import { Approvals } from '../trust/approvals';
import { Ledger } from '../trust/ledger';
import { migrateTrust } from '../trust/migration';
import { DecisionStore } from '../trust/store';
import { HandOver } from './handOver';
import { printError } from './terminal';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The core as a terminal sees it: the user's decisions come from the ledger. */
export async function openEngine(runner: Runner = runnerWith(process.env)): Promise<Engine> {
  const places = findPlaces(process.env);
  const engine = new Engine(places, new Ledger(places), runner);
  if (engine.gate().decisions.awaitsMigration) await migrateTrust(engine, approvalsOn(engine));
  return engine;
}

/** `env` is what hooks inherit. */
export function runnerWith(env: NodeJS.ProcessEnv): WarmRunner {
  return new WarmRunner(env, guardianOf([process.execPath, __filename, 'end-trees']));
}

/** The guardian's side. */
export async function endTrees([trees = '[]']: string[]): Promise<number> {
  await Promise.all((JSON.parse(trees) as Tree[]).map(endTree));
  return 0;
}

export function approvalsOn({ places, gate }: Engine): Approvals {
  return new Approvals(new DecisionStore(new Ledger(places), [], gate().decisions.settings), gate, places);
}

/** Does the work of this process, and leaves no hook behind. A signal ends the process once that is so. */
export async function untilSignalled<T>(
  engine: Engine,
  work: (cancelled: AbortSignal) => Promise<T>,
): Promise<T> {
  const cancel = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => cancel.abort(128 + constants.signals[signal]);
  for (const signal of ENDING_SIGNALS) process.on(signal, interrupt);
  try {
    return await work(cancel.signal);
  } finally {
    await engine.runner.dispose();
    // Lets the runs be recorded.
    await nextTurn();
    if (cancel.signal.aborted) process.exit(Number(cancel.signal.reason));
    for (const signal of ENDING_SIGNALS) process.off(signal, interrupt);
  }
}

/** Gives `work` a session. Afterwards its runs are recorded, its async hooks handed over and its files deleted. */
export async function withSession<T>(
  engine: Engine,
  options: HookSessionOptions,
  cancelled: AbortSignal,
  work: (session: HookSession) => Promise<T>,
): Promise<T> {
  const handOver = new HandOver();
  const batch: Batch = { runs: [], traces: [] };
  const session = engine.session({
    ...(!options.test && handOver.callbacks),
    ...options,
    singleEvent: true,
    onRun: (run) => batch.runs.push(toStoredRun(run)),
    onTrace: (trace) => batch.traces.push(trace),
  });
  try {
    return await work(session);
  } finally {
    await handOver.start(session, cancelled);
    await session.files.remove();
    // After the answer, which need not wait for it.
    setImmediate(() => record(engine, session, batch));
  }
}

function record({ places }: Engine, { folder, chat }: HookSession, { runs, traces }: Batch): void {
  try {
    new Journal(places).add(folder ?? chat.cwd, {
      runs,
      traces: traces.map(toStoredTrace),
    });
  } catch (error) {
    // The hooks' decision stands without its record.
    printError([`hookline: The runs could not be recorded: ${messageOf(error)}`]);
  }
}
