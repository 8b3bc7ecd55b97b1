import assert from 'node:assert/strict';
import { openChat } from '../support/chat';
import { call } from '../support/scriptedModel';
import { answering, createWorld, hooksFile } from '../support/world';

const read = call('Read', { file_path: 'a.txt' });
const edit = (old_string) => call('Edit', { file_path: 'a.txt', old_string, new_string: 'two' });
const write = call('Write', { file_path: 'a.txt', content: 'two\n' });

async function setUp(answer = {}, options = {}) {
  const world = createWorld();
  world.answer = true;
  world.write('a.txt', 'one\n');
  const command = answering({ permissionDecision: 'ask', ...answer });
  world.personal(hooksFile('PreToolUse', { matcher: 'Edit|Write', command }));
  return { world, ...(await openChat(world, options)) };
}

describe("a hook's question about a change to a file", () => {
  for (const change of [write, edit('one')]) {
    it(`shows the diff of ${change.name}`, async () => {
      const { world, say } = await setUp();
      await say('go', [[read, change]]);
      assert.match(world.questions[0].diff, /^-one\n\+two$/m);
      assert.equal(world.read('a.txt'), 'two\n');
    });
  }

  it('shows the diff of a rewritten input', async () => {
    const { world, say } = await setUp({ updatedInput: { file_path: 'a.txt', content: 'three\n' } });
    await say('go', [[read, write]]);
    assert.match(world.questions[0].diff, /^\+three$/m);
    assert.equal(world.read('a.txt'), 'three\n');
  });

  it('is not put in a read-only chat', async () => {
    const world = createWorld();
    world.personal({ permissions: { ask: ['Edit(a.txt)'] } });
    world.write('a.txt', 'one\n');
    const { session, ui, say } = await openChat(world);
    await say('go', [edit('one')]);
    assert.equal(world.questions.splice(0).length, 1);
    session.setAccess('read-only');
    await say('again', [edit('one')]);
    assert.deepEqual([world.questions, ui.steps[1].reason], [[], 'This chat is read-only.']);
  });

  it('is not put about a hooks file, or a change that must fail', async () => {
    const protection = (file) => (file.endsWith('hooks.json') ? 'hook-file' : undefined);
    const { world, say } = await setUp({}, { protection });
    const { model } = await say('go', [
      [call('Write', { file_path: 'hooks.json', content: '' }), write, read, edit('nine')],
    ]);
    assert.match(model.results.join(), /defines hooks[^]*Read it before[^]*was not found/);
    assert.deepEqual(world.questions, []);
  });

  it('is put before the model learns anything of a file that it has not read', async () => {
    const { world, say } = await setUp();
    world.answer = false;
    const { model } = await say('go', [edit('nine')]);
    assert.equal(world.questions.length, 1);
    assert.doesNotMatch(model.seen, /was not found/);
  });
});
