// Long work that lets the thread go now and then, since all extensions share it.
import { setImmediate as nextTurn } from 'node:timers/promises';

/** It yields wherever it could pause. */
export type Work<T = void> = Generator<void, T>;

const SLICE_MS = 2;

export function atOnce<T>(work: Work<T>): T {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

export async function inSlices<T>(work: Work<T>): Promise<T> {
  for (let since = performance.now(); ;) {
    const { done, value } = work.next();
    if (done) return value;
    if (performance.now() - since < SLICE_MS) continue;
    await nextTurn();
    since = performance.now();
  }
}

export function* mapped<T, R>(items: Iterable<T>, change: (item: T) => R): Work<R[]> {
  const results: R[] = [];
  for (const item of items) {
    results.push(change(item));
    yield;
  }
  return results;
}
