import assert from 'node:assert/strict';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { openChat } from '../support/chat';
import { eventually, write } from '../support/scratch';
import { call } from '../support/scriptedModel';
import { answering, createWorld, hooksFile } from '../support/world';

describe("the agent's approvals", () => {
  let world: ReturnType<typeof createWorld>;
  beforeEach(() => (world = createWorld()));
  const exists = (name) => existsSync(path.resolve(world.folder, name));
  const bash = (command) => call('Bash', { command });
  const create = (file_path) => call('Write', { file_path, content: 'x\n' });

  async function hookAnswers(answer) {
    const output = JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...answer } });
    world.write('.claude/settings.json', {
      hooks: { PreToolUse: [{ hooks: [{ command: `echo '${output}'` }] }] },
    });
    await world.trust();
  }

  it("lets PermissionRequest hooks answer in the user's place, and tells Notification hooks of a question", async () => {
    const deciding = (behavior) => answering({ decision: { behavior, message: 'NO7' } }, 'PermissionRequest');
    const { hooks } = hooksFile(
      'PermissionRequest',
      { if: 'Bash(touch a)', command: deciding('allow') },
      { if: 'Bash(touch b)', command: deciding('deny') },
      { matcher: 'Write', command: deciding('allow') },
    );
    world.personal({ hooks: { ...hooks, ...hooksFile('Notification', 'jq -r .message >> told').hooks } });
    const { ui, say } = await openChat(world);
    ui.answer = 'refuse';
    await say('go', [[bash('touch a'), bash('touch b'), create('../beyond')]]);
    assert.deepEqual(['a', 'b', '../beyond'].map(exists), [true, false, false]);
    assert.match(ui.steps[1].reason, /NO7/);
    assert.equal(ui.questions.length, 1);
    assert.match(await eventually(() => world.read('told')), /beyond this chat's folder/);
  });

  it('asks before commands and edits, not before reads, and obeys a refusal', async () => {
    world.write('a.txt', 'a');
    const { ui, say } = await openChat(world);
    ui.answer = 'refuse';
    const { model } = await say('go', [
      [bash('touch ran'), create('new'), call('Read', { file_path: 'a.txt' })],
    ]);
    assert.deepEqual(ui.ends, ['refused', 'refused', 'ran']);
    assert.deepEqual(
      ui.questions.map(({ code }) => code),
      [
        { language: 'bash', text: 'touch ran' },
        { language: 'diff', text: '@@ -1,0 +1,1 @@\n+x' },
      ],
    );
    assert.match(model.results[0], /user refused/);
    assert.ok(!exists('ran') && !exists('new'));
  });

  it('extends approval to that command, and to edits in the folder, in later turns too', async () => {
    const { ui, say } = await openChat(world);
    ui.answer = 'always';
    await say('go', [[bash('true'), create('a')]]);
    ui.answer = 'refuse';
    await say('more', [[bash('true'), create('b'), bash('true; true'), create(path.join(world.home, 'c'))]]);
    assert.deepEqual(ui.ends.slice(2), ['ran', 'ran', 'refused', 'refused']);
  });

  it('follows a change of access within a turn', async () => {
    const { ui, say, session } = await openChat(world);
    ui.answer = 'refuse';
    session.setAccess('full');
    await say('go', [
      [bash('true'), create(path.join(world.home, 'a'))],
      [() => void session.setAccess('ask'), bash('true')],
    ]);
    assert.deepEqual(ui.ends, ['ran', 'ran', 'refused']);
  });

  it("takes a hook's allow inside the folder, but not beyond it", async () => {
    await hookAnswers({ permissionDecision: 'allow' });
    const outside = write(world.home, 'private.txt', 'hush');
    symlinkSync(world.home, path.join(world.folder, 'link'));
    symlinkSync(path.join(world.home, 'new'), path.join(world.folder, 'dangling'));
    const { ui, say } = await openChat(world);
    ui.answer = 'refuse';
    const beyond = [
      call('Read', { file_path: outside }),
      call('Read', { file_path: 'link/private.txt' }),
      call('Edit', { file_path: outside, old_string: 'a guess', new_string: '' }),
      call('Grep', { pattern: '.', path: 'link', output_mode: 'content' }),
      call('Glob', { pattern: '../*' }),
      call('Glob', { pattern: 'link/*' }),
      call('Glob', { pattern: `${world.home}/*` }),
      create('dangling'),
    ];
    const { model } = await say('go', [[bash('true'), create('a'), ...beyond]]);
    assert.deepEqual(ui.ends, ['ran', 'ran', ...beyond.map(() => 'refused')]);
    assert.doesNotMatch(model.seen, /hush/);
  });

  it('works in the home folder, and asks for every path, when no folder is open', async () => {
    write(world.home, 'a.txt', 'a');
    const { ui, say } = await openChat(world, { session: await world.session({ folder: undefined }) });
    const { model } = await say('go', [call('Read', { file_path: 'a.txt' })]);
    assert.match(ui.questions[0].title, /beyond/);
    assert.deepEqual(model.results, ['1\ta']);
  });

  it("does not ask again after the user answered a hook's question", async () => {
    await hookAnswers({ permissionDecision: 'ask' });
    world.answer = true;
    const { ui, say } = await openChat(world);
    await say('go', [bash('touch ran')]);
    assert.deepEqual([world.questions.length, ui.questions.length, exists('ran')], [1, 0, true]);
  });

  it('shows, runs and reports the input that a hook rewrote', async () => {
    await hookAnswers({ updatedInput: { command: 'touch other' } });
    const { ui, say } = await openChat(world);
    const { model } = await say('go', [bash('touch ran')]);
    assert.deepEqual([ui.questions[0].code.text, ui.steps[0].summary], ['touch other', 'touch other']);
    assert.match(model.results[0], /hook changed the input.*touch other/);
    assert.ok(exists('other') && !exists('ran'));
  });

  it('runs nothing when a rewritten input is invalid', async () => {
    await hookAnswers({ permissionDecision: 'allow', updatedInput: { command: 7 } });
    const { model } = await (await openChat(world)).say('go', [bash('touch ran')]);
    assert.match(model.results[0], /Invalid input for Bash/);
    assert.ok(!exists('ran'));
  });

  it('refuses hook files and state, and asks for a watched script, even in Full access', async () => {
    symlinkSync('hook-file', path.join(world.folder, 'link'));
    const protection = (file) =>
      ['hook-file', 'state', 'script'].find((kind) => file.endsWith(kind)) as never;
    const { ui, say, session } = await openChat(world, { protection });
    session.setAccess('full');
    ui.answer = 'always';
    await say('go', [['hook-file', 'link', 'state', 'script', 'script'].map(create)]);
    assert.deepEqual(ui.ends, ['refused', 'refused', 'refused', 'ran', 'ran']);
    assert.deepEqual(
      ui.questions.map(({ always }) => always),
      [undefined, undefined],
    );
  });

  it('does not ask about an edit that cannot apply', async () => {
    world.write('a.txt', 'a');
    const { ui, say } = await openChat(world);
    await say('go', [call('Edit', { file_path: 'a.txt', old_string: 'z', new_string: 'b' })]);
    assert.deepEqual([ui.ends, ui.questions], [['failed'], []]);
  });

  it('keeps what the user wrote while the question was open', async () => {
    const { ui, say } = await openChat(world);
    ui.answer = () => (world.write('a.txt', 'mine'), 'once');
    await say('go', [create('a.txt')]);
    assert.equal(readFileSync(path.join(world.folder, 'a.txt'), 'utf8'), 'mine');
  });
});
