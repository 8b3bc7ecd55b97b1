import assert from 'node:assert/strict';
import { eventually, write } from '../support/scratch';
import { hooksFile } from '../support/world';
import { useEditor } from './support/editor';
import { accessibilityFaults, button, editorAt, openPanel } from './support/panel';
import { project } from './support/projects';

const NEWS = /are new or have changed/;

describe("agents' own hooks in the editor", () => {
  const editor = useEditor();

  it('are announced once, listed, filtered, checked and opened', async () => {
    const cursor = { version: 1, hooks: { afterFileEdit: [{ command: 'echo <b>edited</b>' }] } };
    write(editor.home, '.copilot/hooks/mine.json', { version: 1, hooks: { agentStop: [{ bash: 'date' }] } });
    const folder = project({
      '.cursor/hooks.json': cursor,
      '.codex/config.toml': '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "./gone.sh"\n',
      '.gemini/settings.json': '{"hooks": ',
    });
    const window = await editor.open(folder.dir);
    await window.clickInNotification(/run by Codex and Cursor are new/, 'Open Hooks Settings');
    const root = window.webview();
    const rows = root.locator('.native .hook');
    await rows.getByText('echo <b>edited</b>').waitFor();
    assert.match(
      await root.locator('.native').innerText(),
      /Run by Copilot[^]*Failed to load\s+Run by Gemini CLI/,
    );
    await root.locator('.problems').getByText('gone.sh does not exist').waitFor();
    assert.deepEqual(await accessibilityFaults(window), []);
    await window.screenshot('native');

    await root.getByLabel('Filter hooks').fill('codex');
    await root.getByText('1 of 4').waitFor();
    await button(rows, '.codex/config.toml:4').click();
    await editorAt(window, 'config.toml', 4);
    await window.page.locator('.squiggly-warning').waitFor();

    folder.write('.cursor/hooks.json', `\n\n${JSON.stringify(cursor)}`);
    await window.reload();
    await button((await openPanel(window)).root.locator('.native'), '.cursor/hooks.json:3').waitFor();
    assert.equal(await window.notifications(NEWS).count(), 0);

    write(editor.home, '.gemini/settings.json', hooksFile('AfterAgent', 'date'));
    await eventually(async () => (await window.notifications(/run by Gemini CLI are new/).count()) === 1);
  });
});
