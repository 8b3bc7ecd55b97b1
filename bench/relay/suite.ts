import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { connectedWorld } from '../../test/support/connected';
import { ROOT } from '../../test/support/scratch';
import { hooksFile } from '../../test/support/world';
import { median, type Measure } from '../stats';

const ROUNDS = 100;

/** Times the command that Copilot runs, interleaved with a bare start of Node.js. */
export async function relay(): Promise<Measure[]> {
  const world = await connectedWorld();
  const guards = Array.from({ length: 5 }, (_, index) => ({ matcher: 'Write', command: `: ${index}` }));
  world.write(
    '.hookline/hooks.json',
    hooksFile(
      'PreToolUse',
      ...guards,
      { matcher: 'Read', command: 'true' },
      { matcher: 'Bash', if: 'Bash(git push *)', command: 'exit 2' },
    ),
  );
  await world.trust();

  const { hooks } = JSON.parse(readFileSync(world.connection.file, 'utf8'));
  const call = (hook_event_name, tool_name, tool_input) =>
    JSON.stringify({ hook_event_name, cwd: world.folder, tool_name, tool_input });
  const launched = (event) => ['bash', '--norc', '-c', hooks[event][0].bash];
  const ruledOut = call('PreToolUse', 'Bash', { command: 'ls' });
  const direct = [process.execPath, path.join(ROOT, 'dist/cli.js'), 'relay', 'copilot'];
  const cases: [name: string, command: string[], input: string][] = [
    ['Bare `node -e 0`', [process.execPath, '-e', '0'], ''],
    ['No hook on the event', launched('PostToolUse'), call('PostToolUse', 'Bash', { command: 'ls' })],
    ['No matching hook', launched('PreToolUse'), ruledOut],
    ['The same without the launcher', direct, ruledOut],
    ['One no-op hook', launched('PreToolUse'), call('PreToolUse', 'Read', { path: 'a' })],
  ];

  const measures: Measure[] = cases.map(([name]) => ({ name, unit: 'ms', samples: [] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, [name, [program, ...args], input]] of cases.entries()) {
      const start = performance.now();
      const { status, stdout } = spawnSync(program, args, {
        input,
        cwd: world.folder,
        env: world.env,
        encoding: 'utf8',
      });
      measures[index].samples.push(performance.now() - start);
      if (status !== 0 || !/^(\{\}\n)?$/.test(stdout))
        throw new Error(`${name} answered ${stdout} with exit code ${status}.`);
    }
  }
  for (const unmatched of measures.slice(1, 4)) unmatched.target = 1.3 * median(measures[0].samples);
  await world.dispose();
  return measures;
}
