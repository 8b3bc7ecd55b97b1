import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { problemsOf } from '../../src/hooks/checks/problems';
import { cliJson } from '../support/cli';
import { ROOT, scratchDir, write } from '../support/scratch';
import { bash, createWorld } from '../support/world';

const RECIPES = path.join(ROOT, 'examples/recipes');

async function using(recipe) {
  const world = createWorld();
  cpSync(path.join(RECIPES, recipe), world.folder, { recursive: true });
  await world.trust();
  return world;
}

async function assertDecisions(recipe, expected: Record<string, string[]>) {
  const world = await using(recipe);
  for (const [decision, commands] of Object.entries(expected)) {
    for (const command of commands)
      assert.equal((await world.fire(bash(command))).decision, decision, command);
  }
  return world;
}

describe('the recipes', () => {
  it('pass every check', async () => {
    const names = readdirSync(RECIPES).filter((name) => name !== 'README.md');
    assert.equal(names.length, 6);
    for (const name of names) {
      const { group, folder, home } = await using(name);
      assert.deepEqual(problemsOf(group(), { folders: [folder], home, shareTranscript: false }), [], name);
    }
  });

  for (const name of readdirSync(RECIPES).filter((one) => one !== 'README.md'))
    it(`${name} passes its own cases, harmless ones among them`, async () => {
      const world = await using(name);
      world.write('package.json', { scripts: { test: 'exit 0' } });
      world.write('.npmrc', 'update-notifier=false\n');
      if (name === 'format-on-edit')
        symlinkSync(path.join(ROOT, 'node_modules'), path.join(world.folder, 'node_modules'));
      await world.trust();
      const { code, cases } = await cliJson(world, ['test']);
      assert.deepEqual([code, cases.filter(({ passed }) => !passed)], [0, []]);
      assert.ok(cases.some(({ expected }) => expected === 'proceed'));
    });

  it('start no shell, so that they work on Windows', async () => {
    for (const name of ['format-on-edit', 'test-before-stop', 'git-context'])
      for (const { hook } of (await using(name)).hooks())
        assert.deepEqual([hook.command, hook.args.length], ['node', 1]);
  });

  it('protect-secrets', async () => {
    const world = await assertDecisions('protect-secrets', {
      block: ['cat .env.local', 'cat ~/.ssh/id_rsa', 'cp -r ~/.ssh a'],
      proceed: [
        'cat .env.example',
        'node -p process.env',
        'echo ".env" >> .gitignore',
        'cat .env.test.example',
        'source .env/bin/activate',
      ],
    });
    world.write('.env', 'A=1');
    assert.equal((await world.fire(bash('cat .env*'))).decision, 'block');
    const grep = { ...bash(), tool_name: 'Grep', tool_input: { pattern: 'A', glob: '.env' } };
    assert.equal((await world.fire(grep)).decision, 'block');
    assert.equal(
      (await world.fire({ ...bash(), tool_name: 'Read', tool_input: { file_path: '.env' } })).decision,
      'block',
    );
  });

  it('block-force-push', () =>
    assertDecisions('block-force-push', {
      block: [
        'git push --force',
        'cd a && git push origin main -f',
        'git -C a push -f origin',
        'git push origin +main',
        'git push -uf origin x',
        'git push origin x --force-with-lease',
        "bash -lc 'git push -f'",
      ],
      proceed: [
        'git push origin my-fix',
        'git push --follow-tags',
        'echo git push -f',
        '$PYTHON -m pytest',
        'git push -u origin "$BRANCH"',
        'git push origin $(git branch --show-current)',
      ],
    }));

  it('ask-before-install', () =>
    assertDecisions('ask-before-install', {
      ask: [
        'npm i left-pad',
        'sudo pip install x',
        'pip3 install x',
        'python -m pip install x',
        'pnpm add x',
        'uv add x',
        'npm.cmd install x',
        'pnpm --filter a add x',
        'npm -w a i x',
        'npm ci',
        'yarn',
        'yarn workspace a add x',
        'pnpm -F a add x',
        'poetry install',
      ],
      proceed: [
        'npm init',
        'npm run install-hooks',
        'pip list',
        'yarn test',
        'yarn --version',
        'uv run pytest',
      ],
    }));

  it('format-on-edit', async () => {
    const world = await using('format-on-edit');
    symlinkSync(path.join(ROOT, 'node_modules'), path.join(world.folder, 'node_modules'));
    const edit = (text) =>
      world.fire({
        hook_event_name: 'PostToolUse',
        tool_name: 'Write',
        tool_input: { file_path: world.write('a.js', text) },
      });
    await edit('let  a=1');
    assert.equal(world.read('a.js'), 'let a = 1;\n');
    assert.equal((await edit('let (')).decision, 'block');
  });

  it('format-on-edit leaves deleted, ignored and outside files alone, and says if Prettier is missing', async () => {
    const world = await using('format-on-edit');
    const edit = (file_path) =>
      world.fire({ hook_event_name: 'PostToolUse', tool_name: 'Edit', tool_input: { file_path } });
    assert.match((await edit(world.write('a.js', ''))).warnings.join(), /Prettier is not installed/);
    symlinkSync(path.join(ROOT, 'node_modules'), path.join(world.folder, 'node_modules'));
    world.write('.gitignore', 'dist');
    for (const file of ['gone.js', world.write('dist/a.js', 'let ('), write(scratchDir(), 'a.js', 'let (')]) {
      const { decision, warnings } = await edit(file);
      assert.deepEqual([decision, warnings], ['proceed', []], file);
    }
  });

  it('test-before-stop', async () => {
    const world = await using('test-before-stop');
    world.write('package.json', { scripts: { test: 'echo 1 failing; exit 1' } });
    world.write('.npmrc', 'update-notifier=false\n');
    assert.match(world.review().scripts.find(({ approved }) => !approved).name, /package\.json#test/);
    await world.trust();
    assert.match((await world.fire({ hook_event_name: 'Stop' })).reason, /The tests fail[^]*1 failing/);
    assert.equal((await world.fire({ hook_event_name: 'Stop', stop_hook_active: true })).decision, 'proceed');
  });

  it('git-context', async () => {
    const world = await using('git-context');
    execFileSync('git', ['init', '-q', '-b', 'trunk'], { cwd: world.folder, env: world.env });
    assert.match((await world.session()).takeReminders().join(), /trunk[^]*\?\? .hookline/);
  });
});
