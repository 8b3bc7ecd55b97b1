import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { CLI } from '../support/cli';
import { bash, createWorld, hooksFile } from '../support/world';

const nextPid = (pid) => `echo ${pid} > /proc/sys/kernel/ns_last_pid`;

describe('a hook that is ended', () => {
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
