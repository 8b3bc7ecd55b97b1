import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { glob } from '../../src/agent/tools/glob';
import { grep } from '../../src/agent/tools/grep';
import { toolBench } from '../../test/support/chat';
import { write } from '../../test/support/scratch';
import { bash, createWorld } from '../../test/support/world';
import type { Measure } from '../stats';
import { longestStall, time } from './timing';

const FILES_PER_FOLDER = 20;
const FILES_PER_MATCH = 1000;
const DENIED = ['.env', 'secrets/**', '~/.ssh/**'];
const SOURCE = 'export function add(a: number, b: number) {\n  return a + b;\n}\n'.repeat(30);
const IGNORED = `node_modules/ dist/ /coverage *.log *.tmp .env .env.* !.env.example .DS_Store *.tsbuildinfo
  .cache/ build/ *.pyc __pycache__/ .idea/ *.swp **/generated/*.js /tmp out/ *.orig`;

/** Glob and Grep in a tree that grows from one size to the next. */
export async function searches(sizes: number[]): Promise<Measure[]> {
  const bench = toolBench();
  write(bench.cwd, '.gitignore', IGNORED.replace(/\s+/g, '\n'));
  const measures: Measure[] = [];
  let files = 0;
  for (const size of sizes) {
    for (; files < size; files++) addFile(bench.cwd, files);
    const search = (name: string, tool, pattern: string, expected: number, denied: string[] = []) =>
      time(`${name}, ${size.toLocaleString('en-US')} files`, {
        times: 3,
        before: () => (bench.context.rules = () => [ruleSetFor(denied, bench.cwd)]),
        work: () => bench.run(tool, { pattern }),
        done: ({ response }) => response.numFiles === expected,
      });
    const rare = size / FILES_PER_MATCH;
    measures.push(
      await search('Glob, few match', glob, '**/*.test.ts', rare),
      await search('Glob, all match', glob, '**/*.ts', 100),
      await search('Grep', grep, 'needle\\w+', rare),
      await search('Grep with three deny rules', grep, 'needle\\w+', rare, DENIED),
      ...(await guardedSearch(bench.cwd, `grep -r under three rules, ${size.toLocaleString('en-US')} files`)),
    );
  }
  return measures;
}

/** What rules make of a search by the shell, whose files they must look through. */
async function guardedSearch(folder: string, name: string): Promise<Measure[]> {
  const world = createWorld({ folder });
  world.personal({ permissions: { deny: DENIED.map((one) => `Read(${one})`) } });
  const session = world.unstarted();
  const timing = {
    work: () => session.fire(bash('grep -r needle .')),
    done: ({ decision }) => decision === 'proceed',
  };
  const measures = [await time(name, timing), await longestStall(name, timing)];
  await world.dispose();
  return measures;
}

function ruleSetFor(paths: string[], root: string) {
  const rules = paths.map((one, line) => ({
    kind: 'deny' as const,
    text: `Read(${one})`,
    file: 'hooks.json',
    line,
  }));
  return { rules, roots: [root], anchors: [root] };
}

function addFile(root: string, index: number) {
  const folder = path.join(
    root,
    `packages/p${Math.floor(index / 500)}/src/m${Math.floor(index / FILES_PER_FOLDER)}`,
  );
  if (index % FILES_PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
  if (index % FILES_PER_MATCH === 0) writeFileSync(`${folder}/f${index}.test.ts`, `${SOURCE}needleHere\n`);
  else writeFileSync(`${folder}/f${index}.ts`, SOURCE);
}
