// Appends numbered runs to a journal, and prints each number once it is written.
import { writeSync } from 'node:fs';
import { Journal } from '../../src/history/journal';
import { findPlaces } from '../../src/hooks/places';

const [folder, agent, amount] = process.argv.slice(2);
const journal = new Journal(findPlaces(process.env, process.env.HOME));
for (let index = 0; index < Number(amount); index++) {
  const run = { id: `${agent} ${index}`, hookId: 'a', at: Date.now(), agent, result: 'blocked', ms: 1 };
  journal.add(folder, { runs: [{ ...run, detail: 'é'.repeat(300) }], traces: [] });
  writeSync(1, `${run.id}\n`);
}
