import assert from 'node:assert/strict';
import { hookChanges } from '../../src/status/changes';
import { awaitsTrust } from '../../src/trust/review';
import { eventually } from '../support/scratch';
import { answering, bash, createWorld, hooksFile, waitFor } from '../support/world';

const guards = (...handlers) => hooksFile('PreToolUse', ...handlers);
const ranIn = async (session) => (await session.fire(bash())).runs.length;

async function trusted(content) {
  const world = createWorld();
  world.project(content);
  await world.trust();
  return world;
}

describe('trust', () => {
  it('withholds a folder until it is trusted, and has nothing to trust without hooks', async () => {
    const world = createWorld();
    assert.equal(awaitsTrust(world.review()), false);
    world.project(guards('true'));
    const { runs, withheld } = await world.fire();
    assert.deepEqual([runs, withheld[0].reason], [[], 'untrusted']);
    await world.trust();
    assert.equal(await ranIn(world.unstarted()), 1);
  });

  const fields = {
    command: 'c',
    matcher: 'Bash',
    args: [],
    if: 'Bash',
    shell: 'bash',
    timeout: 5,
    statusMessage: 's',
    async: true,
    onFailure: 'block',
  };
  const edits: [string, unknown, string][] = [
    ...Object.entries(fields).map(([name, value]): [string, unknown, string] => [
      name,
      guards({ command: 'a', [name]: value }, 'b'),
      'changed',
    ]),
    ['the order', guards('b', 'a'), 'changed'],
    ['the event', hooksFile('Stop', 'a', 'b'), 'changed'],
    ['disableAllHooks', { ...guards('a', 'b'), disableAllHooks: true }, 'changed'],
    ['layout and comments', `// note\r\n${JSON.stringify(guards('a', 'b'))}`, 'trusted'],
    [
      'unrelated keys',
      { permissions: { allow: ['Bash'] }, ...guards({ command: 'a', note: 1 }, 'b') },
      'trusted',
    ],
  ];
  for (const [name, content, state] of edits) {
    it(`is ${state} after a change of ${name}`, async () => {
      const world = await trusted(guards('a', 'b'));
      const before = world.review().fingerprint;
      world.project(content);
      assert.deepEqual(
        [world.review().trust, world.review().fingerprint === before],
        [state, state === 'trusted'],
      );
    });
  }

  it('is changed when another file turns disabled hooks back on', async () => {
    const world = await trusted({ ...guards('true'), disableAllHooks: true });
    world.write('.claude/settings.local.json', { disableAllHooks: false });
    assert.equal(await ranIn(world.unstarted()), 0);
    const [{ lines }] = await hookChanges(world.review(), world.store.current(), world.approvals.blobs);
    assert.deepEqual(lines, [{ kind: 'added', text: 'disableAllHooks: false' }]);
  });

  it('approves only what an outdated review showed', async () => {
    const world = createWorld();
    world.project(guards(': shown'));
    const review = world.review();
    world.project(guards(': swapped'));
    await world.approvals.trust(review);
    assert.equal(await ranIn(world.unstarted()), 0);
    assert.equal(await ranIn(world.unstarted({ fingerprints: [review.fingerprint] })), 0);
    assert.equal(await ranIn(world.unstarted({ fingerprints: [world.review().fingerprint] })), 1);
  });

  it('stops queued hooks when another window revokes it', async () => {
    const world = await trusted(guards(`echo > started; ${waitFor('go')}`, 'true'));
    const fired = ranIn(world.unstarted());
    await eventually(() => world.read('started'));
    await createWorld({ home: world.home }).approvals.revoke(world.group().key);
    world.write('go', '');
    assert.equal(await fired, 1);
  });

  it('is not needed, or stored, in one Full access chat, until it is revoked', async () => {
    const world = createWorld();
    world.project(guards('echo >> ran'));
    world.write('.vscode/settings.json', { 'hookline.access': 'full' });
    const announced = [];
    const session = world.unstarted({
      access: 'full',
      onFullAccess: () => announced.push(world.read('ran')),
    });
    assert.deepEqual([await ranIn(session), await ranIn(session), await ranIn(world.unstarted())], [1, 1, 0]);
    assert.deepEqual([announced, world.profile.get()], [[undefined], undefined]);
    await world.approvals.revoke(world.group().key);
    assert.equal(await ranIn(session), 0);
  });
});

describe('a guard that lapses', () => {
  const causes: [string, (world, version: number) => unknown][] = [
    ['changed', (world, version) => world.project(guards(`: ${version}`))],
    ['unreadable', (world, version) => world.project(`{"hooks": ${version}`)],
    ['script-changed', (world, version) => world.write('guard.sh', `: ${version}`)],
  ];
  async function lapsed(spoil, fields = {}) {
    const world = createWorld();
    world.personal(guards(answering({ permissionDecision: 'allow' })));
    world.write('guard.sh', ':');
    world.project(guards({ matcher: 'Bash', command: 'sh guard.sh', ...fields }));
    await world.trust();
    assert.equal((await world.fire()).decision, 'allow');
    spoil(world, 1);
    return world;
  }

  for (const [name, spoil] of causes) {
    it(`${name}: asks until a yes, once for each chat and change, and no allow counts`, async () => {
      const world = await lapsed(spoil);
      const session = world.unstarted();
      const step = async (answer) => {
        world.answer = answer;
        const outcome = await session.fire(bash());
        if (outcome.decision === 'ask') await session.confirm(outcome);
        return outcome.decision;
      };
      assert.deepEqual([await step(false), await step(true), await step(true)], ['ask', 'ask', 'proceed']);
      assert.equal((await world.fire()).decision, 'ask');
      spoil(world, 2);
      assert.equal(await step(true), name === 'unreadable' ? 'proceed' : 'ask');
    });

    it(`${name}: blocks if it must succeed`, async () => {
      assert.equal((await (await lapsed(spoil, { onFailure: 'block' })).fire()).decision, 'block');
    });

    it(`${name}: does not ask about a call that it would not match`, async () => {
      assert.notEqual((await (await lapsed(spoil)).fire({ ...bash(), tool_name: 'Read' })).decision, 'ask');
    });
  }

  it('asks after a reload when the personal file broke meanwhile', async () => {
    const world = createWorld();
    world.personal(hooksFile('UserPromptSubmit', 'true'));
    const prompt = { hook_event_name: 'UserPromptSubmit', prompt: 'hi' };
    await world.fire(prompt);
    await world.store.reconcile();
    world.personal('{');
    assert.equal((await createWorld({ home: world.home }).fire(prompt)).decision, 'ask');
  });

  const inactive: [string, (world) => unknown][] = [
    ['switched off', (world) => world.approvals.setSwitch(world.hooks()[0], false)],
    [
      'disabled by its file',
      (world) => (world.project({ ...guards('true'), disableAllHooks: true }), world.trust()),
    ],
  ];
  for (const [name, deactivate] of inactive) {
    it(`is not missed if it was ${name}`, async () => {
      const world = await trusted(guards('true'));
      await deactivate(world);
      world.write('.hookline/hooks.json', hooksFile('Stop', 'true'));
      assert.equal((await world.fire()).decision, 'proceed');
    });
  }
});
