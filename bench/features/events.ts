import { bash, createWorld, hooksFile } from '../../test/support/world';
import type { Measure } from '../stats';
import { time } from './timing';

const STEPS = 'git add "src/a b.ts" && git status | tail -1; ';
const LINES: [shape: string, step: string, characters: number][] = [
  ['a line', STEPS, 2000],
  ['a line', STEPS, 20_000],
  ['a pipeline', 'cat a | ', 20_000],
  ['a pipeline', 'cat a | ', 200_000],
];

/** Events that are large, in their payload or in the command line that a rule must read. */
export async function largeEvents(): Promise<Measure[]> {
  const world = createWorld();
  world.personal(
    hooksFile(
      'PreToolUse',
      { matcher: 'Write', command: 'wc -c > size' },
      { matcher: 'Bash', if: 'Bash(git push *)', command: 'echo ran > pushed' },
    ),
  );
  const session = world.unstarted();
  const measures: Measure[] = [];

  for (const megabytes of [1, 10]) {
    const content = 'const a = "text";\n'.repeat(megabytes * 60_000);
    const event = { ...bash(), tool_name: 'Write', tool_input: { file_path: 'a.ts', content } };
    measures.push(
      await time(`One hook, ${megabytes} MB event`, {
        before: () => world.write('size', ''),
        work: () => session.fire(event),
        done: () => Number(world.read('size')) > content.length,
      }),
    );
  }
  for (const [shape, step, characters] of LINES) {
    const line = `${step.repeat(characters / step.length)} cat;`;
    await session.fire(bash(`${line} git push origin`));
    const matched = world.read('pushed');
    world.write('pushed', '');
    measures.push(
      await time(`An \`if\` rule, ${shape} of ${characters.toLocaleString('en-US')} characters`, {
        times: 5,
        work: () => session.fire(bash(line)),
        done: () => matched && !world.read('pushed'),
      }),
    );
  }
  await world.dispose();
  return measures;
}
