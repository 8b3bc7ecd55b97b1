import assert from 'node:assert/strict';
import { eventually } from '../support/scratch';
import { hooksFile } from '../support/world';
import { useEditor } from './support/editor';
import { accessibilityFaults, button, CLAUDE_FILE, openPanel, OWN_FILE, watchPolicy } from './support/panel';
import { LOOK, project, trustFolder } from './support/projects';

const MARKUP = '<img src=x> [link](command:x) \u202egnp';
const SHOWN = '<img src=x> [link](command:x) ⟨U+202E⟩gnp';

describe('what the panel displays', () => {
  const editor = useEditor();

  it('shows markup as text, within its policy and accessibly in each theme', async () => {
    const blocking = `echo '${MARKUP}' >&2; exit 2`;
    const files = { [OWN_FILE]: hooksFile('PreToolUse', blocking, 'exit 1'), [CLAUDE_FILE]: { hooks: {} } };
    const folder = project(files, MARKUP);
    const window = await editor.open(folder.dir);
    const violations = watchPolicy(window);
    await trustFolder(window);
    await window.chat('one', [LOOK]);
    const panel = await openPanel(window);
    const hook = panel.hook('exit 2');
    await button(hook, 'Recent runs (1)').click();
    await button(panel.file(OWN_FILE), 'History').click();
    assert.equal(await hook.locator('.command').innerText(), `echo '${SHOWN}' >&2; exit 2`);
    assert.equal(await hook.locator('.run .ending').innerText(), `Blocked: ${SHOWN}`);
    await panel.root.getByRole('heading', { name: SHOWN }).waitFor();
    await button(panel.hook('exit 1'), 'Recent runs (1)').click();
    folder.write(OWN_FILE, hooksFile('PreToolUse', blocking, 'exit 1', { type: MARKUP }, `: '${MARKUP}'`));
    await panel.root.locator('.problem').first().waitFor();

    const faults = [];
    async function inspect(what) {
      assert.doesNotMatch(await panel.root.locator('body').textContent(), /\u202e/);
      assert.equal(await panel.root.locator('img, a').count(), 0);
      faults.push(...(await accessibilityFaults(window)).map((fault) => `${what}: ${fault}`));
    }
    for (const theme of ['dark', 'light', 'high-contrast'] as const) {
      await window.setTheme(theme);
      await panel.root.locator(`body.vscode-${theme}`).waitFor();
      await inspect(`${theme} overview`);
      await button(panel.root, 'Review and trust').press('Enter');
      await panel.root.locator('.diff-line.added', { hasText: SHOWN }).first().waitFor();
      await inspect(`${theme} review`);
      await window.page.keyboard.press('Escape');
      await panel.root.locator('.review').waitFor({ state: 'detached' });
    }
    assert.deepEqual({ faults, violations }, { faults: [], violations: [] });

    // Shows that the policy is in force, and that a violation would have been noticed.
    await panel.root.locator('body').evaluate((body) => body.setAttribute('style', 'color: red'));
    await eventually(() => violations.length > 0, 'an inline style to be refused');
  });
});
