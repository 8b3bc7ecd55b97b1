import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { statePath } from '../../../../src/hooks/places';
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

  it("a formatter gets the edited file's path", async () => {
    const world = await connectedWorld();
    const command = 'echo formatted >> "$(jq -r .tool_input.file_path)"';
    world.personal(hooksFile('PostToolUse', { matcher: 'Edit|Write', command }));
    await runAgent(copilot, world, [
      ['edit', { path: world.write('a', 'one\n'), old_str: 'one', new_str: 'two' }],
    ]);
    assert.equal(world.read('a'), 'two\nformatted\n');
  });

  it('a SessionStart reminder reaches the model', async () => {
    const world = await connectedWorld();
    world.personal(hooksFile('SessionStart', { matcher: 'startup', command: 'echo MARK7' }));
    assert.match(JSON.stringify((await runAgent(copilot, world)).requests), /MARK7/);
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

  it('a prompt can be blocked', async () => {
    const world = await connectedWorld();
    world.personal(hooksFile('UserPromptSubmit', 'echo NOT_NOW >&2; exit 2'));
    const { requests, shown } = await runAgent(copilot, world);
    assert.equal(requests.length, 0);
    assert.match(shown, /NOT_NOW/);
  });

  it('a Stop gate forces another step and then lets go', async () => {
    const world = await connectedWorld();
    world.personal(hooksFile('Stop', 'jq -e .stop_hook_active >/dev/null || { echo AGAIN >&2; exit 2; }'));
    const { requests, seen } = await runAgent(copilot, world);
    assert.equal(requests.length, 2);
    assert.match(seen, /AGAIN/);
  });

  it('Copilot uses a rewritten command and a rewritten file', async () => {
    const world = await connectedWorld();
    world.personal(
      hooksFile(
        'PreToolUse',
        { matcher: 'Bash', command: answering({ updatedInput: { command: 'touch other' } }) },
        { matcher: 'Write', command: answering({ updatedInput: { file_path: 'b', content: 'new' } }) },
      ),
    );
    await runAgent(copilot, world, [
      shell('touch ran'),
      ['create', { path: `${world.folder}/a`, file_text: 'x' }],
    ]);
    assert.deepEqual(['ran', 'other', 'a', 'b'].map(world.read), [undefined, '', undefined, 'new']);
  });

  it('a hook that Copilot runs itself runs once', async () => {
    const world = await connectedWorld();
    world.project(hooksFile('PreToolUse', 'echo x >> fired'));
    await world.trust();
    await runAgent(copilot, world, [shell('true')], REPO_HOOKS);
    assert.equal(world.read('fired'), 'x\n');
  });

  it("the runs wait in the folder's inbox, and warnings are shown", async () => {
    const world = await connectedWorld();
    world.personal(hooksFile('PreToolUse', 'echo BROKEN7 >&2; exit 1'));
    assert.match((await runAgent(copilot, world, [shell('true')])).shown, /Hook failed/);
    const inbox = statePath(world.places, 'inbox');
    const batches = readdirSync(inbox, { recursive: true, encoding: 'utf8' })
      .map((name) => path.join(inbox, name))
      .filter((file) => statSync(file).isFile());
    assert.match(batches.map((file) => readFileSync(file, 'utf8')).join(), /"agent":"Copilot".*BROKEN7/);
  });

  it('trust and switches apply at the next event', async () => {
    const world = await connectedWorld();
    world.write('.hookline/hooks.json', hooksFile('PreToolUse', 'echo x >> fired'));
    const go = () => runAgent(copilot, world, [shell('true')]);

    assert.match((await go()).shown, /not trusted/);
    assert.equal(world.read('fired'), undefined);
    await world.trust();
    await go();
    assert.equal(world.read('fired'), 'x\n');

    await world.approvals.setSwitch(world.hooks()[0], false);
    await go();
    await world.approvals.setSwitch(world.hooks()[0], true);
    await world.approvals.revoke(world.group().key);
    await go();
    assert.equal(world.read('fired'), 'x\n');
  });
});
