import { guardedProject, toolEvent } from '../guardedProject';
import { type Measure, repeat } from '../../stats';
import { openWindow } from './window';

const SIZES = [
  { hooks: 50, target: 0.3 },
  { hooks: 1000, target: 2 },
];
const EVENTS = 2000;

/** No two events are alike, so that no cache of answers can help. */
const CALLS = {
  Bash: (index: number) => ({ command: `cd part-${index} && npm test | tail -n ${index}` }),
  Edit: (index: number) => ({ file_path: `src/part-${index}.ts` }),
};

/** An event that every hook is held against, and that none matches. */
export async function unmatched(): Promise<Measure[]> {
  const measures: Measure[] = [];
  for (const { hooks, target } of SIZES) {
    const window = await openWindow(guardedProject(hooks).dir);
    for (const [tool, input] of Object.entries(CALLS)) {
      const samples = await repeat(EVENTS, (index) => window.time(toolEvent(tool, input(index)), 0));
      const tried = window.activity.traces[0].hooks.filter(([, why]) => why === 'matcher' || why === 'if');
      if (tried.length !== hooks) throw new Error(`Only ${tried.length} of ${hooks} hooks were tried.`);
      measures.push({
        name: `${tool} event that matches none of ${hooks} hooks`,
        unit: 'ms',
        samples,
        target,
      });
    }
    await window.close();
  }
  return measures;
}
