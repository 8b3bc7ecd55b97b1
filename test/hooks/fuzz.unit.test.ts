import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { program } from '../support/program';
import { cleanEnv, scratchDir, write } from '../support/scratch';

const MAX_HEAP_MB = 256;
/** Far beyond a run on a busy machine: only a stall reaches it. */
const MAX_MS = 90_000;

// For a longer search, set HOOKLINE_FUZZ_RUNS and HOOKLINE_SEED.
describe('hostile input', () => {
  for (const target of ['json', 'yaml', 'plugins', 'answers', 'shell', 'matchers']) {
    it(`neither breaks, stalls nor exhausts the reader of ${target}`, () => {
      const { HOOKLINE_SEED, HOOKLINE_FUZZ_RUNS } = process.env;
      const folder = scratchDir();
      const lastInput = write(folder, 'input.json', '');
      const { status, signal, stderr } = spawnSync(
        process.execPath,
        [`--max-old-space-size=${MAX_HEAP_MB}`, program('fuzzTargets'), target, folder, lastInput],
        {
          env: cleanEnv(folder, { HOOKLINE_SEED, HOOKLINE_FUZZ_RUNS }),
          timeout: MAX_MS,
          maxBuffer: Infinity,
          encoding: 'utf8',
        },
      );
      const input = readFileSync(lastInput, 'utf8').replace(/(.{1,30}?)\1{20,}/g, '<many of $1>');
      assert.equal(status, 0, `${signal ?? 'Failed'} on ${input}\n${stderr.slice(-1500)}`);
    }).timeout(2 * MAX_MS);
  }
});
