import assert from 'node:assert/strict';
import { byEveryRoute } from '../support/routes';
import { answering, bash, createWorld, hooksFile, waitFor } from '../support/world';

function fire(...hooks) {
  const world = createWorld({ settings: { runTogether: true } });
  world.personal(hooksFile('PreToolUse', ...hooks));
  return world.fire(bash('a'));
}

const rewriting = answering({ permissionDecision: 'allow', updatedInput: { command: 'b' } });
const refusing = (command) => `if jq -e '.tool_input.command == "${command}"' >/dev/null; then exit 2; fi`;

describe('hooks that run together', () => {
  it('start at once by every route', async () => {
    const { decision } = await byEveryRoute((world) => {
      world.store.useSettings({ ...world.store.current().settings, runTogether: true });
      world.personal(
        hooksFile('PreToolUse', { command: `${waitFor('second')}; exit 2`, timeout: 10 }, 'touch second'),
      );
    });
    assert.equal(decision, 'block');
  });

  it('have their answers folded in file order', async () => {
    const { reason, runs } = await fire(
      `${waitFor('second')}; sleep 0.1; echo one >&2; exit 2`,
      'touch second; echo two >&2; exit 2',
    );
    assert.equal(reason, 'one\ntwo');
    assert.equal(runs.length, 2);
  });

  it('all judge a rewritten input, and a refusal of the original is not lost', async () => {
    assert.equal((await fire(rewriting, refusing('b'))).decision, 'block');
    assert.equal((await fire(refusing('b'), rewriting)).decision, 'block');
    assert.equal((await fire(rewriting, refusing('a'))).decision, 'block');
    const { decision, updatedInput } = await fire(refusing('c'), rewriting, refusing('d'));
    assert.deepEqual([decision, updatedInput], ['allow', { command: 'b' }]);
  });

  it('do not count an allow of the input before a rewrite', async () => {
    const allowsOriginal = `jq -e '.tool_input.command == "a"' >/dev/null && ${answering({ permissionDecision: 'allow' })}; exit 0`;
    assert.equal(
      (await fire(answering({ updatedInput: { command: 'b' } }), allowsOriginal)).decision,
      'proceed',
    );
  });
});
