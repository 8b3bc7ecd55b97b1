import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectedWorld } from '../../test/support/connected';
import { processesWithHome } from '../../test/support/processes';
import { eventually } from '../../test/support/scratch';
import { standInAgent } from '../../test/support/standInAgent';
import { bash, hooksFile } from '../../test/support/world';
import { repeat, type Measure } from '../stats';

/** What a no-op hook cost through the first release's relay, on the machine of the manual's figures. */
const FIRST_CALL_MS = 92;

/** The launcher and the resident without an agent's noise: the command of Claude Code's connection, under `sh`. */
export async function relay(): Promise<Measure[]> {
  const world = await connectedWorld('claude');
  const hooks = hooksFile('PreToolUse', { matcher: 'Grep', command: ':' });
  world.write('.hookline/hooks.json', {
    ...hooks,
    permissions: { deny: ['Read(.env)', 'Bash(git push --force *)'] },
  });
  await world.trust();
  const hooked = { ...bash(), tool_name: 'Grep', tool_input: { pattern: 'x' } };
  const timed = async (agent, event, gapMs = 25) => {
    await sleep(gapMs);
    const start = performance.now();
    assert.deepEqual(await agent.call(event), {});
    return performance.now() - start;
  };

  const first = await repeat(15, async () => {
    const agent = standInAgent(world);
    return timed(agent, hooked, 300).finally(agent.end);
  });

  const agent = standInAgent(world);
  const pid = await agent.resident();
  const megabytes = () =>
    Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
  const cases = {
    'An event that no hook listens for': { ...bash(), hook_event_name: 'PostToolUse' },
    'A command that rules check': bash('git status && npm test'),
    'A no-op hook': hooked,
    'A write of 10 KB': {
      ...bash(),
      tool_name: 'Write',
      tool_input: { file_path: 'a', content: 'x'.repeat(1e4) },
    },
    'A write of 1 MB': {
      ...bash(),
      tool_name: 'Write',
      tool_input: { file_path: 'a', content: 'x'.repeat(1e6) },
    },
  };
  const sizes = await repeat(10, async (thousand) => {
    await repeat(1000, (call) => timed(agent, call % 4 === 0 ? hooked : bash(`ls ${thousand}-${call}`), 0));
    return megabytes();
  });
  const rounds = await repeat(60, () => repeat(5, (index) => timed(agent, Object.values(cases)[index])));
  assert.deepEqual(agent.residents(), [pid]);
  await world.dispose();
  await agent.end();
  const endedAt = performance.now();
  await eventually(() => processesWithHome(world.home).length === 0);

  return [
    {
      name: 'The first call of a session, with a no-op hook',
      unit: 'ms',
      samples: first,
      target: FIRST_CALL_MS,
    },
    ...Object.keys(cases).map((name, index) => ({
      name,
      unit: 'ms',
      samples: rounds.map((round) => round[index]),
    })),
    {
      name: 'The resident at its largest, over 10,000 calls',
      unit: 'MB',
      samples: [Math.max(...sizes)],
      target: 70,
    },
    {
      name: 'Its growth from call 2,000 to 10,000',
      unit: 'MB',
      samples: [sizes.at(-1) - sizes[1]],
      target: 3,
    },
    {
      name: "From its agent's end to its own",
      unit: 'ms',
      samples: [performance.now() - endedAt],
      target: 5000,
    },
  ];
}
