import assert from 'node:assert/strict';
import { createWorld } from '../support/world';

async function warningsOf(content) {
  const world = createWorld();
  world.write('.hookline/hooks.json', content);
  return (await world.fire()).warnings.join();
}

describe('rules under a key that nothing reads', () => {
  const rules = ['Bash(ls *)'];

  it('are reported at the first step', async () => {
    for (const content of [
      { permission: { deny: rules } },
      { rules: { ask: rules } },
      { permissions: { Deny: rules } },
      { permissions: { denny: rules } },
      { permissions: rules },
      { deny: rules },
    ])
      assert.match(await warningsOf(content), /Nothing reads the rules/, JSON.stringify(content));
  });

  it('are told from other settings', async () => {
    const permissions = { allow: rules, defaultMode: 'ask', additionalDirectories: ['a'] };
    assert.equal(await warningsOf({ permissions, sandbox: { deny: ['a'] }, task: 'a' }), '');
  });
});
