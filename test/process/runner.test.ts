import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import path from 'node:path';
import { commandFor } from '../../src/process/command';
import { findProgram, searchPath } from '../../src/process/environment';
import { HelperRunner } from '../../src/process/helperRunner';
import { LocalRunner } from '../../src/process/localRunner';
import { WarmRunner } from '../../src/process/warmRunner';
import { cleanEnv, eventually, ROOT, scratchDir, write } from '../support/scratch';

const HELPER = path.join(ROOT, 'dist/helper.js');
const RUNNERS = {
  LocalRunner: (env) => new LocalRunner(env),
  HelperRunner: (env) => new HelperRunner(HELPER, env),
};
const KIB = 1024;

/** Each way of slipping out of a process tree, all deaf to TERM. Five pids end up in the file `pids`. */
const STUBBORN_TREE = `
  trap '' TERM
  sleep 60 & echo $! >> list
  (sleep 60 & echo $! >> list)
  (setsid sleep 60 & echo $! >> list)
  setsid env -i sleep 60 & echo $! >> list
  echo $$ >> list; mv list pids; wait`;

const ps = (...args) => spawnSync('ps', args, { encoding: 'utf8' }).stdout.trim();
const alive = (pid) => /^[^Z]/.test(ps('-o', 'stat=', '-p', String(pid)));
const childrenOf = (pid) => ps('-o', 'pid=', '--ppid', String(pid)).split(/\s+/).filter(Boolean).map(Number);

