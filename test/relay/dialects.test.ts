// Payloads as each agent sends them, for what its scenarios do not reach.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { KNOWN_EVENTS } from '../../src/hooks/events';
import { AGENTS } from '../../src/relay/agents/index';
import { claimsAbout } from '../support/agentTable';
import { cli } from '../support/cli';
import { write } from '../support/scratch';
import { answering, bash, createWorld, hooksFile } from '../support/world';

async function send(world, agent, payload, env = {}) {
  const event = { session_id: 's', cwd: world.folder, ...payload };
  const { code, stdout } = await cli({ ...world, env: { ...world.env, ...env } }, ['relay', agent], event);
  assert.equal(code, 0);
  return JSON.parse(stdout);
}

function worldWith(content) {
  const world = createWorld();
  world.personal(content);
  return world;
}

async function heard(agent, payload, event = 'PreToolUse') {
  const world = worldWith(hooksFile(event, 'cat >> log'));
  world.write('a', 'x');
  await send(world, agent, payload);
  return world
    .read('log')
    .replaceAll(world.folder, '')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

const before = (tool_name, tool_input, more = {}) => ({
  hook_event_name: 'BeforeTool',
  tool_name,
  tool_input,
  ...more,
});

describe("each agent's dialect", () => {
  it('blocks a call that hooks on its two readings rewrite in different ways', async () => {
    const rewriter = (matcher) => ({ matcher, command: answering({ updatedInput: { command: matcher } }) });
    const world = worldWith(hooksFile('PreToolUse', rewriter('Monitor'), rewriter('Bash')));
    const { hookSpecificOutput } = await send(world, 'claude', { ...bash(), tool_name: 'Monitor' });
    assert.equal(hookSpecificOutput.permissionDecision, 'deny');
    assert.match(hookSpecificOutput.permissionDecisionReason, /rewrite this call in different ways/);
  });

  it('has the events that the manual says', () => {
    for (const { name, events } of AGENTS)
      for (const [row, claim] of Object.entries(claimsAbout(name)))
        if (KNOWN_EVENTS.includes(row))
          assert.equal(claim, events.includes(row) ? 'yes' : 'no', `${row} in ${name}`);
  });

  const calls = {
    'some lines': [
      'gemini',
      before('read_file', { file_path: 'a', start_line: 2, end_line: 3 }),
      ['Read', { file_path: '/a', start_line: 2, end_line: 3, offset: 2, limit: 2 }],
    ],
    'a search': [
      'gemini',
      before('grep_search', { pattern: 'x', dir_path: 'd', include_pattern: '*.ts' }),
      ['Grep', { pattern: 'x', path: '/d', glob: '*.ts', output_mode: 'content' }],
    ],
    'several files': [
      'gemini',
      before('read_many_files', { include: ['a', 'd'] }),
      ['Read', { file_path: '/a' }],
      ['Grep', { pattern: '^', output_mode: 'content', path: '/d' }],
    ],
    'a fetch': [
      'gemini',
      before('web_fetch', { prompt: 'See https://a.test/x' }),
      ['WebFetch', { prompt: 'See https://a.test/x', url: 'https://a.test/x' }],
    ],
    'an MCP tool': [
      'gemini',
      before('mcp_my_db_run', {}, { mcp_context: { server_name: 'my_db', tool_name: 'run' } }),
      ['mcp__my_db__run', {}],
    ],
    'a command that reads': [
      'codex',
      bash('head a b'),
      ['Bash', { command: 'head a b' }],
      ['Read', { file_path: '/a' }],
    ],
    'a patch in a here-document': [
      'codex',
      {
        ...bash(),
        tool_name: 'apply_patch',
        tool_input: { command: "<<'EOF'\n*** Begin Patch\n*** Add File: b\n+x\n*** End Patch\nEOF\n" },
      },
      ['Write', { file_path: '/b', content: 'x\n' }],
    ],
    'an image': [
      'codex',
      { ...bash(), tool_name: 'view_image', tool_input: { path: 'a' } },
      ['Read', { file_path: '/a' }],
    ],
    'a tool of an unknown server': [
      'copilot',
      { ...bash(), tool_name: 'a-b-c', tool_input: {} },
      ['mcp__a__b-c', {}],
      ['mcp__a-b__c', {}],
    ],
    'a search that lists only names': [
      'copilot',
      { ...bash(), tool_name: 'Grep', tool_input: { pattern: 'x' } },
      ['Grep', { pattern: 'x', output_mode: 'files_with_matches' }],
    ],
    'typed text': [
      'copilot',
      { ...bash(), tool_name: 'write_bash', tool_input: { shellId: '1', input: 'ls{enter}' } },
      ['Bash', { shellId: '1', command: 'ls\n' }],
    ],
  };
  for (const [name, [agent, payload, ...expected]] of Object.entries(calls)) {
    it(`translates ${name} in ${agent}`, async () => {
      assert.deepEqual(
        (await heard(agent, payload)).map((one) => [one.tool_name, one.tool_input]),
        expected,
      );
    });
  }

  const moments = [
    ['claude', { hook_event_name: 'PostCompact', trigger: 'auto' }, 'PostCompact', 'auto'],
    ['codex', { hook_event_name: 'PreCompact', trigger: 'manual' }, 'PreCompact', 'manual'],
    ['gemini', { hook_event_name: 'PreCompress', trigger: 'manual' }, 'PreCompact', 'manual'],
    [
      'gemini',
      { hook_event_name: 'Notification', notification_type: 'ToolPermission', message: 'm' },
      'Notification',
      'permission_prompt',
    ],
    ['copilot', { hook_event_name: 'Stop', agent_id: 'a', agent_type: 'task' }, 'SubagentStop', 'task'],
  ] as const;
  for (const [agent, payload, event, matcher] of moments) {
    it(`fires ${event} for ${payload.hook_event_name} in ${agent}, by its matcher`, async () => {
      const world = worldWith(
        hooksFile(
          event,
          { matcher, command: 'echo x >> log' },
          { matcher: 'other', command: 'echo y >> log' },
        ),
      );
      await send(world, agent, payload);
      assert.equal(world.read('log'), 'x\n');
    });
  }

  it('names the tool that Copilot requests a permission for', async () => {
    const named = async (toolName, toolInput) =>
      (await heard('copilot', { hookName: 'permissionRequest', toolName, toolInput }, 'PermissionRequest'))[0]
        .tool_name;
    assert.equal(await named('my-db/get-rows', {}), 'mcp__my-db__get-rows');
    assert.equal(await named('edit', { file_path: 'b', diff: '\ncreate file mode 100644\n' }), 'Write');
    assert.equal(await named('edit', { file_path: 'a', diff: '\n+create file mode\n' }), 'Edit');
  });

  it('finds an MCP tool by its hyphens, which Codex has lost', async () => {
    const refuses = async (content) =>
      (await send(worldWith(content), 'codex', { ...bash(), tool_name: 'mcp__my_db__drop_all_rows' }))
        .hookSpecificOutput !== undefined;
    for (const deny of [
      ['mcp__my-db'],
      ['mcp__*__drop-*'],
      ['mcp__my-db__drop-all_rows'],
      ['mcp__my-db__other', 'mcp__my_db__drop_all_rows'],
    ])
      assert.equal(await refuses({ permissions: { deny } }), true, String(deny));
    assert.equal(
      await refuses(hooksFile('PreToolUse', { matcher: 'mcp__my-db__.*', command: 'exit 2' })),
      true,
    );
    assert.equal(await refuses({ permissions: { deny: ['mcp__my-db__other'] } }), false);
  });

  it('refuses a shell in Codex that would be typed into, if there is a guard to miss that', async () => {
    const decision = async (world, command) =>
      (await send(world, 'codex', bash(command))).hookSpecificOutput?.permissionDecision;
    const world = worldWith({ permissions: { deny: ['Read(.env)'] } });
    for (const command of ['bash', 'sudo sh -i', 'cd a && zsh'])
      assert.equal(await decision(world, command), 'deny', command);
    for (const command of ['bash a.sh', 'echo ls | sh', 'bash < a', 'bash -c ls', 'bash --version'])
      assert.equal(await decision(world, command), undefined, command);
    assert.equal(await decision(createWorld(), 'bash'), undefined);
  });

  it("lets a PermissionRequest hook answer, but not a guard's question, and not with a rewrite", async () => {
    const request = { ...bash(), hook_event_name: 'PermissionRequest' };
    const deciding = (decision) =>
      hooksFile('PermissionRequest', answering({ decision }, 'PermissionRequest'));
    const answer = async (world) => (await send(world, 'claude', request)).hookSpecificOutput?.decision;
    assert.deepEqual(await answer(worldWith(deciding({ behavior: 'deny', message: 'NO' }))), {
      behavior: 'deny',
      message: 'NO',
    });
    assert.equal(
      await answer(worldWith(deciding({ behavior: 'allow', updatedInput: { command: 'rm a' } }))),
      undefined,
    );

    const world = worldWith({ ...deciding({ behavior: 'allow' }), permissions: { ask: ['Bash(ls)'] } });
    assert.deepEqual(await answer(world), { behavior: 'allow' });
    await send(world, 'claude', bash());
    assert.equal(await answer(world), undefined);
  });

  it("runs a worktree's hooks in the worktree, and a plugin that it shares with its checkout once", async () => {
    const world = createWorld();
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], {
        cwd: world.folder,
        env: world.env,
        stdio: 'pipe',
      });
    const log = (name) => hooksFile('Stop', `echo "${name} \${CLAUDE_PROJECT_DIR##*/}" >> ~/log`);
    world.write('.hookline/hooks.json', log('own'));
    world.write('.claude/skills/p/.claude-plugin/plugin.json', { name: 'p' });
    world.write('.claude/skills/p/hooks/hooks.json', log('plugin'));
    for (const line of ['init -q', 'add .', 'commit -qm x', 'worktree add -q .claude/worktrees/tree'])
      git(...line.split(' '));
    await world.trust();
    await world.trust('plugin');
    await send(world, 'codex', { hook_event_name: 'Stop', cwd: `${world.folder}/.claude/worktrees/tree` });
    assert.equal(readFileSync(`${world.home}/log`, 'utf8'), 'own tree\nplugin tree\n');
  });

  it('does not take a refused step for a yes', async () => {
    const world = createWorld();
    world.write('.hookline/hooks.json', hooksFile('PreToolUse', 'true'));
    await world.trust();
    world.write('.hookline/hooks.json', hooksFile('PreToolUse', ':'));
    const asks = async (session_id = 's') =>
      (await send(world, 'claude', { ...bash(), session_id })).hookSpecificOutput?.permissionDecision ===
      'ask';
    const failed = (error) =>
      send(world, 'claude', { ...bash(), hook_event_name: 'PostToolUseFailure', error });
    assert.equal(await asks(), true);
    await failed('The user refused.');
    assert.equal(await asks(), true);
    await failed('Exit code 1');
    assert.deepEqual([await asks(), await asks('another')], [false, true]);
  });

  it("passes on SessionStart's variables to Claude Code, and its own plugin's to no hook", async () => {
    const world = worldWith(
      hooksFile('SessionStart', 'echo "export A=1$CLAUDE_PLUGIN_ROOT" >> "$CLAUDE_ENV_FILE"'),
    );
    const CLAUDE_ENV_FILE = write(world.home, 'env.sh', '');
    await send(
      world,
      'claude',
      { hook_event_name: 'SessionStart' },
      { CLAUDE_ENV_FILE, CLAUDE_PLUGIN_ROOT: '/relay' },
    );
    assert.equal(readFileSync(CLAUDE_ENV_FILE, 'utf8'), 'export A=1\n');
  });

  it('leaves a hook to Claude Code only where it would run it, and never calls that one withheld', async () => {
    const world = createWorld();
    world.project(hooksFile('PreToolUse', { if: 'Bash(git push *)', command: 'exit 2' }));
    assert.deepEqual(await send(world, 'claude', { hook_event_name: 'SessionStart' }), {});
    assert.match(
      (await send(world, 'copilot', { hook_event_name: 'SessionStart' })).systemMessage,
      /Copilot may run those/,
    );
    await world.trust();
    const refuses = async (command) =>
      (await send(world, 'claude', bash(command))).hookSpecificOutput !== undefined;
    assert.deepEqual(
      [await refuses('git push'), await refuses('ls && git push -f'), await refuses('git -C . push')],
      [false, false, true],
    );
  });

  it('asks the model to pass on a warning that the user cannot see', async () => {
    const world = createWorld();
    world.write('.hookline/hooks.json', hooksFile('Stop', 'true'));
    const env = { CLAUDE_CODE_SESSION_ATTENDED: '0', HOOKLINE_AGENT_PID: '999999999' };
    const { hookSpecificOutput } = await send(world, 'claude', { hook_event_name: 'SessionStart' }, env);
    assert.match(hookSpecificOutput.additionalContext, /tell them.*not trusted/);
  });
});
