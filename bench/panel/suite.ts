import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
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
    return [...measures.flat(), bundleSize(editor)];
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
  await row.getByText(`Recent runs (${total})`).waitFor();
  await window.page.waitForTimeout(SETTLE_MS);
  return row.evaluate(() => probe.result());
}

function bundleSize(editor: Editor): Measure {
  const extensions = path.join(editor.home, '..', 'extensions');
  const installed = readdirSync(extensions).find((name) => name.startsWith('hookline.hookline-'));
  const sizeOf = (file: string) => statSync(path.join(extensions, installed, 'dist', file)).size;
  const size = (sizeOf('webview.js') + sizeOf('webview.css')) / 1000;
  return { name: 'Bundle, js and css', unit: 'KB', samples: [size], target: 150 };
}
