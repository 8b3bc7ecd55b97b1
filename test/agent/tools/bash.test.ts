import assert from 'node:assert/strict';
import { bash } from '../../../src/agent/tools/bash';
import { LocalRunner } from '../../../src/process/localRunner';
import { toolBench } from '../../support/chat';
import { cleanEnv, scratchDir, write } from '../../support/scratch';

describe('the Bash tool', () => {
  let bench: ReturnType<typeof toolBench>;
  beforeEach(() => (bench = toolBench(new LocalRunner(cleanEnv(scratchDir('home'))))));
  afterEach(() => bench.runner.dispose());

  it('runs in the working directory and gives both streams', async () => {
    const { response, text } = await bench.run(bash, { command: 'pwd; cat; echo oops >&2' });
    assert.deepEqual(response, { stdout: bench.cwd, stderr: 'oops', interrupted: false });
    assert.equal(text, `${bench.cwd}\noops`);
  });

  it('fails with the exit code and the output', async () => {
    await assert.rejects(bench.run(bash, { command: 'echo so far; exit 3' }), {
      message: 'Exit code 3\nso far',
    });
  });

  it('sources the environment file once it exists', async () => {
    const input = { command: 'echo "${WHO:-nobody}"' };
    assert.equal((await bench.run(bash, input)).text, 'nobody');
    write(bench.home, 'env.sh', 'export WHO=me\nfalse');
    assert.equal((await bench.run(bash, input)).text, 'me');
  });

  it('ends a command at its timeout, and on cancel', async () => {
    await assert.rejects(bench.run(bash, { command: 'sleep 60', timeout: 100 }), /Timed out after 100 ms/);
    await assert.rejects(bench.run(bash, { command: 'sleep 60' }, AbortSignal.timeout(100)), /Interrupted/);
  });
});
