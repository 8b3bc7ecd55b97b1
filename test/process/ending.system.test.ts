import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { CLI } from '../support/cli';
import { bash, createWorld, hooksFile } from '../support/world';

const nextPid = (pid) => `echo ${pid} > /proc/sys/kernel/ns_last_pid`;

describe('a hook that is ended', () => {
  it('does not go on in another process group when its input ends', async () => {
    const world = createWorld();
    const command = `sleep 60 ${"| timeout 60 sh -c 'read -r line; : > after' ".repeat(20)}`;
    world.personal(hooksFile('PreToolUse', { command, timeout: 1 }));
    await world.fire();
    assert.equal(world.read('after'), undefined);
  });

  it('cleans up even if it has been stopped', async () => {
    const world = createWorld();
    world.personal(
      hooksFile('PreToolUse', { command: "trap 'echo >> clean' EXIT; kill -STOP $$", timeout: 1 }),
    );
    await world.fire();
    assert.equal(world.read('clean'), '\n');
  });

  it('does not go on to its next command when process ids have wrapped around', () => {
    const world = createWorld();
    const others = `${nextPid(2000)}; for _ in {1..100}; do sleep 60 & done`;
    const command = `${others}; ${nextPid(1000)} && : > before; sleep 60; : > after`;
    world.personal(hooksFile('PreToolUse', { command, timeout: 3 }));
    const fire = ['sh', '-c', `${nextPid(9000)} && "$@"`, 'sh', process.execPath, CLI, 'fire'];
    const { stdout } = spawnSync('unshare', ['--map-root-user', '--pid', '--fork', '--mount-proc', ...fire], {
      input: JSON.stringify(bash()),
      cwd: world.folder,
      env: world.env,
      encoding: 'utf8',
    });
    assert.match(stdout, /Timed out after 3 s\./);
    assert.deepEqual([world.read('before'), world.read('after')], ['', undefined]);
  });
});
