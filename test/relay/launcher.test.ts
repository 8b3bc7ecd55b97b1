import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { statePath } from '../../src/hooks/places';
import { copilot } from '../../src/relay/agents/copilot/copilot';
import { Connection } from '../../src/relay/connection';
import { ROOT, scratchDir, write } from '../support/scratch';
import { createWorld, hooksFile } from '../support/world';

const OWN = '.hookline/hooks.json';

/** A connection, and a way to call its command in this shell. */
async function connected(shell = 'bash') {
  const world = createWorld({ home: scratchDir("a b$x'é") });
  const extensionDir = scratchDir('hookline-1.0.0');
  write(extensionDir, 'package.json', {});
  symlinkSync(path.join(ROOT, 'dist'), path.join(extensionDir, 'dist'));
  const runtime = write(scratchDir(), 'node', `#!/bin/sh\nexec '${process.execPath}' "$@"\n`);
  const installation = {
    places: world.places,
    runtime,
    root: extensionDir,
    programDir: path.join(ROOT, 'dist'),
  };
  const connection = new Connection(copilot, installation, {});
  await connection.connect();

  function call(event, tool_name?, tool_input: object = { command: 'ls', path: 'a' }) {
    const { hooks } = JSON.parse(readFileSync(connection.file, 'utf8'));
    const input = JSON.stringify({ hook_event_name: event, cwd: world.folder, tool_name, tool_input });
    const { status, stdout } = spawnSync(shell, ['-c', hooks[event][0].bash], {
      input,
      cwd: world.folder,
      env: world.env,
      encoding: 'utf8',
    });
    assert.equal(status, 0);
    return {
      answer: JSON.parse(stdout.trim().split('\n').at(-1) || '{}'),
    };
  }
  return { world, call, extensionDir, runtime, installation };
}

describe("the relay's launcher", () => {
  it('runs neither damaged compiled code, nor that of the program before an update', async () => {
    const { world, call } = await connected();
    world.write(OWN, { permissions: { deny: ['Bash(ls)'] } });
    const [cache, program] = ['cli.cache', 'cli.js'].map((name) => statePath(world.places, 'relay', name));
    // Without a resident, each call starts the program.
    writeFileSync(statePath(world.places, 'residents'), '');
    const reason = () => call('PreToolUse', 'Bash').answer.permissionDecisionReason;
    assert.match(reason(), /forbids this/);
    writeFileSync(cache, readFileSync(cache).fill(7, 5000));
    assert.match(reason(), /forbids this/);
    writeFileSync(program, readFileSync(program, 'utf8').replaceAll('forbids this', 'refuses this'));
    assert.match(reason(), /refuses this/);
  });

  for (const shell of ['bash', 'sh']) {
    it(`answers every event under ${shell}, with no hooks and with a guard`, async () => {
      const { world, call } = await connected(shell);
      for (const event of ['SessionStart', 'UserPromptSubmit', 'Stop'])
        assert.deepEqual(call(event).answer, {});
      assert.deepEqual(call('PreToolUse', 'Bash').answer, {});

      world.write(OWN, hooksFile('PreToolUse', { matcher: '^Wr', command: 'exit 2' }));
      await world.trust();
      assert.equal(
        call('PreToolUse', 'Write', { path: 'a', file_text: 'é'.repeat(500_000) }).answer.permissionDecision,
        'deny',
      );
    });

    for (const text of ['', 'if (', undefined]) {
      it(`asks under ${shell} when the launcher is ${JSON.stringify(text)}`, async () => {
        const { world, call } = await connected(shell);
        const launcher = statePath(world.places, 'relay', 'launcher.sh');
        if (text === undefined) rmSync(launcher);
        else writeFileSync(launcher, text);
        assert.equal(call('PreToolUse', 'Bash').answer.permissionDecision, 'ask');
      });
    }
  }

  const guard = JSON.stringify(hooksFile('PreToolUse', 'exit 2'));
  for (const [spelling, content] of [
    ['plainly', guard],
    ['in snake case', guard.replace('PreToolUse', 'pre_tool_use')],
    ['with an escape', guard.replace('PreToolUse', '\\u0050reToolUse')],
    ['in UTF-16', Buffer.from(`\uFEFF${guard}`, 'utf16le')],
  ]) {
    it(`runs a personal guard whose event is written ${spelling}`, async () => {
      const { world, call } = await connected();
      world.personal(content);
      assert.equal(call('PreToolUse', 'Bash').answer.permissionDecision, 'deny');
    });
  }

  it('works across an update, and asks when its own files are gone', async () => {
    const { world, call, extensionDir, runtime } = await connected();
    world.personal(guard);
    renameSync(extensionDir, extensionDir.replace('1.0.0', '1.1.0'));
    rmSync(runtime);
    assert.equal(call('PreToolUse', 'Bash').answer.permissionDecision, 'deny');
    rmSync(statePath(world.places), { recursive: true });
    assert.match(
      call('PreToolUse', 'Bash').answer.permissionDecisionReason,
      /Start VS Code, which repairs it/,
    );
  });

  it('works after an AppImage is unmounted, with no node on PATH, and follows its updates', async () => {
    const { world, call, installation } = await connected();
    world.personal(guard);
    world.env.PATH = scratchDir('bin');
    for (const name of ['bash', 'cat']) symlinkSync(`/bin/${name}`, path.join(world.env.PATH, name));
    for (const version of ['1', '22']) {
      const APPDIR = scratchDir('.mount_code');
      write(APPDIR, 'libffmpeg.so', `echo ${version} > version`);
      const program = `#!/bin/sh\n# ${version}\n. "\${0%/*}/libffmpeg.so"\nexec '${process.execPath}' "$@"\n`;
      const runtime = write(APPDIR, 'code', program);
      await new Connection(copilot, { ...installation, runtime }, { APPDIR }).repair();
      rmSync(APPDIR, { recursive: true });
      assert.equal(call('PreToolUse', 'Bash').answer.permissionDecision, 'deny');
      // A call may be answered by the process that an earlier one left.
      const launcher = statePath(world.places, 'relay', 'launcher.sh');
      spawnSync('/bin/sh', [launcher, '--version'], { cwd: world.folder, env: world.env });
      assert.equal(world.read('version'), `${version}\n`);
    }
  });
});
