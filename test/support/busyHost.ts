// Stands in for an extension host that is killed at work. It prints each step once that is stored.
import { writeSync } from 'node:fs';
import { storedWorld } from './storedWorld';

const [home, folder, name] = process.argv.slice(2);
const world = storedWorld(home, folder);

async function repeat(kind: string, step: (number: number) => Promise<unknown>) {
  for (let number = 0; ; number++) {
    await step(number);
    writeSync(1, `${kind} ${number}\n`);
  }
}

void repeat('decided', (number) => world.store.decide({ switches: { [`${name}-${number}`]: false } }));
void repeat('fired', () => world.fire());
void world.fire({ hook_event_name: 'Stop' });
void repeat('restored', async () => {
  const versions = await world.versions.list(world.own.path);
  await world.files.restore(world.own, versions[1]);
});
