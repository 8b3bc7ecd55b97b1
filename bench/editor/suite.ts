import { rmSync } from 'node:fs';
import path from 'node:path';
import { type Editor, startEditor } from '../../test/editor/support/editor';
import { project, trustFolder } from '../../test/editor/support/projects';
import type { EditorWindow } from '../../test/editor/support/window';
import { eventually } from '../../test/support/scratch';
import { hooksFile } from '../../test/support/world';
import { eventFor, guardedProject } from '../hooks/guardedProject';
import { helpersOf } from '../hooks/processes';
import { type Measure, percentile, repeat } from '../stats';

type Project = ReturnType<typeof project>;

const HOOKS = 50;
const ROUNDS = 3;
/** Longer than Hookline takes to look at the files again, and to save its run log. */
const SETTLE_MS = 1200;

/** The installed .vsix in a real extension host, measured by a second extension. */
export async function editor(): Promise<Measure[]> {
  const running = await startEditor({ extensions: [path.join(__dirname, 'probe')] });
  try {
    const helpers = await helpersWithoutHooks(running);
    const folder = guardedProject(HOOKS);
    const window = await running.open(folder.dir);
    await trustFolder(window);
    return [...(await underLoad(window, folder)), ...(await activation(window, folder)), helpers];
  } finally {
    await running.stop();
  }
}

async function helpersWithoutHooks(running: Editor): Promise<Measure> {
  const folder = project();
  const window = await running.open(folder.dir);
  const { pid } = await take(folder, 'started.json');
  await window.page.waitForTimeout(SETTLE_MS);
  const samples = [helpersOf(pid).length];

  folder.write('.claude/settings.json', hooksFile('PreToolUse', ':'));
  await window.statusBarItem('withheld').waitFor();
  await trustFolder(window);
  await eventually(() => helpersOf(pid).length === 1, 'a helper, now that there is a hook');
  await running.reset();
  return { name: 'Helper processes while there is no hook', unit: '', samples, target: 0 };
}

async function underLoad(window: EditorWindow, folder: Project): Promise<Measure[]> {
  async function probe(amount: number, { gapMs = 0, idleMs = 300 } = {}) {
    const events = Array.from({ length: amount }, (_, index) => eventFor(index % HOOKS));
    folder.write('plan.json', { events, gapMs, idleMs });
    await window.command('Probe: Run');
    return take(folder, 'result.json');
  }
  const stalls = (name: string, rounds, target?: number): Measure[] => [
    {
      name: `Longest stall, ${name}`,
      unit: 'ms',
      samples: rounds.map((round) => Math.max(...round.stalls)),
      target,
    },
    {
      name: `99th percentile of stalls, ${name}`,
      unit: 'ms',
      samples: rounds.map((round) => percentile(round.stalls, 99)),
    },
  ];

  await window.command('View: Close All Editors');
  const idle = await repeat(ROUNDS, () => probe(0, { idleMs: 2000 }));
  const closed = await repeat(ROUNDS, () => probe(1000));
  const { times } = await probe(200, { gapMs: 15 });
  await window.command('Hookline: Open Hooks Settings');
  await window.webview().locator('.hook').first().waitFor();
  const open = await repeat(ROUNDS, () => probe(1000));
  await window.command('View: Close All Editors');
  return [
    ...stalls('idle for 2 s', idle),
    ...stalls('1,000 events, panel closed', closed, 10),
    ...stalls('1,000 events, panel open', open, 10),
    { name: `An event that runs one of ${HOOKS} hooks`, unit: 'ms', samples: times },
  ];
}

async function activation(window: EditorWindow, folder: Project): Promise<Measure[]> {
  await take(folder, 'started.json');
  const starts = await repeat(5, async () => {
    await window.reload();
    const { firstLook } = await take(folder, 'started.json');
    await window.command('Developer: Show Running Extensions');
    const row = window.page.locator('.runtime-extensions-editor .monaco-list-row', {
      has: window.page.locator('.name', { hasText: /^Hookline$/ }),
    });
    const shown = await row.locator('.activation-time').innerText();
    await window.command('View: Close All Editors');
    return { firstLook, activation: Number(/(\d+)\s*ms/.exec(shown)[1]) };
  });
  return [
    {
      name: 'Activation, as VS Code reports it',
      unit: 'ms',
      samples: starts.map((start) => start.activation),
      target: 30,
    },
    {
      name: `The first look at ${HOOKS} hooks, after that`,
      unit: 'ms',
      samples: starts.map((start) => start.firstLook),
    },
  ];
}

/** Waits for a report of the probe, and removes it. */
async function take(folder: Project, file: string) {
  const report = JSON.parse(await eventually(() => folder.read(file), `the probe's ${file}`, 60_000));
  rmSync(path.join(folder.dir, file));
  if (report.error) throw new Error(report.error);
  return report;
}
