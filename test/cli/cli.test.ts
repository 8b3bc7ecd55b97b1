import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { version } from '../../package.json';
import { CLI, cli, cliJson, startCli } from '../support/cli';
import { eventually, scratchDir, write } from '../support/scratch';
import { answering, bash, createWorld, hooksFile } from '../support/world';

const guard = (...handlers) => hooksFile('PreToolUse', ...handlers);
const REFUSE = 'echo no >&2; exit 2';

describe('command line', () => {
  let world: ReturnType<typeof createWorld>;
  beforeEach(() => void (world = createWorld({ folder: scratchDir("a b$x'é") })));

  const listed = async (...args) =>
    (await cliJson(world, ['list', ...args])).groups.find(({ kind }) => kind === 'folder');
  const fire = (...args) => cliJson(world, ['fire', ...args], bash());

  it('is a program that prints its version and help', async () => {
    assert.equal(execFileSync(CLI, ['--version'], { env: world.env, encoding: 'utf8' }), `${version}\n`);
    const { code, stdout } = await cli(world, ['fire', '--help']);
    assert.equal(code, 0);
    assert.match(stdout, /^Usage: hookline/);
  });

  for (const [args, input, message] of [
    [[], '', /No command/],
    [['frie'], '', /Unknown command "frie"/],
    [['list', '--nope'], '', /--nope/],
    [['list', '--folder', 'gone'], '', /"gone" does not exist/],
    [['fire', '--folder', ''], '', /"" does not exist/],
    [['fire', '--access', 'root'], '', /--access takes/],
    [['fire'], '', /no event on stdin/],
    [['fire'], '{', /not valid JSON/],
    [['fire'], '{"hook_event_name":"PreToolUse"}', /tool_name/],
  ] as [string[], string, RegExp][]) {
    it(`explains and exits with 1 for: ${args.join(' ')} ${input}`, async () => {
      const { code, stdout, stderr } = await cli(world, args, input);
      assert.deepEqual([code, stdout], [1, '']);
      assert.match(stderr, message);
    });
  }

  describe('list', () => {
    it('gives hooks unredacted, with args and if only where set', async () => {
      const command = 'API_TOKEN=abcdef123456 true';
      world.project(guard(command, { matcher: 'Bash', command: 'echo', args: ['a'], if: 'Bash(git *)' }));
      assert.deepEqual(await listed(), {
        kind: 'folder',
        path: world.folder,
        trust: 'untrusted',
        fingerprint: world.review().fingerprint,
        hooks: [
          { event: 'PreToolUse', matcher: '', command },
          { event: 'PreToolUse', matcher: 'Bash', command: 'echo', args: ['a'], if: 'Bash(git *)' },
        ],
      });
    });

    it("follows the editor's trust, also through a link to the folder", async () => {
      const link = path.join(scratchDir(), 'link');
      symlinkSync(world.folder, link);
      world.project(guard(REFUSE));
      await world.trust();
      const group = await listed('--folder', path.relative(world.folder, link));
      assert.deepEqual([group.trust, group.path], ['trusted', world.folder]);
      assert.equal((await cliJson(world, ['fire', '--folder', link], bash(), world.home)).code, 2);
      world.project(guard('true'));
      assert.equal((await listed()).trust, 'changed');
    });

    it('shows arguments, options, scripts and hidden characters', async () => {
      world.write('guard.sh', 'true');
      world.project(guard({ command: 'sh', args: ['guard.sh', '\x1b[2K'], timeout: 5 }));
      const { stdout } = await cli(world, ['list']);
      for (const part of ["sh guard.sh '⟨U+001B⟩[2K'", 'timeout: 5 s', 'script: guard.sh', 'Not trusted'])
        assert.ok(stdout.includes(part), `${part} in ${stdout}`);
    });

    it('calls a hook idle while no connected agent has its event', async () => {
      world.personal(hooksFile('PreCompact', 'true'));
      assert.match((await cli(world, ['list'])).stdout, /PreCompact · every time · true\n +state: idle/);
    });

    it('reports a damaged ledger and a broken file', async () => {
      const files = [write('/', world.ledger.file, '{'), world.project('{')];
      const { code, problems } = await cliJson(world, ['list']);
      assert.deepEqual([code, problems.map(({ file }) => file)], [0, files]);
      assert.deepEqual(Object.keys(problems[1]), ['severity', 'file', 'line', 'message']);
    });

    it('delivers an output that is larger than a pipe', async () => {
      world.project(guard(...Array(900).fill(`echo ${'x'.repeat(1000)}`)));
      assert.equal((await listed()).hooks.length, 900);
    });
  });

  describe('check', () => {
    it("takes the folder's files and the personal one, and runs nothing", async () => {
      const paths = [world.personal(guard('touch ran')), world.project(guard('touch ran'))];
      const { code, files } = await cliJson(world, ['check']);
      assert.deepEqual(
        files,
        paths.map((file) => ({ path: file, hookCount: 1, problems: [] })),
      );
      assert.deepEqual([code, world.read('ran')], [0, undefined]);
    });

    it('fails on a broken or missing file', async () => {
      const broken = world.write('broken.json', '{\n"hooks": ]');
      const { code, stdout } = await cli(world, ['check', 'broken.json']);
      assert.equal(code, 1);
      assert.ok(stdout.startsWith(`${broken}:2: error: The file is not valid JSON`), stdout);
      const missing = await cliJson(world, ['check', 'gone.json']);
      assert.equal(missing.code, 1);
      assert.deepEqual(missing.files[0].problems, [
        { severity: 'error', line: 1, message: 'The file cannot be read: it does not exist.' },
      ]);
    });

    it("warns of a comment only in Claude Code's format, and passes", async () => {
      const text = `// note\n${JSON.stringify(guard('true'))}`;
      const named = [world.personal(text), world.write('.hookline/hooks.json', text), world.project(text)];
      const { code, files } = await cliJson(world, ['check', ...named]);
      const severities = files.map(({ problems }) => problems.map(({ severity }) => severity));
      assert.deepEqual([code, severities], [0, [[], [], ['warning']]]);
    });
  });

  describe('fire', () => {
    for (const [decision, code, command] of [
      ['proceed', 0, 'true'],
      ['allow', 0, answering({ permissionDecision: 'allow' })],
      ['block', 2, REFUSE],
      ['halt', 2, `echo '{"continue":false}'`],
      ['ask', 3, answering({ permissionDecision: 'ask' })],
    ]) {
      it(`exits with ${code} for ${decision}`, async () => {
        world.personal(guard(command));
        const result = await fire();
        assert.deepEqual([result.code, result.decision, result.runs[0].command], [code, decision, command]);
      });
    }

    it('takes a byte-order mark, keeps the session id and fires nothing else', async () => {
      const events = ['SessionStart', 'PreToolUse', 'SessionEnd'];
      world.personal({ hooks: Object.assign({}, ...events.map((on) => hooksFile(on, 'cat >>seen').hooks)) });
      await cli(world, ['fire'], `\ufeff${JSON.stringify({ ...bash(), session_id: 'mine' })}`);
      const { session_id, cwd, hook_event_name } = JSON.parse(world.read('seen'));
      assert.deepEqual([session_id, cwd, hook_event_name], ['mine', world.folder, 'PreToolUse']);
    });

    it('trusts a fingerprint for one call, and warns of one that matches nothing', async () => {
      world.project(guard(REFUSE));
      const result = await fire('--trust', 'stale', '--trust', (await listed()).fingerprint);
      assert.deepEqual([result.code, result.warnings.length], [2, 1]);
      assert.match(result.warnings[0], /"stale"/);
      const { code, stdout } = await cli(world, ['fire'], bash());
      assert.equal(code, 0);
      assert.match(stdout, /^proceed\nwithheld \(untrusted\): echo no.*\nwarning: 1 hook/);
      assert.equal(existsSync(world.ledger.file), false);
    });

    it('names and runs untrusted hooks in Full access, and leaves the ledger alone', async () => {
      world.project(guard('true'));
      await world.trust();
      world.project(guard(REFUSE));
      const ledger = readFileSync(world.ledger.file);
      const { code, stderr } = await fire('--access', 'full');
      assert.equal(code, 2);
      assert.match(stderr, /^Full access.*\n.*echo no/);
      assert.deepEqual(readFileSync(world.ledger.file), ledger);
    });

    it('lets no hook write in read-only access', async () => {
      world.personal(guard('touch ran'));
      const { code } = await fire('--access', 'read-only');
      assert.deepEqual([code, world.read('ran')], [3, undefined]);
    });

    it("removes the session's files", async () => {
      world.personal(hooksFile('SessionStart', 'echo A=1 >"$CLAUDE_ENV_FILE"'));
      await cli(world, ['fire'], { hook_event_name: 'SessionStart' });
      assert.deepEqual(readdirSync(path.join(world.places.hooklineHome, 'state/sessions')), []);
    });

    it('keeps its verdict when nobody reads the output', async () => {
      world.personal(guard(REFUSE));
      const { child, done } = startCli(world, ['fire'], bash());
      child.stdout.destroy();
      assert.deepEqual(await done, { code: 2, stdout: '', stderr: '' });
    });

    for (const [signal, code] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 })) {
      it(`ends the running hook on ${signal} and starts no other`, async () => {
        world.personal(guard('echo $$ >pid; exec sleep 25', 'touch ran'));
        const { child, done } = startCli(world, ['fire'], bash());
        const pid = await eventually(() => Number(world.read('pid')));
        child.kill(signal as NodeJS.Signals);
        assert.deepEqual([(await done).code, world.read('ran')], [code, undefined]);
        assert.throws(() => process.kill(pid, 0), { code: 'ESRCH' });
      });
    }

    it('lets async hooks outlive the call, once each and only if trusted', async () => {
      const waiting = (name) => ({
        command: `until [ -e go ]; do sleep 0.05; done; cat >>${name}; echo >>${name}.done`,
        async: true,
        timeout: 20,
      });
      world.project(guard({ command: 'touch untrusted', async: true }));
      world.personal(guard(waiting('a'), 'cat >>sync', waiting('b')));
      const { code } = await cli(world, ['fire'], bash('x'.repeat(500_000)));
      assert.deepEqual([code, world.read('a')], [0, undefined]);
      world.write('go', '');
      await eventually(() => world.read('a.done') && world.read('b.done'));
      assert.ok(world.read('a') === world.read('sync') && world.read('b') === world.read('sync'));
      assert.equal(world.read('untrusted'), undefined);
    });

    it('hands a fingerprint on to async hooks', async () => {
      world.project(guard({ command: 'echo yes >ran', async: true }));
      await fire('--trust', world.review().fingerprint);
      assert.equal(await eventually(() => world.read('ran')), 'yes\n');
    });
  });
});
