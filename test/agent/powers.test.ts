import assert from 'node:assert/strict';
import { openChat } from '../support/chat';
import { eventually } from '../support/scratch';
import { call } from '../support/scriptedModel';
import { answering, createWorld, hooksFile, waitFor } from '../support/world';

const ORIGINAL = call('Bash', { command: 'touch original' });
const ALLOW = answering({ permissionDecision: 'allow' });
const rewriting = (command, fields = {}) => answering({ updatedInput: { command }, ...fields });

for (const hookPowers of ['full', 'limited']) {
  const full = hookPowers === 'full';

  describe(`a chat with ${hookPowers} hook powers`, () => {
    let world;
    beforeEach(() => (world = createWorld({ settings: { hookPowers } })));

    async function turnWith(event, commands, replies: unknown[] = [ORIGINAL]) {
      world.personal(hooksFile(event, ...commands));
      const { ui, say } = await openChat(world);
      return { ui, ...(await say('go', replies)) };
    }
    const made = () => ['original', 'rewritten'].filter((file) => world.read(file) !== undefined);
    const noticed = (kind) =>
      world.notices
        .filter((notice) => notice.kind === kind)
        .map(({ text }) => text)
        .join('\n');

    it("gives the model a reminder, labelled as a hook's", async () => {
      const { model } = await turnWith('PreToolUse', [answering({ additionalContext: 'Mind the gap' })]);
      assert.match(model.lastMessages.at(-1).text, /hook[^]*Mind the gap/i);
    });

    it('lets a hook block', async () => {
      const { model } = await turnWith('PreToolUse', ['echo no >&2; exit 2']);
      assert.deepEqual([model.results, made()], [['A hook blocked this call: no'], []]);
    });

    it('lets a hook ask', async () => {
      await turnWith('PreToolUse', [answering({ permissionDecision: 'ask' })]);
      assert.deepEqual([world.questions.length, made()], [1, []]);
    });

    it('lets a hook allow', async () => {
      const { ui } = await turnWith('PreToolUse', [ALLOW]);
      assert.deepEqual([ui.questions, made()], [[], ['original']]);
    });

    it(
      full ? 'obeys a rewrite and its allow' : 'warns of a rewrite, and ignores it and its allow',
      async () => {
        const { ui } = await turnWith('PreToolUse', [
          rewriting('touch rewritten', { permissionDecision: 'allow' }),
        ]);
        assert.deepEqual([ui.questions.length, made()], full ? [0, ['rewritten']] : [1, ['original']]);
        assert.match(noticed(full ? 'rewrite' : 'warning'), full ? /touch rewritten/ : /limited/);
      },
    );

    it('has the hooks before and after a rewriter judge what will run', async () => {
      const log = (file) => `grep -o 'touch [a-z]*' >> ${file}`;
      await turnWith('PreToolUse', [log('before'), rewriting('touch rewritten'), log('after')]);
      assert.deepEqual(
        [world.read('before'), world.read('after')],
        full
          ? ['touch original\ntouch rewritten\n', 'touch rewritten\n']
          : ['touch original\n', 'touch original\n'],
      );
    });

    it(
      full ? 'blocks when two rewrites disagree' : 'runs the original when two rewrites disagree',
      async () => {
        const { ui } = await turnWith('PreToolUse', [rewriting('touch other'), rewriting('touch rewritten')]);
        assert.deepEqual([ui.ends, made()], full ? [['blocked'], []] : [['ran'], ['original']]);
      },
    );

    it('counts only an allow of the final input, and shows the user that input', async () => {
      const allowOriginal = `if grep -q 'touch original'; then ${ALLOW}; fi`;
      const { ui } = await turnWith('PreToolUse', [allowOriginal, rewriting('touch rewritten')]);
      assert.deepEqual(
        ui.questions.map(({ code }) => code.text),
        full ? ['touch rewritten'] : [],
      );
    });

    for (const event of ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop']) {
      it(`${full ? 'obeys' : 'only records'} continue: false on ${event}`, async () => {
        const results = [];
        world.engine.ran.on((run) => results.push(run.result));
        const { end } = await turnWith(event, [`echo '{"continue": false}'`]);
        const stopped = event === 'UserPromptSubmit' ? 'dropped' : 'halted';
        assert.deepEqual([end, results], [full ? stopped : 'done', ['halted']]);
      });
    }

    it(`forces a turn on 8 times at most, with stop_hook_active ${full ? 'truthful' : 'always false'}`, async () => {
      const gate = `grep -o '"stop_hook_active":[a-z]*' | cut -d: -f2 >> active; echo again >&2; exit 2`;
      const { end, model } = await turnWith('Stop', [gate], []);
      assert.deepEqual([end, model.requests.length], ['limit', 9]);
      assert.equal(world.read('active'), `false\n${`${full}\n`.repeat(8)}`);
    });

    it('goes on without a slow SessionStart hook, and adds its reminder to the next request', async () => {
      world.personal(hooksFile('SessionStart', `${waitFor('release')}; echo Latecomer`));
      const { say } = await openChat(world);
      assert.doesNotMatch((await say('one')).model.seen, /Latecomer/);
      world.write('release', '');
      await eventually(() => noticed('reminder'));
      assert.match((await say('two')).model.seen, /Latecomer/);
    });
  });
}
