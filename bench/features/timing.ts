import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { eventually } from '../../test/support/scratch';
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

/** The longest time for which the work holds the thread. */
export async function longestStall<T>(
  name: string,
  { times = 5, before, work, done }: Timing<T>,
): Promise<Measure> {
  const samples = await repeat(times, async (round) => {
    await before?.(round);
    let [last, longest, running] = [performance.now(), 0, true];
    const tick = () => {
      longest = Math.max(longest, performance.now() - last);
      last = performance.now();
      if (running) setImmediate(tick);
    };
    setImmediate(tick);
    const result = await work();
    await eventually(() => done(result), name).finally(() => (running = false));
    // The last tick takes in the last piece.
    await nextTurn();
    return longest;
  });
  return { name: `Longest stall, ${name}`, unit: 'ms', samples, target: 10 };
}
