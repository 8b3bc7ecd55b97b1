import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { toStoredRun } from '../../src/history/entries';
import { FAILURES } from '../support/failures';
import { createWorld, hooksFile } from '../support/world';

describe('a failed run', () => {
  for (const { name, script, mode = 0o755, timeout, cause } of FAILURES)
    it(`names its cause first: ${name}`, async () => {
      const world = createWorld();
      if (script) chmodSync(world.write(name, script), mode);
      world.project(hooksFile('PreToolUse', { command: `./${name}`, timeout }));
      await world.trust();
      const details = [];
      world.engine.ran.on((run) => details.push(toStoredRun(run).detail));
      await world.fire();
      assert.match(details[0].split('\n')[0], cause);
    });
});
