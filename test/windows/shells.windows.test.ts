import assert from 'node:assert/strict';
import { cliJson } from '../support/cli';
import { bash, hooksFile } from '../support/world';
import { fingerprintIn, problemsIn, windowsWorld } from './support';

const GIT = { ProgramFiles: 'D:\\Programs' };
const EXAMPLE = "echo 'No force pushes' >&2; exit 2";

function withGuard(guard, env = {}) {
  const world = windowsWorld(env);
  world.personal(hooksFile('PreToolUse', guard));
  return world;
}

describe('the choice of a shell on Windows', () => {
  it('gives Git Bash a guard that only bash can parse', async () => {
    const world = withGuard(EXAMPLE, GIT);
    assert.equal(await problemsIn(world), '');
    const { decision, reason } = await cliJson(world, ['fire'], bash());
    assert.equal(decision, 'block');
    assert.match(reason, /No force pushes/);
  });

  it('gives Git Bash a guard that is a shell script', async () => {
    const world = windowsWorld(GIT);
    world.write('guard.sh', 'exit 2\n');
    world.write('.hookline/hooks.json', hooksFile('PreToolUse', './guard.sh'));
    const trusted = ['fire', '--trust', await fingerprintIn(world)];
    assert.equal((await cliJson(world, trusted, bash())).decision, 'block');
  });

  it('reports a guard for bash where there is no Git Bash, and asks about the step', async () => {
    const world = withGuard(EXAMPLE);
    assert.match(await problemsIn(world), /PowerShell, which cannot read ">&2".*Git for Windows/);
    assert.equal((await cliJson(world, ['fire'], bash())).decision, 'ask');
  });

  it('leaves to PowerShell a guard that it can parse, or that asks for it', async () => {
    assert.match(
      (await cliJson(withGuard('exit 2', GIT), ['fire'], bash())).reason,
      /PowerShell was not found/,
    );
    const world = withGuard({ command: 'a && b', shell: 'powershell' }, GIT);
    assert.match(await problemsIn(world), /"&&" or "\|\|" before version 7/);
  });

  it("watches the script that PowerShell would start for Claude Code's file", async () => {
    const world = windowsWorld();
    world.project(hooksFile('PreToolUse', '.\\hooks\\guard.ps1'));
    const fingerprintWith = (code) => {
      world.write('hooks/guard.ps1', code);
      return fingerprintIn(world);
    };
    assert.notEqual(await fingerprintWith('exit 2'), await fingerprintWith('exit 0'));
  });
});
