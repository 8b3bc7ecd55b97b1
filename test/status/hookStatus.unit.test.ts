import assert from 'node:assert/strict';
import { problemsOf } from '../../src/hooks/checks/problems';
import { hooksOf } from '../../src/hooks/sources/group';
import { statusFrom } from '../../src/status/hookStatus';
import { bash, createWorld, hooksFile } from '../support/world';

function statusOf(world, more = {}) {
  const groups = world.engine.loader.groups(world.folder);
  world.engine.gate().lookNow(groups.flatMap(hooksOf), [world.folder]);
  const context = { folders: [world.folder], home: world.home, shareTranscript: false };
  const problems = groups.flatMap((group) => problemsOf(group, context));
  return statusFrom({
    gate: world.engine.gate(),
    groups,
    folders: [world.folder],
    problems,
    agents: [],
    ...more,
  });
}
const badgesOf = ({ hooks }) =>
  [...hooks.values()].map(({ state, badge }) => [state, badge].filter(Boolean).join(': '));

describe("hooks' status", () => {
  it('names the first reason why each is not in force', async () => {
    const world = createWorld();
    const guards = [
      ': on',
      ': off',
      { matcher: 'Bash(', command: ':' },
      { matcher: 'Task', command: ':' },
      'sh g',
    ];
    world.project({
      hooks: { ...hooksFile('PreToolUse', ...guards).hooks, ...hooksFile('Setup', ':').hooks },
    });
    assert.deepEqual(new Set(badgesOf(statusOf(world))), new Set(['withheld: Withheld']));

    await world.trust();
    await world.approvals.setSwitch(world.hooks()[1], false);
    world.write('g', ':');
    assert.deepEqual(badgesOf(statusOf(world)), [
      'active',
      'off: Off',
      'broken: Has a problem',
      'idle: No connected agent has this tool',
      'withheld: Script changed',
      'idle: Hookline does not fire this event',
    ]);
    assert.deepEqual(
      [
        badgesOf(statusOf(world, { agents: [{ events: [], tools: ['Task'] }] }))[3],
        statusOf(world).faultCount,
      ],
      ['active', 1],
    );
  });

  it('calls a hook off or withheld exactly when a plan holds it back', async () => {
    const world = createWorld();
    world.personal(hooksFile('PreToolUse', ': a', 'sh g'));
    world.project(hooksFile('PreToolUse', ': b'));
    const steps = [
      () => world.write('g', ':'),
      () => world.trust(),
      () => world.approvals.setSwitch(world.hooks('personal')[0], false),
      () => world.project({ ...hooksFile('PreToolUse', ': b'), disableAllHooks: true }),
      () => world.approvals.setRunHooks(false),
    ];
    for (const step of steps) {
      await step();
      const runs = world
        .unstarted()
        .plan(bash())
        .hooks.map(({ reason }) => reason === 'ran');
      assert.deepEqual(
        badgesOf(statusOf(world)).map((badge) => badge === 'active'),
        runs,
      );
    }
  });
});
