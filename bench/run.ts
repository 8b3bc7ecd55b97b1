// Runs the suites that are named, or all of them. Exits with 1 if a target is missed.
import os from 'node:os';
import { code } from './code/suite';
import { features } from './features/suite';
import { editor } from './editor/suite';
import { hooks } from './hooks/suite';
import { panel } from './panel/suite';
import { inAgents } from './relay/inAgents';
import { relay } from './relay/suite';
import { rules } from './rules/suite';
import { type Measure, missed, table } from './stats';

const SUITES: Record<string, () => Promise<Measure[]>> = {
  hooks,
  editor,
  features,
  panel,
  agents: inAgents,
  relay,
  rules,
  code,
};

async function main(names: string[]) {
  const unknown = names.find((name) => !Object.hasOwn(SUITES, name));
  if (unknown) {
    console.error(`There is no suite "${unknown}". The suites are: ${Object.keys(SUITES).join(', ')}.`);
    process.exit(2);
  }
  const cores = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`;
  console.log(`${cores}, ${os.type()}, Node ${process.version}, load ${os.loadavg()[0].toFixed(1)}`);

  for (const name of names.length > 0 ? names : Object.keys(SUITES)) {
    console.log(`\n## ${name}\n`);
    const measures = await SUITES[name]();
    console.log(table(measures));
    if (measures.some(missed)) process.exitCode = 1;
  }
}

void main(process.argv.slice(2));
