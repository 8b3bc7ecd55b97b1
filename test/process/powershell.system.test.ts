import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { statePath } from '../../src/hooks/places';
import { findProgram, searchPath } from '../../src/process/environment';
import { LocalRunner } from '../../src/process/localRunner';
import { connectedWorld } from '../support/connected';
import { cleanEnv, scratchDir, write } from '../support/scratch';
import { bash, createWorld, hooksFile } from '../support/world';

const CACHE = path.join(homedir(), '.cache/hookline/powershell');

describe('hooks in PowerShell', () => {
  let runner, cwd, shellEnv;
  before(() => {
    const dirs = [...searchPath(process.env), path.join(CACHE, 'bin')];
    assert.ok(
      findProgram('pwsh', dirs),
      `These tests need pwsh. Put it on PATH, or run: micromamba create -y -p ${CACHE} -c conda-forge powershell`,
    );
    const quiet = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
    shellEnv = { PATH: dirs.join(path.delimiter), ...quiet };
    runner = new LocalRunner(cleanEnv(scratchDir('home'), shellEnv));
    cwd = scratchDir(`a b$x'é`);
  });

  async function run(script, stdin = '') {
    const env = { CLAUDE_PROJECT_DIR: cwd, OTHER: 'other', 'NOT-A-NAME': 'x' };
    const result = await runner.run({
      launch: { shell: 'powershell', script },
      cwd,
      env,
      stdin,
      timeoutMs: 25_000,
    });
    assert.equal(result.end, 'exited', result.stderr);
    return { ...result, stdout: result.stdout.replaceAll('\r\n', '\n') };
  }

  const EXIT_CODES = {
    'node -e "process.exit(2)"': 2,
    'node -e "process.exit(2)" # a comment': 2,
    'node -e "process.exit(2)" | Out-String': 2,
    'node -e "process.exit(2)"; Write-Output recovered': 0,
    'exit 2': 2,
    return: 0,
    '$ErrorActionPreference = "Stop"; Get-Item missing; exit 0': 1,
    'throw "no"': 1,
    'Set-StrictMode -Version Latest; Get-Item missing': 1,
    'no-such-program': 1,
    'if (': 1,
    '': 0,
  };
  for (const [script, exitCode] of Object.entries(EXIT_CODES)) {
    it(`exits with ${exitCode} for ${JSON.stringify(script)}`, async () => {
      assert.equal((await run(script)).exitCode, exitCode);
    });
  }

  it('asks about a step whose guard does not parse', async () => {
    const world = createWorld({ env: shellEnv });
    world.personal(hooksFile('PreToolUse', { command: 'echo no >&2; exit 2', shell: 'powershell' }));
    const { decision, reason } = await world.fire(bash());
    assert.equal(decision, 'ask');
    assert.match(reason, /PowerShell cannot parse/);
  });

  it("keeps a script file's exit code", async () => {
    write(cwd, 'guard.ps1', 'exit 2');
    assert.equal((await run('& "$CLAUDE_PROJECT_DIR/guard.ps1"')).exitCode, 2);
  });

  it("offers the job's variables with and without env:", async () => {
    const { stdout } = await run(
      '$CLAUDE_PROJECT_DIR; $env:CLAUDE_PROJECT_DIR; "${OTHER}$env:HOOKLINE_SCRIPT"',
    );
    assert.equal(stdout, `${cwd}\n${cwd}\nother\n`);
  });

  const READERS = [
    '[Console]::In.ReadToEnd()',
    'node -e "process.stdin.pipe(process.stdout)"',
    '$input | ConvertFrom-Json | ConvertTo-Json -Compress',
    '$input = [Console]::In.ReadToEnd(); $input',
    '[Console]::In.ReadToEnd() | node -e "process.stdin.pipe(process.stdout)"',
  ];
  for (const script of READERS) {
    it(`passes UTF-8 through ${script}`, async () => {
      const event = '{"text":"é日本😀"}';
      assert.equal((await run(script, event)).stdout.trim(), event);
    });
  }

  it('prints objects before it exits', async () => {
    assert.match((await run(`[pscustomobject]@{ Name = 'shown' }`)).stdout, /shown/);
  });

  it('does not wrap a long answer', async () => {
    const { stdout } = await run(`@{ reason = 'word ' * 100 } | ConvertTo-Json -Compress`);
    assert.equal(JSON.parse(stdout).reason, 'word '.repeat(100));
  });

  it('writes errors as plain text', async () => {
    const { stderr } = await run('Write-Progress working; Write-Error "é refused"');
    assert.match(stderr, /é refused/);
    assert.doesNotMatch(stderr, /CLIXML/);
    assert.ok(!stderr.includes('\x1b'));
  });

  it("runs Copilot's relay, asks when it is broken, and passes after an uninstall", async () => {
    const { personal, connection, places, installation } = await connectedWorld();
    personal(hooksFile('PreToolUse', 'cat >&2; exit 2'));
    const [{ powershell }] = JSON.parse(readFileSync(connection.file, 'utf8')).hooks.PreToolUse;
    const answer = async () => {
      const launch = { program: 'pwsh', args: ['-NoProfile', '-NonInteractive', '-Command', powershell] };
      const stdin = JSON.stringify({ ...bash('echo é'), cwd });
      const { exitCode, stdout } = await runner.run({ launch, cwd, env: {}, stdin, timeoutMs: 25_000 });
      assert.equal(exitCode, 0);
      return stdout;
    };
    assert.match(await answer(), /"deny".*echo \\\\u00e9/);
    rmSync(statePath(places), { recursive: true });
    assert.match(await answer(), /"ask".*repairs it/);
    rmSync(installation.root, { recursive: true });
    assert.equal((await answer()).trim(), '{}');
  });
});
