import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { Locator } from 'playwright-core';
import { eventually } from '../../support/scratch';
import type { EditorWindow } from './window';
import { TIMEOUT_MS } from './workbench';

export const OWN_FILE = '.hookline/hooks.json';
export const CLAUDE_FILE = '.claude/settings.json';

export async function openPanel(window: EditorWindow) {
  await window.command('Hookline: Open Hooks Settings');
  const root = window.webview();
  // The page takes the focus late, which would close a picker or swallow a key.
  await eventually(
    () => root.locator('.settings').evaluate(() => document.hasFocus()),
    'the panel to have focus',
    TIMEOUT_MS,
  );
  return {
    root,
    master: root.getByRole('switch', { name: 'Run hooks' }),
    hook: (text: string) => root.locator('.settings .hook', { hasText: text }),
    file: (name: string) => root.locator('.group:has(.trust) .file', { hasText: name }),
  };
}

export function button(scope, name: string | RegExp): Locator {
  return scope.getByRole('button', { name, exact: true });
}

/** Reaches a control with the Tab key alone, from wherever the focus is in the panel, and presses it. */
export async function pressByKeyboard(control: Locator, key = 'Enter') {
  const { keyboard } = control.page();
  const direction = () =>
    control.evaluate((target) => {
      const focused = document.activeElement;
      if (focused === target || focused.shadowRoot?.activeElement === target) return undefined;
      const place = (target.getRootNode() as ShadowRoot).host ?? target;
      return focused.compareDocumentPosition(place) & Node.DOCUMENT_POSITION_FOLLOWING ? 'Tab' : 'Shift+Tab';
    });
  for (let presses = 0, next; (next = await direction()); presses++) {
    assert.ok(presses < 60, `Tab never reaches ${control}`);
    await keyboard.press(next);
  }
  await keyboard.press(key);
}

/** What axe-core finds serious or critical in the panel as it stands. */
export async function accessibilityFaults(window: EditorWindow) {
  const frame = await (await window.webview().locator('body').elementHandle()).ownerFrame();
  await frame.evaluate(readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8'));
  // Preloading would fetch the style sheet, which the page's policy forbids.
  const { violations } = await frame.evaluate<import('axe-core').AxeResults>('axe.run({ preload: false })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, any }) => `${id}: ${html.slice(0, 90)} ${any[0]?.message}`),
    );
}

/** Collects violations of the panel's policy. The workbench has a policy of its own, with other directives. */
export function watchPolicy(window: EditorWindow) {
  const violations: string[] = [];
  window.page.on('console', (message) => {
    const text = message.text();
    if (/Content.Security.Policy/i.test(text) && /'nonce-[\da-f-]{36}'|'none'|img-src data:/.test(text))
      violations.push(text);
  });
  return violations;
}

export function pickerRow(window: EditorWindow, text: string | RegExp) {
  return window.page.locator('.quick-input-list .monaco-list-row:visible', { hasText: text });
}

/** Waits until the file is in the active editor with the cursor on that line. */
export async function editorAt(window: EditorWindow, name: string, line: number) {
  await window.page.locator('.tab.active', { hasText: name }).waitFor();
  await window.statusBarItem(`Ln ${line},`).waitFor();
}
