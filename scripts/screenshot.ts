// Plays the demo in a real editor and saves the picture of Hooks Settings that the docs show.
import { cpSync } from 'node:fs';
import path from 'node:path';
import { startEditor } from '../test/editor/support/editor';
import { trustFolder } from '../test/editor/support/projects';
import { DEMO_PROJECT, ROOT } from './lib/paths.mjs';

const PICTURE = path.join(ROOT, 'docs', 'panel.png');
const SETTINGS = {
  'window.commandCenter': false,
  'window.title': '${rootName}',
  'workbench.activityBar.location': 'hidden',
};

async function main() {
  const editor = await startEditor({ settings: SETTINGS });
  try {
    // Inside HOME, the panel shows it as ~/demo-project.
    const folder = path.join(editor.home, 'demo-project');
    cpSync(DEMO_PROJECT, folder, { recursive: true });
    const window = await editor.open(folder);
    await window.page.setViewportSize({ width: 1200, height: 1040 });
    await window.setTheme('dark');
    await window.command('View: Toggle Primary Side Bar Visibility');
    await trustFolder(window);

    await window.send('Add a French greeting', 'demo');
    await window.clickInChat('Allow edits in this chat');
    await window.turnEnded();

    const guard = window.webview().locator('.hook', { hasText: 'protect-env' });
    await guard.getByRole('button', { name: /^Recent runs/ }).click();
    await guard.getByText(/^Blocked: /).waitFor();
    await window.command('Notifications: Clear All Notifications');
    await window.statusBarItem('Scripted model').focus();
    await window.page.mouse.move(0, 0);
    await window.page.screenshot({ path: PICTURE });
    console.log(`Saved ${path.relative(ROOT, PICTURE)}`);
  } finally {
    await editor.stop();
  }
}

void main();
