import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { VSIX } from '../../scripts/lib/paths.mjs';
import { cleanEnv, scratchDir } from '../../test/support/scratch';
import type { Measure } from '../stats';
import { addedTime } from './addedTime';
import { hostCommand } from './hostCommand';

/** The cost of running hooks, beside the real Claude Code and Copilot CLI. */
export async function hooks(): Promise<Measure[]> {
  return [
    ...(await addedTime()),
    ...inHost('forty', 500),
    ...inHost('unmatched', 500),
    ...inHost('endurance', 100),
    { name: 'The .vsix', unit: 'KB', samples: [statSync(VSIX).size / 1000], target: 1500 },
  ];
}

function inHost(job: string, megabytes: number): Measure[] {
  const [program, ...args] = hostCommand(job, megabytes);
  return JSON.parse(execFileSync(program, args, { env: cleanEnv(scratchDir('home')), encoding: 'utf8' }));
}
