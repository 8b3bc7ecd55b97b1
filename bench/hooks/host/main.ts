// Stands in for an extension host of a given size: runs one job, and prints its measures.
import { agent } from './agent';
import { endurance } from './endurance';
import { forty } from './forty';
import { unmatched } from './unmatched';

const [job, megabytes] = process.argv.slice(2);

// Filled, because only pages that were written to make a process costly to fork.
globalThis.ballast = Buffer.alloc(Math.max(0, Number(megabytes) * 1e6 - process.memoryUsage.rss()), 1);

void { agent, endurance, forty, unmatched }[job]().then((measures) => console.log(JSON.stringify(measures)));
