import type { RunResult } from '../api';

export function isFailure({ result }: { result: RunResult }): boolean {
  return result === 'failed' || result === 'could-not-run' || result === 'timed-out';
}
