import { claude, codex, REAL_AGENTS, type RealAgent } from '../../test/support/agents';
import { connectedWorld } from '../../test/support/connected';
import { scratchDir, write } from '../../test/support/scratch';
import { hooksFile } from '../../test/support/world';
import { installOwn, noOp } from '../hooks/agents';
import { added, race, startContestant } from '../hooks/contestant';
import { median, type Measure } from '../stats';

const ROUNDS = Number(process.env.ROUNDS) || 100;
const RULES = { permissions: { deny: ['Read(.env)', 'Read(**/*.pem)', 'Bash(git push --force *)'] } };

const GUARD = `const fs = require('fs');
fs.appendFileSync(process.env.HOME + '/marks', 'x');
if (/\\.env\\b/.test(JSON.stringify(JSON.parse(fs.readFileSync(0, 'utf8')).tool_input))) process.exit(2);`;
const NODE = 'node guard.js';
const FOUR = [
  NODE,
  `${NODE} again`,
  `python3 -c 'import json, sys; json.load(sys.stdin)'; ${noOp()}`,
  `jq -e .tool_name >/dev/null; ${noOp()}`,
];

/** What each way of guarding adds to a tool call inside each real agent, beside that agent's own hooks. */
export async function inAgents(): Promise<Measure[]> {
  const measures = [];
  for (const agent of REAL_AGENTS)
    if ((process.env.AGENT ?? agent.id) === agent.id) measures.push(...(await inAgent(agent)));
  return measures;
}

async function inAgent(agent: RealAgent): Promise<Measure[]> {
  const worlds = [];
  const own =
    (commands: string[], after: string[] = []) =>
    () => {
      const places = { home: scratchDir('home'), folder: scratchDir('project') };
      write(places.folder, 'guard.js', GUARD);
      return startContestant(
        agent,
        places,
        commands.length + after.length,
        installOwn(agent, places, commands, after),
      );
    };
  // Codex reads by a command, which hooks see as a Bash call and a Read.
  const matcher = agent === codex ? 'Bash' : 'Read';
  const relayed =
    (commands: string[], more = {}, settings = {}) =>
    async () => {
      const world = await connectedWorld(agent.id, { settings });
      worlds.push(world);
      world.write('guard.js', GUARD);
      world.write('.hookline/hooks.json', {
        ...hooksFile(
          'PreToolUse',
          { matcher: 'Write', command: 'exit 2' },
          ...commands.map((command) => ({ matcher, command })),
        ),
        ...more,
      });
      await world.trust();
      return startContestant(agent, world, commands.length);
    };
  const field = {
    bare: own([]),
    'its own no-op hook': own([noOp()]),
    // No relay can cost less, since it has to be called at both.
    'its own no-op hook, before and after the call': own([noOp()], [noOp()]),
    'its own Node.js guard': own([NODE]),
    'three rules, and a hook that does not match': relayed([], RULES),
    'a no-op hook through Hookline': relayed([noOp()]),
    'the Node.js guard through Hookline': relayed([NODE]),
    ...(agent === claude && {
      'four small hooks of its own': own(FOUR),
      'the four through Hookline, together': relayed(FOUR, {}, { runTogether: true }),
    }),
  };
  const [bare, ...times] = await race(Object.values(field), ROUNDS).finally(() =>
    Promise.all(worlds.map((world) => world.dispose())),
  );
  const samples = times.map((one) => added(one, bare));
  const [noOpCost, , guardCost, , , , fourCost] = samples.map(median);
  const targets = [
    undefined,
    undefined,
    undefined,
    guardCost / 5,
    3 * noOpCost,
    1.25 * guardCost,
    undefined,
    1.1 * fourCost,
  ];
  return [
    { name: `${agent.name}: a tool call without hooks`, unit: 'ms', samples: bare },
    ...Object.keys(field)
      .slice(1)
      .map((name, index) => ({
        name: `${agent.name}: ${name}`,
        unit: 'ms',
        samples: samples[index],
        target: targets[index],
      })),
  ];
}
