import assert from 'node:assert/strict';
import { createWorld, hooksFile } from '../support/world';

const [LINT, AUDIT, TEST] = ['npm run lint', 'tee -a audit.log', 'make test'];
const switchedOff = (world) =>
  world
    .hooks('personal')
    .filter((placed) => world.engine.gate().switchHold(placed))
    .map(({ hook }) => hook.command);

describe('switches', () => {
  const edits: [string, unknown[][], string[]][] = [
    ['an insert above', [['new', LINT, 'other', AUDIT, TEST]], [AUDIT]],
    ['a move', [[AUDIT, TEST, LINT]], [AUDIT]],
    ['an edit in place', [[LINT, 'logger hi', TEST]], ['logger hi']],
    ['a new matcher and a move', [[{ command: AUDIT, matcher: 'Edit' }, LINT, TEST]], [AUDIT]],
    ['an edit with an insert above', [[LINT, 'new', `${AUDIT}2`, TEST]], [`${AUDIT}2`]],
    ['an edit with a move', [[`${AUDIT}2`, LINT, TEST]], [`${AUDIT}2`]],
    [
      'two edits in a row',
      [
        [LINT, 'x', TEST],
        ['new', LINT, 'y', TEST],
      ],
      ['y'],
    ],
    ['a removal', [[LINT, TEST]], []],
    ['a rewrite of the whole file', [['./guard.sh', 'python3 scan.py']], []],
    [
      'a removal and a later addition',
      [
        [LINT, TEST],
        [LINT, 'new', TEST],
      ],
      [],
    ],
    [
      'a cut and paste over two saves',
      [
        [LINT, TEST],
        [LINT, TEST, AUDIT],
      ],
      [AUDIT],
    ],
  ];
  for (const [name, saves, off] of edits) {
    it(`follow a hook through ${name}, in every window`, async () => {
      const world = createWorld();
      world.personal(hooksFile('PreToolUse', LINT, AUDIT, TEST));
      await world.approvals.setSwitch(world.hooks('personal')[1], false);
      for (const handlers of saves) {
        world.personal(hooksFile('PreToolUse', ...handlers));
        switchedOff(world);
      }
      assert.deepEqual(switchedOff(world), off);
      await Promise.resolve().then(() => world.store.reconcile());
      assert.deepEqual(switchedOff(createWorld({ home: world.home })), off);
    });
  }

  it('stop one hook or all of them, and leave trust alone', async () => {
    const world = createWorld();
    world.project(hooksFile('PreToolUse', ': a', ': b'));
    await world.trust();
    await world.approvals.setSwitch(world.hooks()[0], false);
    assert.deepEqual(
      (await world.fire()).runs.map((run) => run.command),
      [': b'],
    );
    await world.approvals.setRunHooks(false);
    assert.deepEqual(
      [(await world.fire(undefined, { access: 'full' })).runs, world.review().trust],
      [[], 'trusted'],
    );
  });
});
