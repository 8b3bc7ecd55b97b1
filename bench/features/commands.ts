import { cliJson } from '../../test/support/cli';
import { bash } from '../../test/support/world';
import type { Measure } from '../stats';
import type { Project } from './project';
import { time } from './timing';

/** Whole commands, from the start of Node.js to its end. */
export async function commands(project: Project): Promise<Measure[]> {
  const command = (name: string, done: (output) => boolean, input?: object) =>
    time(`\`hookline ${name}\`, ${project.label}`, {
      times: 3,
      work: () => cliJson(project, [name], input),
      done,
    });
  return [
    await command('list', ({ groups }) => groups.some(({ hooks }) => hooks.length === project.size)),
    await command('check', ({ files }) => files[0].hookCount === project.size),
    await command('fire', ({ code }) => code === 2, bash('deploy-5 now')),
  ];
}
