import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { bash, createWorld } from '../../test/support/world';
import { type Measure, repeat } from '../stats';

/** Longer than a new file is read again in spite of an unchanged stamp. */
const SETTLE_MS = 100;
const WARM_UP = 500;
const SAMPLES = 1000;
const ROUNDS = 9;

const RULES = [
  (n: number) => `Bash(git push --force remote-${n} *)`,
  (n: number) => `Bash(deploy-${n} *)`,
  (n: number) => `Read(secrets-${n}/**)`,
  (n: number) => `Read(*.key${n})`,
  (n: number) => `Edit(/src/locked-${n}/**)`,
];

const COMMANDS = [
  (n: number) => `git add src/a${n}.ts && git commit -m "Fix ${n}"`,
  (n: number) => `npm test -- --grep case${n} 2>&1 | tail -n 20`,
  (n: number) => `grep -rn "name${n}" src | head -5`,
  (n: number) => `cat src/a.ts > out-${n}.txt`,
  (n: number) => `timeout 60 bash -c 'make target${n}'`,
];

let serial = 0;

/** No two lines are alike, so that no remembered answer helps. */
function lineOf(round: number, commands: number): string {
  return Array.from({ length: commands }, (_, index) =>
    COMMANDS[(round + index) % COMMANDS.length](serial++),
  ).join('; ');
}

/** Gives a function that times calls under this many rules. */
async function project(size: number) {
  const world = createWorld();
  const deny = Array.from({ length: size }, (_, index) => RULES[index % RULES.length](index));
  world.write('.hookline/hooks.json', { permissions: { deny } });
  world.write('src/a.ts', '');
  await sleep(SETTLE_MS);
  const session = world.unstarted();
  assert.equal((await session.fire(bash('cat secrets-2/a'))).decision, 'block');

  const time = (times: number, commands = 1) =>
    repeat(times, async (round) => {
      const event = bash(lineOf(round, commands));
      const start = performance.now();
      const { decision } = await session.fire(event);
      const took = performance.now() - start;
      assert.equal(decision, 'proceed');
      return took;
    });
  await time(WARM_UP);
  return { time, dispose: world.dispose };
}

/** Processor time, since on a busy machine a long call is interrupted more often than a short one. */
async function costPerCall(run: () => Promise<number[]>): Promise<number> {
  const before = process.cpuUsage();
  const { length } = await run();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / length;
}

async function growth(
  name: string,
  small: () => Promise<number[]>,
  large: () => Promise<number[]>,
): Promise<Measure> {
  const samples = await repeat(ROUNDS, async () => (await costPerCall(large)) / (await costPerCall(small)));
  return { name, unit: 'x', samples, target: 10 };
}

export async function rules(): Promise<Measure[]> {
  const [few, many] = [await project(50), await project(500)];
  const measures = [
    { name: '50 rules, an ordinary call', unit: 'ms', samples: await few.time(SAMPLES), target: 0.5 },
    await growth(
      'Ten times the rules',
      () => few.time(500),
      () => many.time(200),
    ),
    await growth(
      'Ten times the line',
      () => few.time(200, 5),
      () => few.time(20, 50),
    ),
  ];
  await Promise.all([few.dispose(), many.dispose()]);
  return measures;
}
