import assert from 'node:assert/strict';
import { chmodSync, lstatSync, mkdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { hooksFile } from '../support/world';
import { useEditor } from './support/editor';
import { button, CLAUDE_FILE, editorAt, openPanel, OWN_FILE, pressByKeyboard } from './support/panel';
import { project } from './support/projects';

const version = (name) => `${JSON.stringify(hooksFile('Stop', `echo ${name}.`))} \r\n`;

describe("the panel's files", () => {
  const editor = useEditor();

  it('views and restores versions through a link, and says why when it cannot', async () => {
    const folder = project({ 'real.json': version('é') });
    const [real, link] = ['real.json', OWN_FILE].map((name) => path.join(folder.dir, name));
    chmodSync(real, 0o640);
    mkdirSync(path.dirname(link));
    symlinkSync('../real.json', link);
    const window = await editor.open(folder.dir);
    const panel = await openPanel(window);
    const versions = panel.file(OWN_FILE).locator('.version');
    await pressByKeyboard(button(panel.file(OWN_FILE), 'History'));
    await versions.getByText('First version seen').waitFor();
    folder.write('real.json', version('second'));
    await versions.first().getByText('Edited outside the app').waitFor();
    assert.match(await versions.first().innerText(), /1 hook · \d+ B\s+Current/);

    await pressByKeyboard(button(versions.last(), 'View'));
    await window.page.locator('.editor.original .view-line', { hasText: /echo.é/ }).waitFor();
    await window.page.locator('.editor.modified .view-line', { hasText: /echo.second/ }).waitFor();
    await openPanel(window);
    await pressByKeyboard(button(versions.last(), 'Restore'));
    await window.notification('Restored the version from');
    assert.equal(folder.read('real.json'), version('é'));
    assert.deepEqual([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777], [true, 0o640]);
    await versions.first().getByText('Restored').waitFor();
    assert.equal(await versions.count(), 3);

    chmodSync(real, 0o440);
    await button(versions.nth(1), 'Restore').click();
    await window.notification('is read-only');
    chmodSync(real, 0o640);
    await window.command('Hookline: Show Hooks File History');
    await window.pick(link);
    await window.page.locator('.quick-input-list').getByText('Edited outside the app').click();
    await window.pick('Restore');
    await panel.hook('echo second').waitFor();

    for (let hooks = 2; hooks <= 8; hooks++) {
      folder.write('real.json', hooksFile('Stop', ...Array.from({ length: hooks }, (_, at) => `echo ${at}`)));
      await versions.first().getByText(`${hooks} hooks`).waitFor();
    }
    assert.deepEqual(
      [await versions.count(), await versions.getByText('First version seen').count()],
      [10, 0],
    );

    const saved = folder.read('real.json');
    await openPanel(window);
    await pressByKeyboard(button(panel.file(OWN_FILE), 'Open file'));
    await editorAt(window, 'hooks.json', 1);
    await window.page.keyboard.type(' ');
    await window.page.locator('.tab.active.dirty').waitFor();
    await openPanel(window);
    await button(versions.last(), 'Restore').click();
    await window.notification('has unsaved changes');
    assert.equal(folder.read('real.json'), saved);
  });

  it("starts empty, creates only its own file, and links to problems in another tool's", async () => {
    const folder = project();
    const window = await editor.open(folder.dir);
    const panel = await openPanel(window);
    const empty = panel.root.getByRole('region', { name: 'No hooks yet' });
    assert.equal(await panel.root.getByText('Not created yet').count(), 2);
    assert.equal(await panel.root.getByText(CLAUDE_FILE).count(), 0);
    await pressByKeyboard(button(empty, OWN_FILE));
    await editorAt(window, 'hooks.json', 1);
    assert.deepEqual(JSON.parse(folder.read(OWN_FILE)), { hooks: {} });

    // A link whose target does not exist yet must not be the way to create another tool's file.
    rmSync(path.join(folder.dir, OWN_FILE));
    symlinkSync(`../${CLAUDE_FILE}`, path.join(folder.dir, OWN_FILE));
    await window.command('Hookline: Open Hooks File');
    await window.pick(OWN_FILE);
    await window.notification("another tool's file");
    assert.equal(folder.has('.claude'), false);
    await window.command('Notifications: Clear All Notifications');
    await window.command('Hookline: Show Hooks File History');
    await window.pick(folder.dir);
    await window.notification("another tool's file");
    rmSync(path.join(folder.dir, OWN_FILE));

    const broken = '{\n\n"hooks": nope}';
    folder.write(CLAUDE_FILE, broken);
    await openPanel(window);
    await pressByKeyboard(button(panel.root, 'Rescan'));
    const row = panel.root.locator('.file', { hasText: CLAUDE_FILE });
    assert.match(await row.innerText(), /Claude Code file\s+Failed to load/);
    assert.deepEqual([await empty.count(), await button(row, 'History').count()], [0, 0]);
    await panel.root.getByText('Last good scan').waitFor();
    await window.statusBarItem('Hooks: 1 problem').waitFor();
    await pressByKeyboard(button(panel.root.locator('.problem'), `${CLAUDE_FILE}:3`));
    await editorAt(window, 'settings.json', 3);
    assert.equal(folder.read(CLAUDE_FILE), broken);
  });
});
