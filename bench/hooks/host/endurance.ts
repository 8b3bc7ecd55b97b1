import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { getHeapCodeStatistics } from 'node:v8';
import { eventFor, guardedProject } from '../guardedProject';
import { descendantsOf, helpersOf, residentMegabytes } from '../processes';
import type { Measure } from '../../stats';
import { openWindow } from './window';

const HOOKS = 50;
/** Enough to fill the run log, whose size is capped. */
const WARM_UP = 1500;
const EVENTS = 10_000;
/** V8's own bookkeeping comes and goes. A leak of 25 bytes an event would exceed this. */
const HEAP_NOISE_KB = 250;

/** What is left over after many events, each of which runs a hook. */
export async function endurance(): Promise<Measure[]> {
  const window = await openWindow(guardedProject(HOOKS).dir);
  const usageAfter = async (events: number) => {
    for (let index = 0; index < events; index++) await window.time(eventFor(index % HOOKS), 1);
    await sleep(500);
    return usage();
  };
  const before = await usageAfter(WARM_UP);
  const after = await usageAfter(EVENTS);
  // A leak goes on growing, while tables that merely filled up do not.
  const later = await usageAfter(EVENTS);
  await window.close();

  const growth = (key: keyof typeof after, unit: string, target?: number): Measure => ({
    name: `After 10,000 events: growth in ${key}`,
    unit,
    samples: [after[key] - before[key]],
    target,
  });
  return [
    growth('heap', 'KB'),
    growth('heap without compiled code', 'KB', HEAP_NOISE_KB),
    {
      name: 'Over the next 10,000: growth in heap',
      unit: 'KB',
      samples: [later.heap - after.heap],
      target: HEAP_NOISE_KB,
    },
    growth('descriptors', '', 0),
    growth('processes', '', 0),
    { name: 'After 10,000 events: the idle helper', unit: 'MB', samples: [after.helper], target: 60 },
  ];
}

function usage() {
  globalThis.gc();
  const [helper] = helpersOf(process.pid);
  const { heapUsed } = process.memoryUsage();
  const { code_and_metadata_size, bytecode_and_metadata_size } = getHeapCodeStatistics();
  return {
    heap: heapUsed / 1000,
    'heap without compiled code': (heapUsed - code_and_metadata_size - bytecode_and_metadata_size) / 1000,
    descriptors: [process.pid, helper].flatMap((pid) => readdirSync(`/proc/${pid}/fd`)).length,
    processes: descendantsOf(process.pid).length,
    helper: residentMegabytes(helper),
  };
}
