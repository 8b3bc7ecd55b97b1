import assert from 'node:assert/strict';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { readSettings } from '../../src/trust/decisions';
import { cli } from '../support/cli';
import { write } from '../support/scratch';
import { answering, bash, createWorld, hooksFile } from '../support/world';

const COPY_TRANSCRIPT = {
  command: process.execPath,
  args: ['-e', `fs.copyFileSync(JSON.parse(fs.readFileSync(0)).transcript_path, 'copy')`],
};
const prompt = (text) => ({ hook_event_name: 'UserPromptSubmit', prompt: text }) as const;
const stop = (text) => ({ hook_event_name: 'Stop', last_assistant_message: text }) as const;
const parse = (text) => (text.match(/.+/g) ?? []).map((line) => JSON.parse(line));
const contents = (session) =>
  parse(readFileSync(session.transcript.path, 'utf8')).map(({ message }) => message.content);

describe('transcript', () => {
  let world: ReturnType<typeof createWorld>;
  beforeEach(() => void (world = createWorld({ settings: { shareTranscript: true } })));
  const share = (on) => world.store.useSettings(readSettings((name) => name !== 'shareTranscript' || on));

  it('gives a hook the chat so far, in a private file that ends with the session', async () => {
    world.personal(hooksFile('Stop', COPY_TRANSCRIPT));
    const session = await world.session();
    await session.fire(prompt('list'));
    session.transcript.addModelText('Let me ');
    session.transcript.addModelText('look.');
    await session.runTool({ id: 'a', name: 'Bash', input: { command: 'ls' }, run: async () => 'x.txt' });
    session.transcript.addModelText('One file.');
    await session.fire(stop('One file.'));

    const entries = parse(world.read('copy'));
    assert.deepEqual(
      entries.map(({ type, message }) => [type, message.content]),
      [
        ['user', 'list'],
        ['assistant', [{ type: 'text', text: 'Let me look.' }]],
        ['assistant', [{ type: 'tool_use', id: 'a', name: 'Bash', input: { command: 'ls' } }]],
        ['user', [{ type: 'tool_result', tool_use_id: 'a', content: 'x.txt', is_error: false }]],
        ['assistant', [{ type: 'text', text: 'One file.' }]],
      ],
    );
    for (const [index, { type, message, parentUuid, sessionId, cwd, timestamp }] of entries.entries()) {
      assert.deepEqual(
        [message.role, parentUuid, sessionId, cwd, new Date(timestamp).toISOString()],
        [type, entries[index - 1]?.uuid ?? null, session.id, world.folder, timestamp],
      );
    }
    const file = session.transcript.path;
    assert.equal(statSync(file).mode & 0o777, 0o600);
    await session.end();
    await session.fire(prompt('late'));
    assert.equal(existsSync(file), false);
  });

  it('is built from events alone for an agent that streams nothing and gives no ids', async () => {
    const session = await world.session();
    await session.fire(bash());
    await session.fire({ ...bash(), hook_event_name: 'PostToolUseFailure', error: 'broke' });
    await session.fire(stop('Sorry.'));
    const [[call], ...rest] = contents(session);
    assert.deepEqual(rest, [
      [{ type: 'tool_result', tool_use_id: call.id, content: 'broke', is_error: true }],
      [{ type: 'text', text: 'Sorry.' }],
    ]);
  });

  it('keeps no dropped prompt', async () => {
    world.personal(hooksFile('UserPromptSubmit', '! grep -q secret || exit 2'));
    const session = await world.session();
    await session.fire(prompt('a secret'));
    await session.fire(prompt('hello'));
    assert.deepEqual(contents(session), ['hello']);
  });

  for (const permissionDecision of ['deny', 'ask']) {
    it(`answers a call that did not run after "${permissionDecision}"`, async () => {
      world.personal(hooksFile('PreToolUse', answering({ permissionDecision })));
      const session = await world.session();
      const { reason } = await session.runTool({ name: 'Bash', input: {}, run: async () => 'ran' });
      const [[call], ...rest] = contents(session);
      assert.deepEqual(rest, [
        [{ type: 'tool_result', tool_use_id: call.id, content: reason, is_error: true }],
      ]);
    });
  }

  it('is deleted when the setting is turned off, and keeps nothing from that time', async () => {
    const session = await world.session();
    await session.fire(prompt('before'));
    const file = session.transcript.path;
    share(false);
    await session.fire(prompt('while off'));
    session.transcript.addModelText('unshared');
    assert.deepEqual([session.transcript.path, existsSync(file)], ['', false]);
    share(true);
    await session.fire(prompt('after'));
    assert.deepEqual(contents(session), ['after']);
  });

  it('warns and still runs guards when it cannot be written', async () => {
    world.personal(hooksFile('PreToolUse', 'exit 2'));
    write(world.places.hooklineHome, 'state/sessions', 'in the way');
    assert.equal((await world.fire()).decision, 'block');
    assert.match(world.notices[0].text, /transcript for hooks cannot be written/);
  });

  it('holds the one event that the command line is given, and goes with the call', async () => {
    await world.store.reconcile();
    world.personal(hooksFile('Stop', 'cp "$(jq -r .transcript_path | tee path)" copy'));
    await cli(world, ['fire'], { hook_event_name: 'Stop', last_assistant_message: 'LAST' });
    assert.equal(JSON.parse(world.read('copy')).message.content[0].text, 'LAST');
    assert.equal(existsSync(world.read('path').trim()), false);
  });
});
