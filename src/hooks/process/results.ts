import type { JobResult } from './runner';

/** The result of a job that left no output of its own. */
export function emptyResult(end: 'cancelled' | 'could-not-run', startedAt: number, cause = ''): JobResult {
  return { end, exitCode: null, stdout: '', stderr: cause, cut: false, ms: msSince(startedAt) };
}

export function notRun(cause: string): JobResult {
  return emptyResult('could-not-run', performance.now(), cause);
}

export function msSince(startedAt: number): number {
  return Math.round(performance.now() - startedAt);
}
