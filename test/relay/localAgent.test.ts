// VS Code's Local agent needs a sign-in, so it is stood in for by its contract: it runs the `bash` field under
// /bin/sh, takes one JSON value, aborts on exit code 2, and reads most answers only from `hookSpecificOutput`.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { statePath } from '../../src/hooks/places';
import { patch } from '../support/agents';
import { connectedWorld } from '../support/connected';
import { answering, hooksFile } from '../support/world';

async function localAgent(content) {
  const world = await connectedWorld();
  world.personal(content);
  function send(hook_event_name, fields = {}) {
    const [{ bash }] = JSON.parse(readFileSync(world.connection.file, 'utf8')).hooks[hook_event_name];
    const input = JSON.stringify({ hook_event_name, session_id: 's', cwd: world.folder, ...fields });
    const { status, stdout } = spawnSync('/bin/sh', ['-c', bash], {
      input,
      env: world.env,
      encoding: 'utf8',
    });
    assert.equal(status, 0);
    return JSON.parse(stdout);
  }
  const call = (tool_name, tool_input) => send('PreToolUse', { tool_name, tool_input, tool_use_id: 'c' });
  return { world, send, call };
}

describe("VS Code's Local agent", () => {
  it('has each of its tools stopped by a rule', async () => {
    const { world, call } = await localAgent({
      permissions: { deny: ['Read(.env)', 'mcp__my_db__drop', 'mcp__GitHub_MCP_Server'] },
    });
    const filePath = world.write('.env', 'KEY=1');
    const change = { filePath, oldString: 'a', newString: 'b' };
    const calls = {
      run_in_terminal: { command: 'cat .env' },
      send_to_terminal: { command: 'cat .env' },
      create_and_run_task: { task: { command: 'cat', args: ['.env'] } },
      read_file: { filePath, startLine: 1, endLine: 9 },
      create_file: { filePath, content: '' },
      replace_string_in_file: change,
      insert_edit_into_file: { filePath, code: 'x' },
      multi_replace_string_in_file: { replacements: [{ ...change, filePath: 'a' }, change] },
      apply_patch: { input: patch('*** Delete File: .env') },
      mcp_my_db_drop: {},
      mcp_github_mcp_se_create_issue: {},
    };
    for (const [name, input] of Object.entries(calls))
      assert.equal(call(name, input).hookSpecificOutput?.permissionDecision, 'deny', name);
    assert.deepEqual(call('read_file', { filePath: 'a' }), {});
  });

  it('gets a question, a rewrite and a warning in one value', async () => {
    const rewrite = answering({
      permissionDecision: 'ask',
      updatedInput: { file_path: '/b', offset: 5, limit: 2 },
    });
    const { call } = await localAgent(
      hooksFile('PreToolUse', { command: 'exit 1', statusMessage: 'Wait' }, rewrite),
    );
    const { hookSpecificOutput, systemMessage } = call('read_file', {
      filePath: '/a',
      startLine: 1,
      endLine: 9,
    });
    assert.equal(hookSpecificOutput.permissionDecision, 'ask');
    assert.deepEqual(hookSpecificOutput.updatedInput, { filePath: '/b', startLine: 5, endLine: 6 });
    assert.match(systemMessage, /Hook failed/);
  });

  it('gets reminders and a Stop gate where it reads them, and gives hooks its results', async () => {
    const hook = (command) => [{ hooks: [{ command }] }];
    const { world, send } = await localAgent({
      hooks: {
        SessionStart: hook('echo HI'),
        Stop: hook('echo MORE >&2; exit 2'),
        PostToolUse: hook('cat > heard'),
      },
    });
    assert.match(send('SessionStart', { source: 'new' }).hookSpecificOutput.additionalContext, /HI/);
    assert.deepEqual(send('Stop').hookSpecificOutput, {
      hookEventName: 'Stop',
      decision: 'block',
      reason: 'MORE',
    });
    send('PostToolUse', {
      tool_name: 'run_in_terminal',
      tool_input: { command: 'ls' },
      tool_response: 'OUT',
    });
    assert.equal(JSON.parse(world.read('heard')).tool_response.stdout, 'OUT');
  });

  it('is asked about calls and has prompts blocked when the relay is gone', async () => {
    const { world, send, call } = await localAgent({});
    rmSync(statePath(world.places), { recursive: true });
    assert.equal(call('read_file', {}).hookSpecificOutput.permissionDecision, 'ask');
    assert.equal(send('UserPromptSubmit').decision, 'block');
    assert.match(send('SessionStart').systemMessage, /repairs it/);
  });
});
