import { constants } from 'node:os';
import { Inbox, type Letter } from '../history/inbox';
import { toStoredRun } from '../history/toStoredRun';
import { Engine } from '../hooks/engine';
import { messageOf } from '../hooks/errors';
import { findPlaces } from '../hooks/places';
import { LocalRunner } from '../hooks/process/localRunner';
import type { HookSession } from '../hooks/session';
import { Ledger } from '../trust/ledger';
import { printError } from './terminal';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The core as a terminal sees it: the user's decisions come from the ledger, which is only read. */
export function openEngine(): { engine: Engine; ledger: Ledger } {
  const places = findPlaces(process.env);
  const ledger = new Ledger(places);
  return { engine: new Engine(places, ledger, new LocalRunner(process.env)), ledger };
}

/** Does the work and leaves no hook and no session file behind. A signal ends the process once that is so. */
export async function supervise<T>(
  session: HookSession,
  work: (cancelled: AbortSignal) => Promise<T>,
): Promise<T> {
  const cancel = new AbortController();
  let exitCode: number | undefined;
  const interrupt = (signal: NodeJS.Signals): void => {
    exitCode ??= 128 + constants.signals[signal];
    // Ends the running hook, and keeps those in line from starting.
    cancel.abort();
  };
  const postRuns = recordRuns(session);
  for (const signal of ENDING_SIGNALS) process.on(signal, interrupt);
  try {
    return await work(cancel.signal);
  } finally {
    await session.engine.runner.dispose();
    await session.files.remove();
    postRuns();
    if (exitCode !== undefined) process.exit(exitCode);
    for (const signal of ENDING_SIGNALS) process.off(signal, interrupt);
  }
}

/** Gathers the session's runs. The returned function leaves them where the editor will find them. */
function recordRuns({ engine, cwd }: HookSession): () => void {
  const letter: Letter = { runs: [], traces: [] };
  const listeners = [
    engine.ran.on((run) => letter.runs.push(toStoredRun(run))),
    engine.fired.on((trace) => letter.traces.push(trace)),
  ];
  return () => {
    listeners.forEach((listener) => listener.dispose());
    const concernsAHook = letter.runs.length > 0 || letter.traces.some(({ fates }) => fates.length > 0);
    try {
      if (concernsAHook) new Inbox(engine.places, cwd).post(letter);
    } catch (error) {
      // The hooks' verdict stands without its record.
      printError([`hookline: The runs could not be recorded: ${messageOf(error)}`]);
    }
  };
}
