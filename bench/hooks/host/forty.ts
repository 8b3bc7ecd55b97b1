import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { project } from '../../../test/editor/support/projects';
import { CLI } from '../../../test/support/cli';
import { bash, createWorld, hooksFile } from '../../../test/support/world';
import { median, type Measure, repeat } from '../../stats';
import { openWindow } from './window';

const COMMANDS = Array.from({ length: 40 }, (_, index) => `: ${index}`);

/** Forty hooks on one event, in turn with forty starts of bash. */
export async function forty(): Promise<Measure[]> {
  const window = await openWindow(
    project({ '.claude/settings.json': hooksFile('PreToolUse', ...COMMANDS) }).dir,
  );
  const world = createWorld();
  world.personal(hooksFile('PreToolUse', ...COMMANDS.map((command) => ({ matcher: 'Bash', command }))));
  function fire(tool_name: string): number {
    const start = performance.now();
    const input = JSON.stringify({ ...bash(), tool_name });
    const printed = execFileSync(process.execPath, [CLI, 'fire', '--json'], {
      input,
      env: world.env,
      cwd: world.folder,
    });
    const took = performance.now() - start;
    assert.equal(JSON.parse(printed.toString()).runs.length, tool_name === 'Bash' ? COMMANDS.length : 0);
    return took;
  }
  const rounds = await repeat(30, async () => {
    const hooks = await window.time(bash(), COMMANDS.length);
    await sleep(15);
    return { hooks, bare: bareStarts(), fired: fire('Bash') - fire('Read') };
  });
  await window.close();

  const bare = rounds.map((round) => round.bare);
  const samples = rounds.map((round) => round.hooks);
  return [
    { name: 'Forty bare starts of bash, from a shell', unit: 'ms', samples: bare },
    { name: 'Forty no-op hooks back to back', unit: 'ms', samples, target: 2 * median(bare) },
    {
      name: 'What they add to `hookline fire`',
      unit: 'ms',
      samples: rounds.map((round) => round.fired),
      target: 2 * median(bare),
    },
  ];
}

/** A shell starts and times them, so that no cost of Node.js flatters the comparison. */
function bareStarts(): number {
  const starts = COMMANDS.map((command) => `bash --noprofile --norc -c '${command}'`).join('; ');
  const script = `TIMEFORMAT=%R; { time { ${starts}; }; } 2>&1`;
  return 1000 * Number(execFileSync('bash', ['--norc', '-c', script], { encoding: 'utf8' }));
}
