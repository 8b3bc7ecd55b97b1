import assert from 'node:assert/strict';
import { answering, bash, createWorld, hooksFile } from '../support/world';

const say = (json) => `echo '${JSON.stringify(json)}'`;
const DENY = { permissionDecision: 'deny', permissionDecisionReason: 'no' };
const ALLOW = { permissionDecision: 'allow' };
const REWRITE = { updatedInput: { command: 'safe' } };
const wellFormed = (fields) => ({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } });

function outcomeOf(handler, settings = {}, event: { hook_event_name: string } = bash()) {
  const world = createWorld({ settings });
  world.personal(hooksFile(event.hook_event_name, handler));
  return world.fire(event);
}

describe("a hook's answer", () => {
  const refusals: [string, string, boolean][] = [
    ['a well-formed deny', answering(DENY), false],
    ['exit 2 with JSON before stderr', `${answering(DENY)}; echo other >&2; exit 2`, false],
    ['exit 2 with stderr before stdout', 'echo other; echo no >&2; exit 2', false],
    ['exit 2 with stdout', 'echo no; exit 2', false],
    ['exit 2 with an allow', `${answering(ALLOW)}; echo no >&2; exit 2`, false],
    ['a deny with exit 1', `${answering(DENY)}; exit 1`, false],
    ['a deny beside an approve', say({ decision: 'approve', ...wellFormed(DENY) }), false],
    ['a deny among stray output', `echo 'it"s {'; ${answering(DENY)}; echo done`, true],
    ['an indented deny after a banner', `echo hi; echo '${JSON.stringify(wellFormed(DENY), null, 2)}'`, true],
    ['a deny after an allow', `${answering(ALLOW)}; ${answering(DENY)}`, true],
    ['a deny before a long log', `${answering(DENY)}; yes '{"decision": {}}' | head -500`, true],
    ['a deny without its event', say({ hookSpecificOutput: DENY }), true],
    ['a deny for another event', answering(DENY, 'Stop'), true],
    ['a deny at the top level', say(DENY), true],
    ['decision: deny', say({ decision: 'deny', reason: 'no' }), true],
    ['a deny in capitals', answering({ ...DENY, permissionDecision: 'DENY' }), true],
  ];
  for (const [name, command, warned] of refusals) {
    it(`blocks on ${name}`, async () => {
      const { decision, reason, warnings } = await outcomeOf(command);
      assert.deepEqual([decision, reason, warnings.length > 0], ['block', 'no', warned]);
    });
  }

  const ASK = { permissionDecision: 'ask' };
  const decisions: [string, unknown, string, RegExp?][] = [
    ['silence', 'true', 'proceed'],
    ['an allow', answering(ALLOW), 'allow'],
    ['continue: false beside a deny', say({ continue: false, ...wellFormed(DENY) }), 'halt'],
    ['an ask among stray output', `echo hi; ${answering(ASK)}`, 'ask', /mixed/],
    ['an ask at the top level', say(ASK), 'ask', /outside/],
    ['an allow among stray output', `echo hi; ${answering(ALLOW)}`, 'proceed', /other output/],
    ['an allow at the top level', say(ALLOW), 'proceed', /ignored/],
    [
      'an allow and rewrite for another event',
      answering({ ...ALLOW, ...REWRITE }, 'Stop'),
      'proceed',
      /ignored/,
    ],
    ['an allow of a misplaced rewrite', say({ ...wellFormed(ALLOW), ...REWRITE }), 'proceed', /updatedInput/],
    [
      'an approve of a misplaced rewrite',
      say({ decision: 'approve', ...REWRITE }),
      'proceed',
      /updatedInput/,
    ],
    [
      'an allow of a rewrite that is text',
      answering({ ...ALLOW, updatedInput: 'x' }),
      'proceed',
      /an object/,
    ],
    ['exit 1', 'echo oops >&2; exit 1', 'proceed', /exit code 1: oops/],
    ['death by a signal', 'kill -9 $$', 'proceed', /exit code 137/],
    ['a huge timeout', { command: 'sleep 0.05; exit 2', timeout: 3_000_000 }, 'block'],
    ['onFailure with success', { command: 'echo fine', onFailure: 'block' }, 'proceed'],
    ['onFailure with exit 1', { command: 'exit 1', onFailure: 'block' }, 'block'],
    ['onFailure with broken JSON', { command: 'echo {', onFailure: 'block' }, 'block'],
    ['onFailure with a timeout', { command: 'sleep 60', timeout: 0.1, onFailure: 'block' }, 'block'],
    ['onFailure with a failed start', { command: 'no-such-program', args: [], onFailure: 'block' }, 'block'],
  ];
  for (const [name, handler, decision, warning] of decisions) {
    it(`reads ${name} as ${decision}`, async () => {
      const outcome = await outcomeOf(handler);
      assert.deepEqual([outcome.decision, outcome.updatedInput], [decision, null]);
      assert.match(outcome.warnings.join(), warning ?? /^$/);
    });
  }

  it('ignores onFailure on Stop', async () => {
    const outcome = await outcomeOf(
      { command: 'exit 1', onFailure: 'block' },
      {},
      { hook_event_name: 'Stop' },
    );
    assert.equal(outcome.decision, 'proceed');
  });

  it('cuts a long reminder, and tells both the user and the model', async () => {
    const { context, warnings } = await outcomeOf(answering({ additionalContext: 'x'.repeat(11_000) }));
    assert.match(context[0], /^x{10000}\n.*cut/);
    assert.match(warnings[0], /cut from 11,000/);
  });

  describe('with limited powers', () => {
    const limited = { hookPowers: 'limited' };
    for (const [name, command] of [
      ['a rewrite and its allow', answering({ ...ALLOW, ...REWRITE })],
      ['continue: false', say({ continue: false })],
      ['continue: false among stray output', `echo hi; ${say({ continue: false })}`],
    ]) {
      it(`only warns of ${name}`, async () => {
        const { decision, updatedInput, warnings } = await outcomeOf(command, limited);
        assert.deepEqual([decision, updatedInput], ['proceed', null]);
        assert.match(warnings.join(), /limited/);
      });
    }

    it('hides stop_hook_active', async () => {
      const event = { hook_event_name: 'Stop', stop_hook_active: true };
      assert.match((await outcomeOf('cat >&2; exit 2', limited, event)).reason, /"stop_hook_active":false/);
      assert.match((await outcomeOf('cat >&2; exit 2', {}, event)).reason, /"stop_hook_active":true/);
    });
  });
});
