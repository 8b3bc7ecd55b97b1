import { setTimeout as sleep } from 'node:timers/promises';
import { median, type Measure } from '../stats';
import { type Agent, claudeCode, copilotCli, hookline } from './agents';
import { type Contestant, startContestant } from './contestant';

const WARM_UP = 10;
const ROUNDS = 120;
/** The quiet before each call, in which the previous agent finishes whatever it had put off. */
const GAP_MS = 15;

const [small, usual, large] = [100, 500, 1500].map(hookline);
const FIELD: [Agent, hooks: number[]][] = [
  [usual, [0, 1, 5]],
  [claudeCode, [0, 1, 5]],
  [copilotCli, [0, 1, 5]],
  [small, [0, 1]],
  [large, [0, 1]],
];

/** What hooks add to a tool call: each call's time, less that of the same call in a twin without hooks. */
export async function addedTime(): Promise<Measure[]> {
  const contestants = await race();
  const timesOf = (agent: Agent, hooks: number) =>
    contestants.find((one) => one.agent === agent && one.hooks === hooks).times.slice(WARM_UP);
  const added = (agent: Agent, hooks: number) =>
    timesOf(agent, hooks).map((time, round) => time - timesOf(agent, 0)[round]);

  const times = FIELD.flatMap(([agent, amounts]) =>
    amounts.map((hooks) => ({
      name: `${agent.name}: ${hooks === 0 ? 'a tool call without hooks' : `added by ${hooks}`}`,
      unit: 'ms',
      samples: hooks === 0 ? timesOf(agent, 0) : added(agent, hooks),
    })),
  );
  const cost = (agent: Agent) => median(added(agent, 1));
  // A peer whose cost is lost in the noise cannot be beaten.
  const share = (name: string, part: number, whole: number, target: number): Measure => ({
    name,
    unit: '%',
    samples: [(100 * part) / Math.max(whole, 0)],
    target,
  });
  const costs = [small, usual, large].map(cost);
  return [
    ...times,
    share("One hook, as a share of Claude Code's", cost(usual), cost(claudeCode), 50),
    share(
      "The same, of the fastest peer's (a goal)",
      cost(usual),
      Math.min(cost(claudeCode), cost(copilotCli)),
      50,
    ),
    share(
      'One hook, spread over the host sizes',
      Math.max(...costs) - Math.min(...costs),
      Math.min(...costs),
      20,
    ),
  ];
}

/** All are alive at once, and one at a time makes a call. */
async function race(): Promise<Contestant[]> {
  const contestants: Contestant[] = [];
  try {
    for (const [agent, amounts] of FIELD)
      for (const hooks of amounts) contestants.push(await startContestant(agent, hooks));
    for (let round = 0; round < WARM_UP + ROUNDS; round++) {
      // Shuffled, so that nobody always follows the same neighbour.
      const order = contestants.map((one) => ({ one, key: Math.random() })).sort((a, b) => a.key - b.key);
      for (const { one } of order) {
        await sleep(GAP_MS);
        await one.call();
      }
    }
    return contestants;
  } finally {
    await Promise.all(contestants.map((one) => one.stop()));
  }
}
