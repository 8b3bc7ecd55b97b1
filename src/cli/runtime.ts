import { constants } from 'node:os';
import { Engine } from '../hooks/engine';
import { findPlaces } from '../hooks/places';
import { LocalRunner } from '../hooks/process/localRunner';
import type { HookSession } from '../hooks/session';
import { Ledger } from '../trust/ledger';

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
  for (const signal of ENDING_SIGNALS) process.on(signal, interrupt);
  try {
    return await work(cancel.signal);
  } finally {
    await session.engine.runner.dispose();
    await session.files.remove();
    if (exitCode !== undefined) process.exit(exitCode);
    for (const signal of ENDING_SIGNALS) process.off(signal, interrupt);
  }
}
