import { claude as claudeCode, copilot as copilotCli } from '../../test/support/agents';
import { scratchDir } from '../../test/support/scratch';
import { median, type Measure } from '../stats';
import { hookline, installOwn, noOp } from './agents';
import { added as less, race, startContestant, type Agent } from './contestant';

const ROUNDS = 120;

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
  const entries = FIELD.flatMap(([agent, amounts]) => amounts.map((hooks) => ({ agent, hooks })));
  const all = await race(
    entries.map(({ agent, hooks }) => () => {
      const places = { home: scratchDir('home'), folder: scratchDir('project') };
      return startContestant(
        agent,
        places,
        hooks,
        installOwn(agent, places, [...Array(hooks).keys()].map(noOp)),
      );
    }),
    ROUNDS,
  );
  const timesOf = (agent: Agent, hooks: number) =>
    all[entries.findIndex((one) => one.agent === agent && one.hooks === hooks)];
  const added = (agent: Agent, hooks: number) => less(timesOf(agent, hooks), timesOf(agent, 0));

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
