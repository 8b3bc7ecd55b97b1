import * as v from 'valibot';
import type { RunResult } from '../api';
import { isFailure } from '../base/results';

export const RESULTS = [
  'ran',
  'reminded',
  'blocked',
  'asked',
  'halted',
  'failed',
  'could-not-run',
  'timed-out',
  'cancelled',
] as const;

/** A run as it is stored and shown. */
export const storedRun = v.object({
  id: v.string(),
  hookId: v.string(),
  at: v.number(),
  agent: v.string(),
  tool: v.optional(v.string()),
  result: v.picklist(RESULTS satisfies readonly RunResult[]),
  exitCode: v.nullable(v.number()),
  ms: v.number(),
  detail: v.optional(v.string()),
  test: v.optional(v.boolean()),
});

export type StoredRun = v.InferOutput<typeof storedRun>;

/** Whether a hook with these runs, newest first, failed the last time. A test can only show that it works again. */
export function isFailing(runs: readonly StoredRun[]): boolean {
  const last = runs.find((run) => run.result !== 'cancelled' && !(run.test && isFailure(run)));
  return last !== undefined && isFailure(last);
}

/** Such runs are the first to go when room is short. */
export function isUneventful({ result, detail }: StoredRun): boolean {
  return result === 'ran' && !detail;
}

export function endingOf({ result, exitCode, detail }: StoredRun): string {
  return {
    ran: 'Ran',
    reminded: 'Added a reminder',
    blocked: detail ? `Blocked: ${detail}` : 'Blocked',
    asked: 'Asked for approval',
    halted: 'Asked to stop',
    failed: `Failed with exit code ${exitCode}`,
    'could-not-run': 'Could not run',
    'timed-out': 'Timed out',
    cancelled: 'Cancelled',
  }[result];
}

/** The short facts that follow a run's ending. */
export function runFacts({ tool, agent, ms, exitCode }: StoredRun): string[] {
  return [...(tool ? [tool] : []), agent, `${ms} ms`, ...(exitCode === null ? [] : [`exit ${exitCode}`])];
}

/** How often a hook has got in the way. */
export function noiseOf({ blocked, asked, failed }: Record<'blocked' | 'asked' | 'failed', number>): number {
  return blocked + asked + failed;
}
