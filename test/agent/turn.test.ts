import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { PassingFailure } from '../../src/agent/model';
import { openChat } from '../support/chat';
import { eventually } from '../support/scratch';
import { call, ScriptedModel } from '../support/scriptedModel';
import { createWorld } from '../support/world';

describe('a turn of the agent', () => {
  let world: ReturnType<typeof createWorld>;
  beforeEach(() => (world = createWorld()));
  const RECORD = '{ cat; echo; } >> events';
  const HALT = `echo '{"continue":false,"stopReason":"enough"}'`;
  const bash = (command, id?) => call('Bash', { command }, id);
  const exists = (name) => existsSync(path.join(world.folder, name));
  const content = (name) => readFileSync(path.join(world.folder, name), 'utf8');
  const events = () =>
    content('events')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));

  async function chatWith(commands = {}) {
    const hooks = Object.entries(commands).map(([event, command]) => [event, [{ hooks: [{ command }] }]]);
    if (hooks.length > 0) {
      world.write('.claude/settings.json', { hooks: Object.fromEntries(hooks) });
      await world.trust();
    }
    return openChat(world);
  }

  it('streams, and keeps the conversation, also from before a reload', async () => {
    const { agent, ui, say } = await chatWith();
    await agent.turn({
      prompt: 'one',
      earlier: [{ prompt: 'zero', reply: 'old' }],
      model: new ScriptedModel([['Hel', 'lo']]),
      ui,
      signal: new AbortController().signal,
    });
    const { model, end } = await say('two');
    assert.deepEqual([end, ui.shown], ['done', 'Hellodone']);
    assert.deepEqual(
      model.lastMessages.map(({ text }) => text),
      ['zero', 'old', 'one', 'Hello', 'two'],
    );
  });

  it('forgets a prompt that a hook blocked', async () => {
    const { say } = await chatWith({ UserPromptSubmit: '! grep -q swordfish || exit 2' });
    const first = await say('swordfish');
    assert.deepEqual([first.end, first.model.requests], ['dropped', []]);
    assert.doesNotMatch((await say('hello')).model.seen, /swordfish/);
  });

  it("labels a reminder as a hook's, and adds it once", async () => {
    const { say } = await chatWith({ SessionStart: 'echo use tabs' });
    const { model } = await say('go', [bash('true')]);
    const reminders = model.lastMessages.filter(({ text }) => text?.includes('use tabs'));
    assert.equal(reminders.length, 1);
    assert.match(reminders[0].text, /^<hook-message>/);
  });

  it('gives hooks an absolute, normalised path', async () => {
    const { say } = await chatWith({ PreToolUse: RECORD });
    await say('go', [call('Read', { file_path: 'src/../.env' })]);
    assert.deepEqual(events()[0].tool_input, { file_path: path.join(world.folder, '.env') });
  });

  it('answers unknown tools and malformed input without firing hooks', async () => {
    const { say } = await chatWith({ PreToolUse: RECORD });
    const { model } = await say('go', [[call('Nope', {}, 'a'), call('Bash', {}, 'a'), call('Read', 'text')]]);
    assert.match(
      model.results.join('\n'),
      /no tool named Nope.*\n.*command is missing.*\n.*Invalid input for Read/,
    );
    assert.ok(!exists('events'));
  });

  it('keeps what a formatter changed', async () => {
    const { ui, say } = await chatWith({ PostToolUse: 'tr a-z A-Z < a.txt > b.txt && mv b.txt a.txt' });
    const file_path = 'a.txt';
    await say('go', [
      call('Write', { file_path, content: 'one 2' }),
      call('Edit', { file_path, old_string: '2', new_string: 'two' }),
      call('Write', { file_path, content: 'one two three' }),
    ]);
    assert.deepEqual([ui.ends, content(file_path)], [['ran', 'ran', 'failed'], 'ONE TWO']);
  });

  it('cuts long output visibly', async () => {
    const { model } = await (await chatWith()).say('go', [bash('seq 50000')]);
    assert.match(model.results[0], /^1\n.*characters cut.*\n50000$/s);
    assert.ok(model.results[0].length < 41_000);
  });

  it('ends on a halt, with a result for every call and no Stop', async () => {
    const { say } = await chatWith({ PostToolUse: HALT, Stop: RECORD });
    const { end, model } = await say('go', [[bash('true'), bash('touch ran')]]);
    assert.deepEqual(
      [end, model.requests.length, exists('ran'), exists('events')],
      ['halted', 1, false, false],
    );
    assert.match((await say('again')).model.results[1], /Not run/);
  });

  it('ends on cancel, with a result for every call and no Stop', async () => {
    const { ui, say } = await chatWith({ Stop: RECORD });
    const cancel = new AbortController();
    const turn = say('go', [[bash('touch started; sleep 60'), bash('touch ran')]], cancel.signal);
    await eventually(() => exists('started'));
    cancel.abort();
    assert.deepEqual(
      [(await turn).end, ui.ends, exists('ran'), exists('events')],
      ['cancelled', ['cancelled'], false, false],
    );
    assert.match((await say('again')).model.results.join('\n'), /cancelled.*\nNot run/);
  });

  it('does not wait for a model that ignores the cancel', async () => {
    const { say } = await chatWith();
    const cancel = new AbortController();
    const hang = () => new Promise(() => cancel.abort());
    assert.equal((await say('go', [['so', bash('touch ran'), hang]], cancel.signal)).end, 'cancelled');
    assert.match((await say('again')).model.results[0], /Not run/);
    assert.ok(!exists('ran'));
  });

  it('is forced on at most eight times, also when the model works in between', async () => {
    const { ui, say } = await chatWith({ Stop: `${RECORD}; echo not yet >&2; exit 2` });
    const { end } = await say('go', ['first', bash('true')]);
    assert.equal(end, 'limit');
    assert.deepEqual(
      events().map((event) => event.stop_hook_active),
      [false, ...Array(8).fill(true)],
    );
    assert.equal(events()[0].last_assistant_message, 'first');
    assert.match(ui.notes[0], /8 times/);
  });

  it('goes on after a model error and an empty reply', async () => {
    const { ui, say } = await chatWith();
    assert.equal(
      (await say('one', [['half', bash('touch ran'), new Error('No quota left.')]])).end,
      'failed',
    );
    await say('two', [[]]);
    const { model } = await say('three');
    assert.deepEqual(ui.notes, ['No quota left.', 'The model sent an empty reply.']);
    assert.deepEqual(
      model.lastMessages.map(({ text }) => text),
      ['one', 'half', 'two', 'three'],
    );
    assert.ok(!exists('ran'));
  });

  it('goes on after a prompt that was too long for the model', async () => {
    const { say } = await chatWith();
    const small = () => Object.assign(new ScriptedModel(), { maxInputTokens: 4000 });
    assert.equal((await say('x'.repeat(50_000), small())).end, 'failed');
    assert.equal((await say('shorter', small())).end, 'done');
  });

  it('asks after every 25 requests', async () => {
    const { ui, say } = await chatWith();
    ui.answer = () => (ui.questions.length === 1 ? 'once' : 'refuse');
    const { end, model } = await say('go', Array(60).fill(call('Nope', {})));
    assert.deepEqual([end, model.requests.length], ['limit', 50]);
    assert.match(ui.questions[0].detail, /made 25 requests/);
    assert.match(ui.notes[0], /Paused/);
  });

  it('goes on from a broken reply without running its calls, and gives up after three retries', async () => {
    const { say } = await chatWith();
    const broken = new PassingFailure('Broke off.', 0);
    const { end, model } = await say('go', [['half', bash('touch ran'), broken], broken, 'rest']);
    assert.deepEqual([end, exists('ran')], ['done', false]);
    assert.match(
      model.lastMessages.map(({ text }) => text).join('|'),
      /^go\|half\|Your reply broke off[^|]*$/,
    );
    const again = await say('again', Array(9).fill(broken));
    assert.deepEqual([again.end, again.model.requests.length], ['failed', 4]);
  });
});
