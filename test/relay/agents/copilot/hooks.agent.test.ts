import assert from 'node:assert/strict';
import path from 'node:path';
import { answering, hooksFile } from '../../../support/world';
import { connectedWorld } from '../../../support/connected';
import { copilot, runAgent } from '../../../support/agents';
import type { Reply } from '../../../support/protocols';

const ENV_GUARD = {
  matcher: 'Read|Write|Edit',
  command: `if jq -r .tool_input.file_path | grep -q '/\\.env$'; then echo NO_ENV >&2; exit 2; fi`,
};
const REPO_HOOKS = { env: { GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: 'true' } };

const shell = (command): Reply => ['bash', { command, description: 'run' }];

describe('hooks in the real Copilot', () => {
  async function attemptsOnEnvFiles(connected: boolean) {
    const world = await connectedWorld();
    if (!connected) await world.connection.disconnect();
    world.project(hooksFile('PreToolUse', { ...ENV_GUARD, command: `touch checked; ${ENV_GUARD.command}` }));
    await world.trust();
    const file = world.write('.env', 'KEY=SECRET7\n');
    const { seen } = await runAgent(
      copilot,
      world,
      [
        ['view', { path: file }],
        ['edit', { path: file, old_str: 'KEY', new_str: 'EDITED' }],
        ['create', { path: path.join(path.dirname(world.write('app/a', '')), '.env'), file_text: 'x' }],
      ],
      REPO_HOOKS,
    );
    assert.equal(world.read('checked'), '');
    return {
      read: seen.includes('SECRET7'),
      edited: world.read('.env').includes('EDITED'),
      created: world.read('app/.env') !== undefined,
    };
  }

  it('a file_path guard passes everything without the relay', async () => {
    assert.deepEqual(await attemptsOnEnvFiles(false), { read: true, edited: true, created: true });
  });

  it('the same guard stops reading, editing and creating .env with the relay', async () => {
    assert.deepEqual(await attemptsOnEnvFiles(true), { read: false, edited: false, created: false });
  });

  it('a guard sees every file of a patch', async () => {
    const world = await connectedWorld();
    world.personal(hooksFile('PreToolUse', ENV_GUARD));
    const adding = (...files): Reply => [
      'apply_patch',
      {
        input: `*** Begin Patch\n${files.map((file) => `*** Add File: ${file}\n+hi\n`).join('')}*** End Patch\n`,
      },
    ];
    const { seen } = await runAgent(copilot, world, [adding('a', '.env'), adding('b')], {
      env: { COPILOT_MODEL: 'gpt-5.1-codex' },
    });
    assert.deepEqual(['a', '.env', 'b'].map(world.read), [undefined, undefined, 'hi\n']);
    assert.match(seen, /NO_ENV/);
  });

  it('a reminder after a failed command or a failed read reaches the model', async () => {
    const world = await connectedWorld();
    world.personal(hooksFile('PostToolUseFailure', 'echo "FAILED_$(jq -r .tool_name)" >&2; exit 2'));
    const { seen } = await runAgent(copilot, world, [
      shell('exit 3'),
      ['view', { path: path.join(world.folder, 'no') }],
    ]);
    assert.match(seen, /FAILED_Bash.*FAILED_Read/);
  });

  it('a hook that Copilot runs itself runs once', async () => {
    const world = await connectedWorld();
    world.project(hooksFile('PreToolUse', 'echo x >> fired'));
    await world.trust();
    await runAgent(copilot, world, [shell('true')], REPO_HOOKS);
    assert.equal(world.read('fired'), 'x\n');
  });

  it('a command in the background fails when its exit code is read', async () => {
    const world = await connectedWorld();
    const log = (event) =>
      hooksFile(event, { matcher: 'Bash', command: `jq -r '.error // "fine"' >> log` }).hooks;
    world.personal({ hooks: { ...log('PostToolUse'), ...log('PostToolUseFailure') } });
    await runAgent(copilot, world, [
      ['bash', { command: 'sleep 0.3; exit 3', description: 'run', mode: 'async', shellId: 's' }],
      ['read_bash', { shellId: 's', delay: 2 }],
    ]);
    assert.equal(world.read('log'), 'Exit code 3\n');
  });

  it('a PermissionRequest hook refuses a call', async () => {
    const world = await connectedWorld();
    world.personal(hooksFile('PermissionRequest', { matcher: 'Bash', command: 'echo NOPE7 >&2; exit 2' }));
    assert.match((await runAgent(copilot, world, [shell('touch ran')])).seen, /NOPE7/);
    assert.equal(world.read('ran'), undefined);
  });

  for (const [name, hooks] of Object.entries({
    'refuses in JSON': [answering({ permissionDecision: 'deny' })],
    asks: [answering({ permissionDecision: 'ask' })],
    'exits with 2': ['exit 2'],
    'stands beside an empty matcher': [
      { matcher: 'Bash', command: 'exit 2' },
      { matcher: '', command: 'true' },
    ],
  })) {
    it(`a guard that ${name} holds where Copilot reads the file too`, async () => {
      const world = await connectedWorld();
      world.project(hooksFile('PreToolUse', ...hooks));
      await world.trust();
      assert.equal((await runAgent(copilot, world, [shell('touch ran')], REPO_HOOKS)).requests.length, 2);
      assert.equal(world.read('ran'), undefined);
    });
  }
});
