// Works on a disk that fails, and prints what came of it. A test starts it inside a mount namespace.
import { cpSync, readFileSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Journal } from '../../src/history/journal';
import { storedWorld, treeOf } from './storedWorld';

const [disk, original, freePages] = process.argv.slice(2);
const PAGE = statfsSync(disk).bsize;

async function main() {
  const filler = path.join(disk, 'filler');
  if (original) {
    cpSync(original, disk, { recursive: true });
    writeFileSync(filler, Buffer.alloc((statfsSync(disk).bavail - Number(freePages)) * PAGE));
  }
  const open = () => storedWorld(path.join(disk, 'home'), path.join(disk, 'project'));
  const world = open();
  const commandsRun = async () => (await world.fire()).runs.map(({ command }) => command);
  const attempt = async (work) => {
    try {
      await work();
      return 'done';
    } catch (error) {
      return error.code ?? error.message;
    }
  };

  const before = await commandsRun();
  const large = 'x'.repeat(3 * PAGE);
  const run = {
    id: 'a',
    hookId: 'a',
    at: Date.now(),
    agent: large,
    result: 'ran',
    exitCode: 0,
    ms: 1,
  } as const;
  const ends = {
    write: await attempt(() =>
      world.files.write(world.own, 'chat', (old) => Buffer.from(`${old}//${large}`)),
    ),
    decide: await attempt(() => world.store.decide({ switches: { [large]: false } })),
    post: await attempt(() => new Journal(world.places).add(world.folder, { runs: [run], traces: [] })),
    revoke: await attempt(() => world.approvals.revoke(world.group().key)),
  };
  const after = await commandsRun();
  await world.dispose();
  if (original) rmSync(filler);

  const next = open();
  const report = {
    ...{ before, after, ends, large },
    fault: next.store.current().fault,
    text: readFileSync(world.own.path, 'utf8'),
    runs: next.recordedRuns().map(({ id }) => id),
    kept: original && (await next.kept()),
    tree: treeOf(disk),
  };
  process.stdout.write(JSON.stringify(report));
}

void main();
