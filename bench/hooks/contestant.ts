import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { AGENTS_PATH, type RealAgent } from '../../test/support/agents';
import { cleanEnv, write } from '../../test/support/scratch';
import { startSteppedModel } from './steppedModel';

const EXIT_PATIENCE_MS = 5000;
const WARM_UP = 10;
/** The quiet before each call, in which the previous agent finishes whatever it had put off. */
const GAP_MS = 15;

export type Agent = Pick<RealAgent, 'name' | 'protocol' | 'launch' | 'read'>;
export type Contestant = Awaited<ReturnType<typeof startContestant>>;

/** One agent's process, waiting for the model. `hooks` of its hooks add a byte to `~/marks` at each call. */
export async function startContestant(agent: Agent, { home, folder }, hooks: number, flags: string[] = []) {
  const marks = write(home, 'marks', '');
  const model = await startSteppedModel(agent.protocol);
  const { command, env } = agent.launch(home, model.url);
  const [program, ...args] = [...command, ...flags];
  const child = spawn(program, args, {
    cwd: folder,
    env: cleanEnv(home, { PATH: AGENTS_PATH, ...env }),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let complaints = '';
  child.stderr.on('data', (chunk) => (complaints = (complaints + chunk).slice(-2000)));
  const exited = once(child, 'exit').catch((error) => (complaints += error));

  async function stop() {
    model.finish();
    const timer = setTimeout(() => child.kill('SIGKILL'), EXIT_PATIENCE_MS);
    await exited;
    clearTimeout(timer);
  }

  await model.nextRequest().catch(async () => {
    await stop();
    throw new Error(`${agent.name} never asked the model. ${complaints}`);
  });

  const times: number[] = [];
  return {
    times,
    stop,
    /** Has the agent read a small file: a new one each time, so that none can answer from a cache. */
    async call() {
      times.push(await model.time(agent.read(write(folder, `files/${times.length}.txt`, 'text\n'))));
      const ran = readFileSync(marks).length;
      if (ran !== hooks * times.length)
        throw new Error(`${agent.name} ran ${ran} hooks in ${times.length} calls with ${hooks} each.`);
    },
  };
}

/** All are alive at once, and one at a time makes a call. Gives each one's times, without the warm-up. */
export async function race(entrants: (() => Promise<Contestant>)[], rounds: number): Promise<number[][]> {
  const contestants: Contestant[] = [];
  try {
    for (const start of entrants) contestants.push(await start());
    for (let round = 0; round < WARM_UP + rounds; round++) {
      // Shuffled, so that nobody always follows the same neighbour.
      const order = contestants.map((one) => ({ one, key: Math.random() })).sort((a, b) => a.key - b.key);
      for (const { one } of order) {
        await sleep(GAP_MS);
        await one.call();
      }
    }
    return contestants.map(({ times }) => times.slice(WARM_UP));
  } finally {
    await Promise.all(contestants.map((one) => one.stop()));
  }
}

/** Each call's time, less that of the same call in a twin without hooks. */
export function added(times: number[], bare: number[]) {
  return times.map((time, round) => time - bare[round]);
}
