import assert from 'node:assert/strict';
import { bash, createWorld } from '../support/world';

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

describe('rules under a repeated key', () => {
  for (const content of [
    '{"permissions": {"deny": ["Bash(ls *)"], "deny": ["Bash(rm *)"]}}',
    '{"permissions": {"deny": ["Bash(ls *)"]}, "permissions": {"allow": []}}',
  ])
    it(`still apply in ${content}`, async () => {
      const world = createWorld();
      world.write('.hookline/hooks.json', content);
      assert.equal((await world.fire(bash('ls'))).decision, 'block');
      assert.match(world.group().files[0].content.problems[0].message, /repeated key/);
    });
});
