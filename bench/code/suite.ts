import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { notRun } from '../../src/process/runner';
import { cliJson } from '../../test/support/cli';
import { bash, createWorld, hooksFile } from '../../test/support/world';
import { type Measure, median, repeat } from '../stats';

/** Longer than a new file is read again in spite of an unchanged stamp. */
const SETTLE_MS = 200;
const TARGETS = new Map([
  [500, 3],
  [5000, 30],
]);

const SOURCES = {
  js: (n: number) =>
    `const path = require('path');\nconst other = require('./f${n - 3}');\n${'exports.a = (b) => path.join(b, other.c);\n'.repeat(100)}`,
  py: (n: number) =>
    `import json, sys\nfrom f${n - 3} import a\n${'def b(c):\n    return json.dumps(a(c))\n'.repeat(100)}`,
  sh: (n: number) =>
    `. "$(dirname "$0")/f${n - 3}.sh"\n${'[ -n "$A" ] && echo "$A" | grep -q b\n'.repeat(40)}`,
};

/** A trusted hook with this many files in its directory, 50 to a folder. */
async function project(size: number) {
  const world = createWorld();
  world.project(hooksFile('PreToolUse', 'sh .claude/hooks/guard.sh'));
  world.write('.claude/hooks/guard.sh', ':');
  for (let index = 1; index < size; index++) {
    const [ending, source] = Object.entries(SOURCES)[index % 3];
    world.write(`.claude/hooks/lib${Math.floor(index / 50)}/f${index}.${ending}`, source(index));
  }
  await sleep(SETTLE_MS);
  await world.trust();
  await sleep(SETTLE_MS);
  assert.equal(world.review().scripts.length, size);
  // Starting the hook would drown the difference.
  world.runner.run = async () => ({ ...notRun(''), end: 'exited', exitCode: 0 });
  const session = world.unstarted();
  const time = (times: number, fire: () => Promise<{ runs: unknown[] }>) =>
    repeat(times, async () => {
      const start = performance.now();
      assert.equal((await fire()).runs.length, 1);
      return performance.now() - start;
    });
  return {
    inSession: (times: number) => time(times, () => session.fire(bash())),
    byCommandLine: (times: number) => time(times, () => cliJson(world, ['fire'], bash())),
    dispose: world.dispose,
  };
}

/** The longest gap between the ticks of a 1 ms timer. */
async function longestStall(work: () => Promise<unknown>): Promise<number> {
  let [last, longest] = [performance.now(), 0];
  const tick = () => ([longest, last] = [Math.max(longest, performance.now() - last), performance.now()]);
  const timer = setInterval(tick, 1);
  await work();
  clearInterval(timer);
  return tick()[0];
}

export async function code(): Promise<Measure[]> {
  const one = await project(1);
  const [session, commandLine] = [median(await one.inSession(500)), median(await one.byCommandLine(9))];
  await one.dispose();
  const measures: Measure[] = [];
  for (const [size, target] of TARGETS) {
    const many = await project(size);
    await many.inSession(20);
    measures.push(
      {
        name: `${size} files add to session.fire`,
        unit: 'ms',
        samples: (await many.inSession(200)).map((ms) => ms - session),
        target,
      },
      {
        name: `${size} files, longest stall in an event`,
        unit: 'ms',
        samples: await repeat(50, () => longestStall(() => many.inSession(1))),
        target: 5,
      },
      {
        name: `${size} files add to hookline fire`,
        unit: 'ms',
        samples: (await many.byCommandLine(9)).map((ms) => ms - commandLine),
      },
    );
    await many.dispose();
  }
  return measures;
}
