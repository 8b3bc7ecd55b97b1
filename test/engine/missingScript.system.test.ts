import assert from 'node:assert/strict';
import { createWorld, hooksFile } from '../support/world';

describe('a Python hook', () => {
  it('blocks when its script is missing, and points at the script and the switch', async () => {
    const world = createWorld();
    world.personal(hooksFile('PreToolUse', 'python3 nope.py'));
    const { decision, reason, runs } = await world.fire();
    assert.deepEqual([decision, runs[0].result], ['block', 'failed']);
    assert.match(reason, /nope\.py does not exist.*switch/);
  });
});
