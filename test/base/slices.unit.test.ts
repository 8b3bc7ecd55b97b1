import assert from 'node:assert/strict';
import { atOnce, shared } from '../../src/base/slices';

describe('shared work', () => {
  it('goes on where another caller paused, and gives all the same result', () => {
    const steps = [];
    const work = shared(function* () {
      for (const step of [1, 2, 3]) yield void steps.push(step);
      return {};
    });
    const paused = work();
    paused.next();
    assert.equal(atOnce(work()), atOnce(paused));
    assert.deepEqual(steps, [1, 2, 3]);
  });

  it('fails for every caller, and never passes for an empty result', () => {
    const work = shared(function* () {
      yield;
      throw new Error('broken');
    });
    for (const caller of [work(), work()]) assert.throws(() => atOnce(caller), /broken/);
  });
});
