import assert from 'node:assert/strict';
import path from 'node:path';
import { OpenFiles, type Unsaved } from '../../src/agent/tools/openFiles';
import { openChat } from '../support/chat';
import { call, ScriptedModel } from '../support/scriptedModel';
import { answering, createWorld, hooksFile } from '../support/world';

const read = call('Read', { file_path: 'a.txt' });
const edit = call('Edit', { file_path: 'a.txt', old_string: 'one', new_string: 'two', replace_all: true });
const write = call('Write', { file_path: 'a.txt', content: 'two\n' });

async function setUp(unsaved?: Unsaved) {
  const world = createWorld();
  world.write('a.txt', 'one\n');
  const editor = { unsaved };
  const session = await world.session();
  const chat = await openChat(world, { session, openFiles: new OpenFiles(() => editor.unsaved, session) });
  const attach = async () => {
    const model = new ScriptedModel();
    const attachments = [
      { label: 'a.txt', file: path.join(world.folder, 'a.txt'), read: async (text) => text },
    ];
    await chat.agent.turn({
      prompt: 'see',
      model,
      attachments,
      ui: chat.ui,
      signal: new AbortController().signal,
    });
    return model.seen;
  };
  return { world, editor, attach, ...chat };
}

describe('a file with unsaved changes', () => {
  it('is read and attached as the editor has it, and is not changed or asked about', async () => {
    const { world, ui, say, attach } = await setUp({ text: 'one\ntyped\n' });
    assert.match(await attach(), /typed.*unsaved text/);
    const { model } = await say('go', [[read, edit, write]]);
    assert.match(model.results[0], /typed\n.*unsaved text/);
    for (const result of model.results.slice(1)) assert.match(result, /must first be saved/);
    assert.deepEqual(
      [ui.ends, ui.questions, world.read('a.txt')],
      [['ran', 'failed', 'failed'], [], 'one\n'],
    );
  });

  it('is kept from the model if a guard would check the saved text in its place', async () => {
    const { world, ui, say, attach } = await setUp({ text: 'SECRET7' });
    world.personal(
      hooksFile('PreToolUse', { matcher: 'Read', command: '! grep -q SECRET7 a.txt || exit 2' }),
    );
    const { model } = await say('go', [read]);
    assert.doesNotMatch(model.seen + (await attach()), /SECRET7/);
    assert.deepEqual(
      ui.steps.map(({ reason }) => /cannot be checked by the hooks/.test(reason)),
      [true, true],
    );
  });

  it('is not put to the user by a guard, since it would not be read anyway', async () => {
    const { world, ui, say, attach } = await setUp({ text: 'typed' });
    world.personal(hooksFile('PreToolUse', answering({ permissionDecision: 'ask' })));
    await say('go', [read]);
    await attach();
    assert.deepEqual([ui.ends, world.questions], [['refused', 'refused'], []]);
  });

  it('is not read from the disk while a notebook holds other content', async () => {
    const { model } = await (await setUp({})).say('go', [read]);
    assert.match(model.results[0], /must first be saved/);
  });

  for (const change of [edit, write]) {
    it(`stops ${change.name} if the typing starts while the question waits`, async () => {
      const { world, editor, ui, say } = await setUp();
      ui.answer = () => ((editor.unsaved = { text: 'typed' }), 'once');
      await say('go', [[read, change]]);
      assert.deepEqual([ui.ends, ui.questions.length, world.read('a.txt')], [['ran', 'failed'], 1, 'one\n']);
    });
  }

  it('keeps what is saved while the question waits, and replaces no more than was shown', async () => {
    const { world, ui, say } = await setUp();
    ui.answer = () => (world.write('a.txt', 'one\nanother one\n'), 'once');
    await say('go', [edit]);
    assert.equal(world.read('a.txt'), 'one\nanother one\n');
    ui.answer = () => (world.write('a.txt', 'one\ntyped\n'), 'once');
    await say('again', [edit]);
    assert.equal(world.read('a.txt'), 'two\ntyped\n');
  });
});
