import assert from 'node:assert/strict';
import { existsSync, readdirSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { statePath } from '../../src/hooks/places';
import { copilot } from '../../src/relay/agents/copilot/copilot';
import { deadlineMs } from '../../src/relay/relay';
import { relay, toolCall } from '../support/relay';
import { eventually, write } from '../support/scratch';
import { answering, bash, createWorld, hooksFile, isRunning, waitFor } from '../support/world';

const PROMPT = { hook_event_name: 'UserPromptSubmit', prompt: 'go' };
const STOP = { hook_event_name: 'Stop', stop_hook_active: false };
const HALT = `echo '{"continue":false,"stopReason":"WHY"}'`;

const patch = (...lines) => toolCall('Edit', ['*** Begin Patch', ...lines, '*** End Patch', ''].join('\n'));

function worldWith(event, ...handlers) {
  const world = createWorld();
  world.personal(hooksFile(event, ...handlers));
  return world;
}

async function answerOf(event, ...handlers) {
  return (await relay(worldWith(event.hook_event_name, ...handlers), event)).answer;
}

/** What a hook reads for the event, with the project's path left out. */
async function heard(event, name = event.hook_event_name) {
  const world = worldWith(name, 'cat >> log');
  world.write('.mcp.json', { mcpServers: { my: {}, 'my-db': {} } });
  await relay(world, event);
  const lines = world.read('log').replaceAll(world.folder, '').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

describe("the relay's events", () => {
  const calls = {
    'a read': [
      toolCall('Read', { path: 'a', view_range: [3, 4] }),
      ['Read', { file_path: '/a', offset: 3, limit: 2 }],
    ],
    'a new file': [
      toolCall('Write', { path: 'a', file_text: 'x' }),
      ['Write', { file_path: '/a', content: 'x' }],
    ],
    'an edit': [
      toolCall('Edit', { path: 'a', old_str: 'x', new_str: 'y' }),
      ['Edit', { file_path: '/a', old_string: 'x', new_string: 'y' }],
    ],
    "the editor tool's view": [
      toolCall('Edit', { command: 'view', path: 'a' }),
      ['Read', { file_path: '/a' }],
    ],
    'a search of two paths': [
      toolCall('Grep', { pattern: 'x', paths: ['a', 'b'] }),
      ['Grep', { pattern: 'x', path: '/a', output_mode: 'files_with_matches' }],
      ['Grep', { pattern: 'x', path: '/b', output_mode: 'files_with_matches' }],
    ],
    'an MCP tool': [toolCall('my-db-run-query', { q: 1 }), ['mcp__my-db__run-query', { q: 1 }]],
    'a patch': [
      patch(
        '*** Add File: a',
        '+x',
        '*** Update File: b',
        '*** Move to: c',
        '@@',
        '-x',
        '+y',
        '*** Delete File: d',
      ),
      ['Write', { file_path: '/a', content: 'x\n' }],
      ['Edit', { file_path: '/b', old_string: 'x', new_string: 'y' }],
      ['Write', { file_path: '/c', content: 'y\n' }],
      ['Edit', { file_path: '/d', old_string: '', new_string: '' }],
    ],
  };
  for (const [name, [event, ...expected]] of Object.entries(calls)) {
    it(`translates ${name}`, async () => {
      assert.deepEqual(
        (await heard(event)).map((one) => [one.tool_name, one.tool_input]),
        expected,
      );
    });
  }

  it("tells a command's success from its failure", async () => {
    const ended = (code) => ({
      ...bash(),
      hook_event_name: 'PostToolUse',
      tool_result: { text_result_for_llm: `hi\n<shellId: 0 completed with exit code ${code}>` },
    });
    assert.equal((await heard(ended(0)))[0].tool_response.stdout, 'hi');
    assert.equal((await heard(ended(3), 'PostToolUseFailure'))[0].error, 'Exit code 3\nhi');
  });

  it("translates a session's source and reason", async () => {
    assert.equal((await heard({ hook_event_name: 'SessionStart', source: 'new' }))[0].source, 'startup');
    assert.equal((await heard({ hook_event_name: 'SessionEnd', reason: 'complete' }))[0].reason, 'other');
  });
});

describe("the relay's answers", () => {
  it('allows a patch only if every file is allowed', async () => {
    const allow = { if: 'Write(*.md)', command: answering({ permissionDecision: 'allow' }) };
    const adding = (other) => patch('*** Add File: a.md', '+x', `*** Add File: ${other}`, '+x');
    assert.deepEqual(await answerOf(adding('b.md'), allow), { permissionDecision: 'allow' });
    assert.deepEqual(await answerOf(adding('b.sh'), allow), {});
  });

  it("keeps Copilot's own fields in a rewrite", async () => {
    const call = toolCall('Bash', { command: 'a', description: 'd' });
    const answer = await answerOf(call, answering({ updatedInput: { command: 'b' } }));
    assert.deepEqual(answer.modifiedArgs, { command: 'b', description: 'd' });
  });

  it('asks about a rewrite that Copilot cannot take', async () => {
    const rewrite = answering({ permissionDecision: 'allow', updatedInput: { file_path: 'b', content: '' } });
    assert.equal((await answerOf(patch('*** Add File: a', '+x'), rewrite)).permissionDecision, 'ask');
  });

  it('asks about a call that it cannot translate, unless no hook listens or one refuses', async () => {
    const odd = patch('*** Copy File: a');
    assert.match((await answerOf(odd, 'true')).permissionDecisionReason, /Line 2 of the patch/);
    assert.equal((await answerOf(toolCall('Write', { file: 'a' }), 'true')).permissionDecision, 'ask');
    assert.equal((await answerOf(odd, 'exit 2')).permissionDecision, 'deny');
    assert.deepEqual(await answerOf(odd), {});
  });

  it('asks about an event that it cannot read', async () => {
    assert.equal((await relay(createWorld(), '{ cut')).answer.permissionDecision, 'ask');
  });

  it('turns a halt into a refusal, and into no forced step on Stop', async () => {
    assert.equal((await answerOf(bash(), HALT)).permissionDecision, 'deny');
    assert.deepEqual(await answerOf(PROMPT, HALT), { decision: 'block', reason: 'WHY' });
    assert.deepEqual(await answerOf(STOP, 'exit 2', HALT), {});
  });

  it('keeps a Stop gate from reviving a halted turn, but not the next one', async () => {
    const world = createWorld();
    world.personal({
      hooks: { ...hooksFile('PreToolUse', HALT).hooks, ...hooksFile('Stop', 'exit 2').hooks },
    });
    await relay(world, bash());
    assert.deepEqual((await relay(world, STOP)).answer, {});
    assert.equal((await relay(world, STOP)).answer.decision, 'block');
  });

  it("guards a prompt that quotes a Stop gate's words once the turn is over", async () => {
    const world = createWorld();
    const gate = hooksFile('Stop', '[ -e passed ] || { echo Test it >&2; exit 2; }');
    world.personal({ hooks: { ...gate.hooks, ...hooksFile('UserPromptSubmit', 'exit 2').hooks } });
    const quoting = { ...PROMPT, prompt: 'Test it' };
    await relay(world, STOP);
    assert.deepEqual((await relay(world, quoting)).answer, {});
    await relay(world, STOP);
    world.write('passed', '');
    assert.deepEqual((await relay(world, STOP)).answer, {});
    assert.equal((await relay(world, quoting)).answer.decision, 'block');
  });

  it("guards a prompt that quotes a Stop gate's words after the forced step was interrupted", async () => {
    const world = createWorld();
    const gate = hooksFile('Stop', 'echo Test it >&2; exit 2');
    world.personal({ hooks: { ...gate.hooks, ...hooksFile('UserPromptSubmit', 'exit 2').hooks } });
    await relay(world, STOP);
    const { answer } = await relay(world, { ...PROMPT, prompt: 'Test it with this key' });
    assert.equal(answer.decision, 'block');
  });

  it('goes on for a reminder on Stop', async () => {
    const answer = await answerOf(STOP, answering({ additionalContext: 'MORE' }, 'Stop'));
    assert.deepEqual(answer, { decision: 'block', reason: 'Reminder from a hook: MORE' });
  });

  it('shows status messages and failures', async () => {
    const world = worldWith('PreToolUse', { command: 'exit 1', statusMessage: 'Checking' });
    assert.match((await relay(world, bash())).shown, /Checking\n.*Hook failed/);
  });

  it('ends a hook at the deadline, and keeps an earlier refusal', async () => {
    const world = createWorld({ env: { HOOKLINE_RELAY_DEADLINE_MS: '1500' } });
    const stuck = `echo $$ > pid; ${waitFor('never')}`;
    world.personal({
      hooks: {
        ...hooksFile('PreToolUse', 'exit 2', stuck).hooks,
        ...hooksFile('UserPromptSubmit', stuck).hooks,
      },
    });
    const [call, prompt] = await Promise.all([relay(world, bash()), relay(world, PROMPT)]);
    assert.equal(call.answer.permissionDecision, 'deny');
    assert.equal(prompt.answer.decision, 'block');
    assert.equal(isRunning(Number(world.read('pid'))), false);
  });

  it('does not let the deadline be made longer', () => {
    assert.equal(
      deadlineMs(copilot, 'Stop', { HOOKLINE_RELAY_DEADLINE_MS: '1e12' }),
      deadlineMs(copilot, 'Stop', {}),
    );
  });

  it("gives an async hook's reminder to its own session, once, and drops old ones", async () => {
    const world = worldWith('PreToolUse', {
      command: `${waitFor('go')}; echo LATE >&2; exit 2`,
      async: true,
    });
    const pending = statePath(world.places, 'chats');
    assert.deepEqual((await relay(world, bash())).answer, {});
    world.write('go', '');
    await eventually(
      () => existsSync(pending) && /reminder/.test(readdirSync(pending, { recursive: true }).join()),
    );
    utimesSync(path.dirname(write(pending, 'old/start', '')), 0, 0);

    assert.deepEqual((await relay(world, { ...PROMPT, session_id: 'two' })).answer, {});
    assert.deepEqual((await relay(world, STOP)).answer, {});
    assert.match((await relay(world, PROMPT)).answer.additionalContext, /LATE/);
    assert.deepEqual((await relay(world, PROMPT)).answer, {});
    for (const session_id of ['one', 'two'])
      await relay(world, { hook_event_name: 'SessionEnd', session_id });
    assert.deepEqual(readdirSync(pending), []);
  });
});

describe("the relay's choice of hooks", () => {
  it('takes the nearest known folder, else the git root, but not the home folder', async () => {
    const world = worldWith('PreToolUse', 'echo "$CLAUDE_PROJECT_DIR" >&2; exit 2');
    const folderOf = async (cwd) => (await relay(world, { ...bash(), cwd })).answer.permissionDecisionReason;
    const below = (root) => path.dirname(write(root, 'a/b/file', ''));
    write(world.home, '.git/HEAD', '');
    assert.equal(await folderOf(below(world.home)), below(world.home));

    world.write('a/.git/HEAD', '');
    assert.equal(await folderOf(below(world.folder)), path.join(world.folder, 'a'));
    world.project(hooksFile('Stop', 'true'));
    await world.trust();
    assert.equal(await folderOf(below(world.folder)), world.folder);
  });

  it('runs the Claude Code hooks of a folder below the git root, which Copilot does not read', async () => {
    const world = createWorld();
    write(path.dirname(world.folder), '.git/HEAD', '');
    world.project(hooksFile('PreToolUse', 'exit 2'));
    await world.trust();
    assert.equal((await relay(world, bash())).answer.permissionDecision, 'deny');
  });

  it('knows a server from a config file with comments', async () => {
    const world = worldWith('PreToolUse', 'jq -r .tool_name >> log');
    world.write('.vscode/mcp.json', '// Ours\n{ "servers": { "my-db": {}, } }');
    await relay(world, toolCall('my-db-drop', {}));
    assert.equal(world.read('log'), 'mcp__my-db__drop\n');
  });
});
