import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { project } from '../../../test/editor/support/projects';
import { bash, hooksFile } from '../../../test/support/world';
import { median, type Measure, repeat } from '../../stats';
import { openWindow } from './window';

const COMMANDS = Array.from({ length: 40 }, (_, index) => `: ${index}`);

/** Forty hooks on one event, in turn with forty starts of bash. */
export async function forty(): Promise<Measure[]> {
  const window = await openWindow(
    project({ '.claude/settings.json': hooksFile('PreToolUse', ...COMMANDS) }).dir,
  );
  const rounds = await repeat(30, async () => {
    const hooks = await window.time(bash(), COMMANDS.length);
    await sleep(15);
    return { hooks, bare: bareStarts() };
  });
  await window.close();

  const bare = rounds.map((round) => round.bare);
  const samples = rounds.map((round) => round.hooks);
  return [
    { name: 'Forty bare starts of bash, from a shell', unit: 'ms', samples: bare },
    { name: 'Forty no-op hooks back to back', unit: 'ms', samples, target: 2 * median(bare) },
  ];
}

/** A shell starts and times them, so that no cost of Node.js flatters the comparison. */
function bareStarts(): number {
  const starts = COMMANDS.map((command) => `bash --noprofile --norc -c '${command}'`).join('; ');
  const script = `TIMEFORMAT=%R; { time { ${starts}; }; } 2>&1`;
  return 1000 * Number(execFileSync('bash', ['--norc', '-c', script], { encoding: 'utf8' }));
}
