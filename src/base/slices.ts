// Long work that lets the thread go now and then, since all extensions share it.
import { setImmediate as nextTurn } from 'node:timers/promises';

/** It yields wherever it could pause. It may yield an errand, which saves it work but need not be run. */
export type Work<T = void> = Generator<void | (() => Promise<unknown>), T>;

const SLICE_MS = 2;

/** Each slice has a turn of the event loop to itself, or those of several works would add up to one stall. */
let lastTurn: Promise<unknown> = Promise.resolve();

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
    if (value) await value();
    else if (performance.now() - since < SLICE_MS) continue;
    await (lastTurn = lastTurn.then(() => nextTurn()));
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

/** Work that several callers need. Each goes on where the last one paused, and it is done once. */
export function shared<T>(start: () => Work<T>): () => Work<T> {
  let work: Work<T> | undefined;
  let result: { value: T } | undefined;
  return function* () {
    while (!result) {
      // Work that throws is not put back, so the next caller starts it again.
      const current = work ?? start();
      work = undefined;
      const { done, value } = current.next();
      if (done) result = { value };
      else {
        work = current;
        yield;
      }
    }
    return result.value;
  };
}
