import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { patch } from '../support/agents';
import { CLI, startCli } from '../support/cli';
import { processesWithHome } from '../support/processes';
import { relay, toolCall } from '../support/relay';
import { eventually } from '../support/scratch';
import { bash, createWorld, hooksFile, isRunning, waitFor } from '../support/world';

describe("the relay's processes", () => {
  const forms = { field: { async: true }, 'first line': {} };
  for (const [name, fields] of Object.entries(forms)) {
    it(`are one for a 24-file patch with a hook that is async by its ${name}`, async () => {
      const world = createWorld();
      world.personal(
        hooksFile('PreToolUse', {
          ...fields,
          command: `echo '{"async":true}'; echo >> started; ${waitFor('go')}; echo >> ended`,
        }),
      );
      const files = Array.from({ length: 24 }, (_, index) => `*** Delete File: ${index}`);
      await relay(world, toolCall('Edit', patch(...files)));
      await eventually(() => world.read('started')?.length >= 16);
      const programs = processesWithHome(world.home).filter(({ command }) =>
        command.startsWith(process.execPath),
      );
      world.write('go', '');
      assert.equal(programs.length, 1);
      await eventually(() => world.read('ended')?.length === 24);
    });
  }

  it('end with a relay that is killed', async () => {
    const world = createWorld();
    world.personal(hooksFile('PreToolUse', `trap '' TERM; setsid sleep 600 & echo $$ $! > pids; wait`));
    const { child, done } = startCli(world, ['relay', 'claude'], bash());
    const pids = (await eventually(() => world.read('pids')?.match(/\d+/g))).map(Number);
    child.kill('SIGKILL');
    await done;
    await eventually(() => !pids.some(isRunning));
  });

  it('never pass a call or hang when files run short', async () => {
    const world = createWorld();
    world.personal(hooksFile('PreToolUse', 'exit 2'));
    for (let limit = 22; limit <= 44; limit++) {
      const line = `ulimit -n ${limit}; exec "${process.execPath}" "${CLI}" relay claude`;
      const child = spawn('sh', ['-c', line], {
        cwd: world.folder,
        env: world.env,
        timeout: 10_000,
        killSignal: 'SIGKILL',
      });
      child.stdin.on('error', () => undefined).end(JSON.stringify(bash()));
      const [stdout, [code, signal]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
      assert.notEqual(signal, 'SIGKILL', `hung at ${limit}`);
      // After any other ending the launcher answers.
      if (code === 0) assert.match(stdout, /"permissionDecision":"(deny|ask)"/, `at ${limit}`);
      else assert.equal(stdout, '', `at ${limit}`);
    }
  });
});
