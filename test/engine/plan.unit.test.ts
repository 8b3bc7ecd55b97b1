import assert from 'node:assert/strict';
import { fold } from '../../src/engine/fold';
import { bash, createWorld, hooksFile } from '../support/world';

const guards = (...handlers) => hooksFile('PreToolUse', ...handlers);
const reasonsIn = ({ hooks }) => hooks.map(({ reason }) => reason);

describe('the plan for an event', () => {
  it('gives each hook its first reason, and starts nothing', async () => {
    const world = createWorld();
    const touch = 'touch ran';
    world.personal(
      guards(
        touch,
        touch,
        { matcher: 'Edit', command: ': 1' },
        { if: 'Bash(rm *)', command: ': 2' },
        { matcher: 'Edit', command: ': 3' },
      ),
    );
    world.project(guards({ matcher: 'Edit', command: touch }, ': 4'));
    await world.approvals.setSwitch(world.hooks('personal')[4], false);
    const planned = world.unstarted().plan(bash());
    assert.deepEqual(reasonsIn(planned), [
      'ran',
      'duplicate',
      'matcher',
      'if',
      'switch',
      'untrusted',
      'untrusted',
    ]);
    assert.deepEqual(
      [planned.withheld.map(({ command }) => command), world.read('ran')],
      [[': 4'], undefined],
    );
  });

  it('is the same however often it is made', async () => {
    const world = createWorld();
    world.project(guards('true'));
    await world.trust();
    world.project(guards('false'));
    const session = world.unstarted();
    const first = session.plan(bash());
    assert.deepEqual([first.guardMissing, first.notes.map(({ kind }) => kind)], [true, ['ask', 'withheld']]);
    assert.deepEqual(session.plan(bash()), first);
  });
});

describe('folding an event', () => {
  const event = bash();
  const allowing = { placed: { hook: { command: 'a' } }, answer: {}, result: {}, allows: event };
  const outcomeOf = (kinds: string[], { guardMissing = false, ...rest }: Record<string, unknown> = {}) =>
    fold({
      plans: [{ event, withheld: [], guardMissing }],
      event,
      runs: [allowing],
      notes: kinds.map((kind, index) => ({ kind, text: `${index}` })),
      ...rest,
    } as never);

  for (const [kinds, decision, reason] of [
    [['warning', 'reminder'], 'allow', ''],
    [['ask'], 'ask', '0'],
    [['ask', 'block', 'block'], 'block', '1\n2'],
    [['block', 'halt'], 'halt', '1'],
  ] as const) {
    it(`gives ${decision} for an allow beside ${kinds}`, () => {
      const outcome = outcomeOf([...kinds]);
      assert.deepEqual([outcome.decision, outcome.reason], [decision, reason]);
    });
  }

  it('counts no allow if a guard is missing, the input has changed since, or the chat was cancelled', () => {
    assert.equal(outcomeOf([], { guardMissing: true }).decision, 'proceed');
    assert.equal(outcomeOf([], { event: bash('other') }).decision, 'proceed');
    assert.equal(outcomeOf([], { cancelled: true }).decision, 'halt');
  });
});
