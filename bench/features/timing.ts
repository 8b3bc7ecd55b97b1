import assert from 'node:assert/strict';
import { type Measure, repeat } from '../stats';

interface Timing<T> {
  times?: number;
  /** Not timed. */
  before?: (round: number) => unknown;
  work: () => T | Promise<T>;
  /** Whether the result shows that the work was done. */
  done: (result: T) => unknown;
}

export async function time<T>(name: string, { times = 5, before, work, done }: Timing<T>): Promise<Measure> {
  const samples = await repeat(times, async (round) => {
    await before?.(round);
    const start = performance.now();
    const result = await work();
    const took = performance.now() - start;
    assert.ok(await done(result), `${name}: the work was not done.`);
    return took;
  });
  return { name, unit: 'ms', samples };
}