describe('running processes', () => {
  let cwd, env, runners;
  beforeEach(() => {
    cwd = scratchDir(`a b$x'é`);
    env = cleanEnv(scratchDir('home'));
    runners = [];
  });
  afterEach(() => Promise.all(runners.map((runner) => runner.dispose())));

  function disposedLater(runner) {
    runners.push(runner);
    return runner;
  }

  function job(script, rest = {}) {
    const launch = typeof script === 'string' ? { shell: 'bash', script } : script;
    return { launch, cwd, env: {}, stdin: '', timeoutMs: 20_000, ...rest };
  }

  async function stubbornPids() {
    const file = path.join(cwd, 'pids');
    await eventually(() => existsSync(file));
    const pids = readFileSync(file, 'utf8').trim().split('\n');
    assert.equal(pids.length, 5);
    return pids;
  }

  /** A PATH that holds only the named programs. */
  function pathWith(...names) {
    const dir = scratchDir('bin');
    for (const name of names) symlinkSync(findProgram(name, searchPath(env)), path.join(dir, name));
    return dir;
  }

  /** Another Node process that runs one script, and never disposes of its runner. */
  function startHost(kind, script) {
    const source = path.join(
      ROOT,
      'src/process',
      kind.replace(/^./, (first) => first.toLowerCase()),
    );
    const args = JSON.stringify(kind === 'HelperRunner' ? [HELPER, env] : [env]);
    const code = `new (require(${JSON.stringify(source)}).${kind})(...${args}).run(${JSON.stringify(job(script))})
      .then((result) => (process.exitCode = result.exitCode))`;
    return spawn(process.execPath, ['-r', 'tsx/cjs', '-e', code], { cwd: ROOT, env, stdio: 'ignore' });
  }

  for (const [kind, make] of Object.entries(RUNNERS)) {
    describe(kind, () => {
      let runner;
      beforeEach(() => (runner = disposedLater(make(env))));
      const run = (script, rest = {}, signal = undefined) => runner.run(job(script, rest), signal);

      it('passes input, folder and variables in, and output and exit code back', async () => {
        const { ms, ...result } = await run('cat; pwd; echo "$NAME" >&2; exit 2', {
          stdin: 'é😀\n',
          env: { NAME: '$(value)' },
        });
        const expected = {
          end: 'exited',
          exitCode: 2,
          stdout: `é😀\n${cwd}\n`,
          stderr: '$(value)\n',
          cut: false,
        };
        assert.deepEqual(result, expected);
        assert.ok(ms >= 0);
      });

      it('starts a program with no shell', async () => {
        const result = await run({ program: 'printf', args: ['%s|', '$HOME', 'a b', '*'] });
        assert.equal(result.stdout, '$HOME|a b|*|');
      });

      it('lets the standard streams be opened by name, again and again', async () => {
        const script = 'cat /dev/stdin; echo 1 >/dev/stderr; echo 2 >/dev/stderr; echo ! >/dev/stdout';
        const { stdout, stderr } = await run(script, { stdin: 'event' });
        assert.deepEqual([stdout, stderr], ['event!\n', '1\n2\n']);
      });

      it('delivers a large event, and does not mind if it goes unread', async () => {
        const stdin = 'x'.repeat(2_000_000);
        assert.equal((await run('true', { stdin })).exitCode, 0);
        assert.equal(Number((await run('wc -c', { stdin })).stdout), stdin.length);
      });

      it('uses bash, with no profile or rc file', async () => {
        for (const file of ['.bashrc', '.bash_profile', '.profile']) write(env.HOME, file, 'echo noise');
        const result = await run('a=(1 2); echo ${a[1]}', { env: { SSH_CLIENT: 'set' } });
        assert.equal(result.stdout, '2\n');
      });

      it('uses sh where there is no bash, and never a shell from the project', async () => {
        write(cwd, 'bash', '#!/bin/sh\necho planted');
        assert.equal((await run('echo $0', { env: { PATH: `.:${pathWith('sh')}` } })).stdout, 'sh\n');
      });

      it("keeps the host's private variables from the hook", async () => {
        const extra = {
          ELECTRON_RUN_AS_NODE: '1',
          NODE_CHANNEL_FD: '3',
          VSCODE_IPC_HOOK: 'x',
          NODE_OPTIONS: '-r no',
        };
        const { stdout } = await disposedLater(make({ ...env, ...extra })).run(job('env'));
        assert.doesNotMatch(stdout, /ELECTRON|NODE_CHANNEL|IPC_HOOK/);
        assert.match(stdout, /^NODE_OPTIONS=-r no$/m);
      });

      it('reports death by a signal as a shell does', async () => {
        assert.equal((await run('kill -KILL $$')).exitCode, 137);
      });

      it('keeps the output of simultaneous jobs apart', async () => {
        const inputs = Array.from({ length: 20 }, (_, index) => `job ${index}`);
        const results = await Promise.all(inputs.map((stdin) => run('cat', { stdin })));
        assert.deepEqual(
          results.map(({ stdout }) => stdout),
          inputs,
        );
      });

      it('leaks no descriptors', async () => {
        const count = async () => (await run('ls /proc/$PPID/fd')).stdout.split('\n').length;
        const before = await count();
        for (let round = 0; round < 40; round++) {
          await run('true');
          await run({ program: 'no-such-program', args: [] });
          await run({ program: 'true', args: ['\0'] });
        }
        assert.ok((await count()) < before + 20);
      });

      describe('output', () => {
        it('is readable despite bad bytes, colours and a character split across writes', async () => {
          const script = String.raw`printf '\xff \e[31mred\e[0m \xc3'; sleep 0.05; printf '\xa9'`;
          assert.equal((await run(script)).stdout, '\ufffd red é');
        });

        it('keeps JSON intact', async () => {
          const json = JSON.stringify({ reason: '\x1b[31m \x9b1m [0m' });
          assert.equal((await run('cat', { stdin: `\x1b[0m${json}` })).stdout, json);
        });

        it('is whole up to the limit', async () => {
          const stdin = 'abcdefg'.repeat(150_000).slice(0, 1024 * KIB);
          const { stdout, cut } = await run('cat', { stdin });
          assert.ok(stdout === stdin && !cut);
        });

        it('loses its middle, visibly, beyond the limit', async () => {
          const stdin = Array.from({ length: 400_000 }, (_, index) => index).join();
          const { stderr, cut } = await run('cat >&2', { stdin });
          const marker = `\n[... ${stdin.length - 1024 * KIB} bytes left out ...]\n`;
          assert.ok(cut && stderr === stdin.slice(0, 512 * KIB) + marker + stdin.slice(-512 * KIB));
        });

        it('is cut between characters', async () => {
          const { stdout, cut } = await run('cat', { stdin: '€'.repeat(500_000) });
          assert.ok(cut && !stdout.includes('\ufffd'));
        });

        it('takes no more memory as a flood goes on', async () => {
          const peak = 'grep VmHWM /proc/$PPID/status >&2';
          const { stderr } = await run(`${peak}; yes | head -c 500000000; ${peak}`);
          const [before, after] = stderr.match(/\d+/g).map(Number);
          assert.ok(after - before < 40 * KIB, stderr);
        });
      });

      describe('a background child', () => {
        const LATE_WRITER =
          '(until [ -e go ]; do sleep 0.02; done; seq 100000 && seq 9 >&2 && touch wrote) &';

        it('does not hold the job up, and lives on', async () => {
          const result = await run('sleep 60 & echo $! >&2; seq 50000');
          const pid = Number(result.stderr);
          assert.equal(result.end, 'exited');
          assert.ok(result.stdout.endsWith('\n50000\n'));
          await runner.dispose();
          assert.ok(alive(pid));
          process.kill(pid);
        });

        it("never writes into a later job's output", async () => {
          await run(LATE_WRITER);
          const { stdout, stderr } = await run(
            'touch go; until [ -e wrote ]; do sleep 0.02; done; echo mine',
          );
          assert.deepEqual([stdout, stderr], ['mine\n', '']);
        });

        it('does not keep the host alive, and can still write once the host is gone', async () => {
          const [exitCode] = await once(startHost(kind, `${LATE_WRITER} exit 7`), 'exit');
          write(cwd, 'go', '');
          assert.equal(exitCode, 7);
          await eventually(() => existsSync(path.join(cwd, 'wrote')));
        });
      });

      describe('ending early', () => {
        it('ends the whole tree at the timeout', async () => {
          const { end, exitCode } = await run(STUBBORN_TREE, { timeoutMs: 1000 });
          assert.deepEqual([end, exitCode], ['timed-out', null]);
          assert.deepEqual((await stubbornPids()).filter(alive), []);
        });

        it('stops a flood at the timeout', async () => {
          const { end, cut } = await run('yes', { timeoutMs: 700 });
          assert.deepEqual([end, cut], ['timed-out', true]);
        });

        it('asks before it forces, and keeps what was written', async () => {
          const canceller = new AbortController();
          const result = run(
            `trap 'echo tidied; exit' TERM; sleep 60 & : > ready; wait`,
            {},
            canceller.signal,
          );
          await eventually(() => existsSync(path.join(cwd, 'ready')));
          canceller.abort();
          const { end, stdout } = await result;
          assert.deepEqual([end, stdout], ['cancelled', 'tidied\n']);
        });

        it('ends the whole tree on dispose', async () => {
          const result = run(STUBBORN_TREE);
          const pids = await stubbornPids();
          await runner.dispose();
          assert.deepEqual(pids.filter(alive), []);
          assert.equal((await result).end, 'cancelled');
        });

        it("leaves another job's processes alone", async () => {
          const other = run('until [ -e go ]; do sleep 0.02; done');
          await run('sleep 60', { timeoutMs: 50 });
          write(cwd, 'go', '');
          assert.equal((await other).exitCode, 0);
        });

        it('starts nothing when already cancelled', async () => {
          assert.equal((await run('touch ran', {}, AbortSignal.abort())).end, 'cancelled');
          assert.deepEqual(readdirSync(cwd), []);
        });

        it('does not overflow on a huge timeout', async () => {
          assert.equal((await run('sleep 0.1', { timeoutMs: 3_000_000_000 })).end, 'exited');
        });
      });

      describe('could not run', () => {
        async function causeOf(...args) {
          const { end, exitCode, stderr } = await run(...args);
          assert.deepEqual([end, exitCode], ['could-not-run', null]);
          return stderr;
        }

        it('names a program that is missing, not executable, or without its interpreter', async () => {
          write(cwd, 'plain', 'true');
          write(cwd, 'orphan', '#!/no/such/interpreter');
          assert.match(await causeOf({ program: 'nope', args: [] }), /nope was not found/);
          assert.match(await causeOf({ program: './plain', args: [] }), /plain is not executable/);
          assert.match(await causeOf({ program: './orphan', args: [] }), /interpreter .* \.\/orphan/);
        });

        it('names a missing shell', async () => {
          const bare = { env: { PATH: pathWith() } };
          assert.match(await causeOf('true', bare), /bash/);
          assert.match(await causeOf({ shell: 'powershell', script: 'exit' }, bare), /pwsh/);
        });

        it('names a folder that was deleted between jobs', async () => {
          await run('true');
          rmSync(cwd, { recursive: true });
          assert.equal(await causeOf('true'), `The folder ${cwd} does not exist.`);
        });

        it('runs no part of a script with a NUL in it', async () => {
          assert.match(await causeOf('touch ran\0; true'), /NUL/);
          assert.deepEqual(readdirSync(cwd), []);
        });
      });
    });
  }

  describe('the helper', () => {
    let runner;
    beforeEach(() => (runner = disposedLater(new HelperRunner(HELPER, env))));
    const helperPid = async () => Number((await runner.run(job('echo $PPID'))).stdout);

    for (const signal of ['SIGKILL', 'SIGTERM']) {
      it(`is replaced after ${signal}, and its jobs are ended and reported`, async () => {
        const helper = await helperPid();
        const result = runner.run(job(STUBBORN_TREE));
        const pids = await stubbornPids();
        process.kill(helper, signal);
        const { end, stderr } = await result;
        assert.equal(end, 'could-not-run');
        assert.match(stderr, /helper process stopped/);
        assert.deepEqual(pids.filter(alive), []);
        assert.equal((await runner.run(job('echo again'))).stdout, 'again\n');
      });
    }

    it('ends every tree and exits when the host is killed', async () => {
      const host = startHost('HelperRunner', `echo $PPID > helper; ${STUBBORN_TREE}`);
      const pids = [...(await stubbornPids()), Number(readFileSync(path.join(cwd, 'helper'), 'utf8'))];
      assert.deepEqual(pids.filter(alive), pids);
      host.kill('SIGKILL');
      await eventually(() => !pids.some(alive));
    });

    it('is reported when its script is missing', async () => {
      const broken = disposedLater(new HelperRunner(path.join(cwd, 'missing.js'), env));
      const { end, stderr } = await broken.run(job('true'));
      assert.equal(end, 'could-not-run');
      assert.match(stderr, /helper process/);
    });

    it('can be started ahead of the first job', async () => {
      runner.prestart();
      assert.ok(childrenOf(process.pid).includes(await helperPid()));
    });

    it('gives the next job the shell that was waiting', async () => {
      const helper = await helperPid();
      const waiting = await eventually(() => childrenOf(helper)[0]);
      assert.equal(Number((await runner.run(job('echo $$'))).stdout), waiting);
    });

    it('does without a waiting shell that was killed', async () => {
      const helper = await helperPid();
      process.kill(await eventually(() => childrenOf(helper)[0]), 'SIGKILL');
      await eventually(() => childrenOf(helper).length === 0);
      assert.equal(await helperPid(), helper);
    });

    it('takes its waiting shell with it when killed', async () => {
      const helper = await helperPid();
      const waiting = await eventually(() => childrenOf(helper)[0]);
      process.kill(helper, 'SIGKILL');
      await eventually(() => !alive(waiting));
    });

    it('stays small', async () => {
      for (let round = 0; round < 200; round++) await runner.run(job('true'));
      await runner.run(job('yes', { timeoutMs: 300 }));
      const residentKib = Number(ps('-o', 'rss=', '-p', String(await helperPid())));
      assert.ok(residentKib < 60 * KIB, `${residentKib} KiB`);
    });

    it('keeps only a few shells waiting', async () => {
      const helper = await helperPid();
      for (let index = 0; index < 10; index++) await runner.run(job('true', { env: { INDEX: `${index}` } }));
      await eventually(() => childrenOf(helper).length === 4);
    });

    it('gives a hook streams that have no name on disk', async () => {
      const { stdout } = await runner.run(job('stat -L -c %h /proc/$$/fd/[012]'));
      assert.equal(stdout, '0\n0\n0\n');
    });
  });

  describe('a waiting shell', () => {
    let runner;
    beforeEach(() => (runner = disposedLater(new WarmRunner(env))));

    async function warmUp(rest) {
      await runner.run(job('', rest));
      runner.refillSoon(0);
      await sleep(1);
    }

    async function runWarm(script, rest = {}, meanwhile = () => {}) {
      await warmUp(rest);
      await meanwhile();
      return runner.run(job(script, rest));
    }
    const visible = ({ exitCode, stdout, stderr }) => ({ exitCode, stdout, stderr });

    const LIKE_PLAIN_BASH = [
      'echo "$?|$0|$#|$-|$SHLVL|$BASH_SUBSHELL"',
      'echo "$BASH_EXECUTION_STRING"',
      'echo $LINENO\n\necho $LINENO\n',
      'compgen -v | grep -v -e HOOKLINE_JOB -e PIPESTATUS; printf %q "$IFS"; trap; shopt; set -o',
      'ls /proc/$$/fd; true',
      'env | grep -v -e ^HOOKLINE_JOB= -e ^_= | sort',
      "  cat <<'END'\n\\n \\\n\t\x01\x7f é😀 $HOME\nEND\n  ",
      'set -e; false; echo unreachable',
      'trap "echo bye" EXIT; exit 3',
      '\nno-such-program',
      '# nothing',
      '',
    ];
    for (const script of LIKE_PLAIN_BASH) {
      it(`matches a fresh shell and plain bash on ${JSON.stringify(script)}`, async () => {
        const plain = visible(await runner.run(job({ program: 'bash', args: ['--norc', '-c', script] })));
        assert.deepEqual(visible(await runner.run(job(script))), plain);
        assert.deepEqual(visible(await runWarm(script)), plain);
      });
    }

    const EXIT_CODES = {
      'echo $_': 0,
      'echo first\nif then': 2,
      'kill -TERM $$': 143,
      'sh -c "kill \\$\\$"': 143,
    };
    for (const [script, exitCode] of Object.entries(EXIT_CODES)) {
      it(`matches a fresh shell on ${JSON.stringify(script)}`, async () => {
        const fresh = visible(await runner.run(job(script)));
        assert.equal(fresh.exitCode, exitCode);
        assert.deepEqual(visible(await runWarm(script)), fresh);
      });
    }

    it('does not count its wait in SECONDS', async () => {
      const wait = () => new Promise((resolve) => setTimeout(resolve, 2100));
      assert.match((await runWarm('echo $SECONDS', {}, wait)).stdout, /^[01]\n$/);
    });

    it('is not used for a folder that was deleted and made again', async () => {
      const { stdout } = await runWarm('pwd -P; ls', {}, () => {
        rmSync(cwd, { recursive: true });
        mkdirSync(cwd);
        write(cwd, 'new', '');
      });
      assert.equal(stdout, `${cwd}\nnew\n`);
    });

    it("is not started in a folder that has taken the place of the job's own", async () => {
      const cwd = path.join(scratchDir(), 'project');
      mkdirSync(cwd);
      await runner.run(job('touch own', { cwd }));
      renameSync(cwd, `${cwd}-aside`);
      mkdirSync(cwd);
      runner.refillSoon(0);
      await sleep(20);
      renameSync(cwd, `${cwd}-other`);
      renameSync(`${cwd}-aside`, cwd);
      assert.equal((await runner.run(job('ls', { cwd }))).stdout, 'own\n');
    });

    it('is not used for other variables', async () => {
      await warmUp({ env: { NAME: 'old' } });
      assert.equal((await runner.run(job('echo $NAME', { env: { NAME: 'new' } }))).stdout, 'new\n');
    });

    it('does not read BASH_ENV ahead of the job', async () => {
      const rest = { env: { BASH_ENV: write(env.HOME, 'setup', 'VALUE=old') } };
      const { stdout } = await runWarm('echo $VALUE', rest, async () => {
        await runner.run(job('sleep 0.1'));
        write(env.HOME, 'setup', 'VALUE=new');
      });
      assert.equal(stdout, 'new\n');
    });

    it('never runs half a script', async () => {
      const { program, args } = commandFor(job(''), env);
      const shell = spawn(program, args, { cwd, env, stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
      shell.stdio[3].end('touch ran\n');
      assert.deepEqual(await once(shell, 'exit'), [1, null]);
      assert.deepEqual(readdirSync(cwd), []);
    });
  });
});
