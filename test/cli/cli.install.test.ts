import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { cleanEnv, ROOT, scratchDir, write } from '../support/scratch';

/** Keeps the user's own npm settings, which say where packages come from. */
function npm(cwd, ...args) {
  execFileSync('npm', [...args, '--no-audit', '--no-fund'], { cwd, stdio: 'pipe' });
}

function assertWorks(program) {
  const [home, cwd] = [scratchDir('home'), scratchDir('project')];
  write(cwd, 'dynamo.yaml', 'hooks:\n  - event: PreToolUse\n    command: echo no >&2; exit 2\n');
  const run = (args, input?) =>
    spawnSync(program, [...args, '--json'], { cwd, input, env: cleanEnv(home), encoding: 'utf8' });
  const { fingerprint } = JSON.parse(run(['list']).stdout).groups.find(({ kind }) => kind === 'folder');
  const { status, stdout } = run(
    ['fire', '--trust', fingerprint],
    '{"hook_event_name": "PreToolUse", "tool_name": "Bash"}',
  );
  assert.deepEqual([status, JSON.parse(stdout).reason], [2, 'no']);
}

describe('the command line, installed outside the checkout', () => {
  it('runs from npm pack', () => {
    const prefix = scratchDir('a prefix');
    npm(ROOT, 'pack', '--pack-destination', prefix);
    npm(prefix, 'install', '--global', '--prefix', prefix, `./${readdirSync(prefix)[0]}`);
    assertWorks(path.join(prefix, 'bin/hookline'));
  });

  it('runs from a git URL, at the last commit', () => {
    const project = scratchDir();
    write(project, 'package.json', {});
    npm(project, 'install', `git+${pathToFileURL(ROOT)}`);
    assertWorks(path.join(project, 'node_modules/.bin/hookline'));
  });
});
