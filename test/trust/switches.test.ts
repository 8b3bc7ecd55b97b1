import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createWorld, hooksFile } from '../support/world';

const [LINT, AUDIT, TEST] = ['npm run lint', 'tee -a audit.log', 'make test'];
const switchedOff = (world) =>
  world
    .hooks('personal')
    .filter((placed) => world.engine.gate().switchHold(placed))
    .map(({ hook }) => hook.command);

describe('switches', () => {
  it('store no secret from a matcher, and cover the hooks of a repeated list', async () => {
    const world = createWorld();
    const list = (command) => `"hooks": [{"type": "command", "command": "${command}"}]`;
    const token = `ghp_${'A1'.repeat(18)}`;
    world.personal(
      `{"hooks": {"PreToolUse": [{"matcher": "Bash(curl ${token})", ${list('a')}, ${list('b')}}]}}`,
    );
    await world.approvals.setSwitch(world.hooks('personal')[0], false);
    assert.deepEqual(switchedOff(world), ['a']);
    assert.equal(readFileSync(world.ledger.file, 'utf8').includes(token), false);
  });

  const edits: [string, unknown[][], string[]][] = [
    ['an insert above', [['new', LINT, 'other', AUDIT, TEST]], [AUDIT]],
    ['a move', [[AUDIT, TEST, LINT]], [AUDIT]],
    ['an edit in place', [[LINT, 'tee audit.txt', TEST]], ['tee audit.txt']],
    ['its replacement by another hook', [[LINT, './guard.sh', TEST]], []],
    ['a new matcher and a move', [[{ command: AUDIT, matcher: 'Edit' }, LINT, TEST]], [AUDIT]],
    ['an edit with an insert above', [[LINT, 'new', `${AUDIT}2`, TEST]], [`${AUDIT}2`]],
    ['an edit with a move', [[`${AUDIT}2`, LINT, TEST]], [`${AUDIT}2`]],
    [
      'two edits in a row',
      [
        [LINT, 'tee audit.txt', TEST],
        ['new', LINT, 'tee -i audit.txt', TEST],
      ],
      ['tee -i audit.txt'],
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

  for (const [old, next] of [
    [
      'bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/check-format.sh',
      'bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/check-secrets.sh',
    ],
    ["echo 'no docker' >&2; exit 2", "echo 'no force pushes' >&2; exit 2"],
    [
      { if: 'Bash(rm *)', command: 'exit 2' },
      { if: 'Bash(git push *)', command: 'exit 2' },
    ],
  ]) {
    it(`leave ${JSON.stringify(next)} on, with an id of its own, in the place of one that was off`, async () => {
      const world = createWorld();
      const id = () => world.engine.gate().idOf(world.hooks('personal')[0]);
      world.personal(hooksFile('PreToolUse', old));
      const before = id();
      await world.approvals.setSwitch(world.hooks('personal')[0], false);
      world.personal(hooksFile('PreToolUse', next));
      assert.deepEqual([switchedOff(world), id() === before], [[], false]);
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
