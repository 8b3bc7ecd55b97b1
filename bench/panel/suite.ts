import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hash } from '../../src/base/hash';
import { toStoredRun } from '../../src/history/entries';
import { Journal } from '../../src/history/journal';
import { findPlaces } from '../../src/hooks/places';
import { button, openPanel } from '../../test/editor/support/panel';
import { REAL_AGENTS as AGENTS } from '../../test/support/agents';
import { cliJson } from '../../test/support/cli';
import { cleanEnv } from '../../test/support/scratch';
import { time } from '../features/timing';
import { type Editor, startEditor } from '../../test/editor/support/editor';
import { LOOK, project, trustFolder } from '../../test/editor/support/projects';
import type { EditorWindow } from '../../test/editor/support/window';
import { type Measure, repeat } from '../stats';

/** Defined in the page by probe.js. */
declare const probe;

const SIZES = [
  { hooks: 50, contentMs: 300 },
  { hooks: 1000, contentMs: 1000 },
];
/** Lets late messages and drawing finish, so that they count towards the sample that caused them. */
const SETTLE_MS = 300;

/** The Hooks Settings panel, from the installed .vsix in a real editor. */
export async function panel(): Promise<Measure[]> {
  const editor = await startEditor();
  try {
    const measures = await repeat(SIZES.length, (index) => measureSize(editor, SIZES[index]));
    return [...measures.flat(), ...(await fullJournal(editor)), bundleSize(editor)];
  } finally {
    await editor.stop();
  }
}

async function measureSize(editor: Editor, { hooks, contentMs }): Promise<Measure[]> {
  const window = await editor.open(projectWith(hooks).dir);
  await window.page.addInitScript({ path: path.join(__dirname, 'probe.js') });
  await trustFolder(window);
  const opens = await repeat(5, () => reopen(window));
  const flips = await repeat(20, () => flipSwitch(window));
  const runs = await repeat(3, (index) => addRun(window, index + 1));
  await editor.reset();

  const measure = (name: string, unit: string, samples: number[], target?: number): Measure => ({
    name: `${hooks} hooks: ${name}`,
    unit,
    samples,
    target,
  });
  const each = (samples, key: string) => samples.map((sample) => sample[key]);
  return [
    measure('script start to content painted', 'ms', opens, contentMs),
    measure('click to switch painted', 'ms', each(flips, 'moved'), 50),
    measure('click to confirmed state painted', 'ms', each(flips, 'confirmed')),
    // The same at every size, and far below what the smallest list would take.
    measure('sent for a chat turn with one run', 'bytes', each(runs, 'bytes'), 4000),
    measure('DOM touched by that turn', 'nodes', each(runs, 'nodes'), 50),
  ];
}

/** A week of fifty hooks in four agents, with more runs than the journal keeps. */
async function fullJournal(editor: Editor): Promise<Measure[]> {
  const folder = projectWith(50).dir;
  const journal = new Journal(findPlaces({}, editor.home));
  for (let call = 0; call < 2000; call++) {
    const runs = Array.from({ length: 50 }, (_, hook) =>
      toStoredRun({
        ...{
          hookId: hash(`${hook}`),
          command: `.claude/hooks/check-${hook}.sh`,
          event: 'PreToolUse',
          tool: 'Bash',
        },
        ...{
          agent: AGENTS[call % 4].name,
          session: hash(`${call >> 5}`),
          folder,
          ms: 3 + ((call * hook) % 90),
        },
        at: Date.now() - (2000 - call) * 250_000,
        ...((call + hook) % 37
          ? { result: 'ran', exitCode: 0 }
          : { result: 'blocked', exitCode: 2, detail: 'Not here' }),
      }),
    );
    journal.add(folder, { runs, traces: [] });
  }
  const kept = [...journal.runs([folder])].flat().length;
  const size = `a full journal of ${kept.toLocaleString('en-US')} runs`;
  const stats = await time(`hookline stats, ${size}`, {
    work: () => cliJson({ folder, env: cleanEnv(editor.home) }, ['stats']),
    done: ({ hooks }) => hooks.reduce((sum, { runs }) => sum + runs, 0) === kept,
  });

  const window = await editor.open(folder);
  await window.page.addInitScript({ path: path.join(__dirname, 'probe.js') });
  const opens = await repeat(5, async () => {
    // A page that has had the figures once shows those at once.
    await window.command('View: Close All Editors');
    const { root } = await openPanel(window);
    await sleep(1000);
    return button(root, 'Activity').evaluate((tab) => probe.clickToShow(tab, '.figures'));
  });
  await editor.reset();
  return [
    { name: `Click to Activity painted, ${size}`, unit: 'ms', samples: opens, target: 300 },
    { ...stats, target: 500 },
  ];
}

/** Only the first hook matches the tool that `addRun` calls. */
function projectWith(hooks: number) {
  const PreToolUse = Array.from({ length: hooks }, (_, index) => ({
    matcher: index === 0 ? 'Glob' : 'Edit|Write',
    hooks: [{ type: 'command', command: `! grep -q '"file_path":"[^"]*generated/part-${index}/' || exit 2` }],
  }));
  return project({ '.claude/settings.json': { hooks: { PreToolUse } } });
}

async function reopen(window: EditorWindow): Promise<number> {
  await window.command('View: Close All Editors');
  await window.page.locator('iframe.webview').waitFor({ state: 'detached' });
  await window.command('Hookline: Open Hooks Settings');
  return window
    .webview()
    .locator('.settings')
    .evaluate(() => probe.startToContent());
}

async function flipSwitch(window: EditorWindow) {
  const control = window.webview().locator('.hook [role=switch]').first();
  await window.page.waitForTimeout(SETTLE_MS);
  await control.evaluate((element) => probe.watchSwitch(element));
  await control.click();
  return control.evaluate(() => probe.result());
}

async function addRun(window: EditorWindow, total: number) {
  const row = window.webview().locator('.hook').first();
  await row.evaluate(() => probe.watchTraffic());
  await window.chat(`run ${total}`, [LOOK]);
  await row.getByRole('button', { name: `Recent runs (${total})` }).waitFor();
  await window.page.waitForTimeout(SETTLE_MS);
  return row.evaluate(() => probe.result());
}

function bundleSize(editor: Editor): Measure {
  const extensions = path.join(editor.home, '..', 'extensions');
  const installed = readdirSync(extensions).find((name) => name.startsWith('hookline.hookline-'));
  const sizeOf = (file: string) => statSync(path.join(extensions, installed, 'dist', file)).size;
  const size = (sizeOf('webview.js') + sizeOf('webview.css')) / 1000;
  return { name: 'Bundle, js and css', unit: 'KB', samples: [size], target: 200 };
}
