import assert from 'node:assert/strict';
import { answering, hooksFile, waitFor } from '../support/world';
import { useEditor } from './support/editor';
import { button, CLAUDE_FILE, editorAt, openPanel, pickerRow, pressByKeyboard } from './support/panel';
import { LOOK, project, trustFolder } from './support/projects';

const marks = (...names) => hooksFile('PreToolUse', ...names.map((name) => `echo ${name} >> fired`));

/** Causes one event, and gives the hooks that ran. */
async function fired(window, folder) {
  folder.write('fired', '');
  await window.chat('look', [LOOK]);
  return folder.read('fired').split('\n').filter(Boolean).sort();
}

describe('the panel', () => {
  const editor = useEditor();

  it('changes what runs with each control, by keyboard, and keeps that over a reload', async () => {
    const folder = project({ [CLAUDE_FILE]: marks('a', 'b') });
    const original = folder.read(CLAUDE_FILE);
    const window = await editor.open(folder.dir);
    await window.statusBarItem('Hooks: 2 withheld').click();
    await window.webview().locator('.settings').waitFor();
    const panel = await openPanel(window);
    await pressByKeyboard(button(panel.root, 'Review and trust'));
    await pressByKeyboard(button(panel.root, 'Trust'));
    await button(panel.root, '2 active').waitFor();
    await pressByKeyboard(panel.hook('echo a').getByRole('switch'), 'Space');
    await button(panel.root, '1 off').waitFor();
    assert.deepEqual(await fired(window, folder), ['b']);

    await openPanel(window);
    await pressByKeyboard(panel.master, 'Space');
    await window.statusBarItem('Hooks off').waitFor();
    await window.reload();
    assert.deepEqual(await fired(window, folder), []);
    await openPanel(window);
    assert.equal(await panel.master.isChecked(), false);
    await panel.master.click();
    await button(panel.root, '1 active').waitFor();
    assert.deepEqual(await fired(window, folder), ['b']);
    await button(panel.hook('echo b'), 'Recent runs (2)').waitFor();

    await panel.hook('echo a').getByRole('switch').click();
    await button(panel.root, '2 active').waitFor();
    assert.deepEqual(await fired(window, folder), ['a', 'b']);
    await openPanel(window);
    await pressByKeyboard(button(panel.root, 'Stop trusting'));
    await window.statusBarItem('Hooks: 2 withheld').waitFor();
    await window.reload();
    folder.write('fired', '');
    await window.send('look', [LOOK]);
    await window.clickInChat('Not now');
    await window.turnEnded();
    assert.equal(folder.read('fired'), '');
    assert.equal(folder.read(CLAUDE_FILE), original);
    assert.equal(folder.has('.claude/settings.local.json'), false);
  });

  it('shows runs live with their endings, keeps twenty, filters and clears', async () => {
    const counter = 'echo x >> count; echo "run $(grep -c x count)." >&2; exit 1';
    const endings = {
      Ran: { command: waitFor('go'), statusMessage: 'Checking $(alert) it' },
      'Added a reminder': { command: answering({ additionalContext: 'Mind' }, 'UserPromptSubmit') },
      'Failed with exit code 3': { command: 'exit 3' },
      'Timed out': { command: 'sleep 60', timeout: 0.2 },
    };
    const hooks = {
      ...hooksFile('UserPromptSubmit', ...Object.values(endings)).hooks,
      ...hooksFile('PreToolUse', counter).hooks,
      ...hooksFile('Stop', `echo '{"continue": false}'`).hooks,
    };
    const folder = project({ [CLAUDE_FILE]: { hooks } });
    const window = await editor.open(folder.dir);
    await trustFolder(window);
    const panel = await openPanel(window);
    const counted = panel.hook('echo x >> count');
    await pressByKeyboard(button(counted, 'Recent runs (0)'));
    await counted.getByText('No runs yet').waitFor();

    const calls = Array.from({ length: 20 }, (_, at) => ({ name: 'Glob', input: { pattern: `${at}*` } }));
    await window.send('twenty', [{ calls }]);
    await window.statusBarItem(/Checking \$.\(alert\) it/).waitFor();
    folder.write('go', '');
    await window.turnEnded();
    for (const [ending, { command }] of Object.entries(endings))
      await panel.hook(command).locator('.ending', { hasText: ending }).first().waitFor();
    await panel.hook('continue').getByText('Asked to stop').first().waitFor();
    await button(counted, 'Recent runs (20)').waitFor();
    const oldest = await counted.locator('.run code').last().innerText();
    assert.match(await counted.locator('.run').first().innerText(), /exit code 1[^]*Glob.*\d+ ms.*exit 1/);

    await window.chat('one more', [LOOK]);
    await counted.locator('.run').first().getByText('run 21.').waitFor();
    assert.equal(await counted.locator('.run').count(), 20);
    assert.equal(await counted.getByText(oldest).count(), 0);

    await panel.root.getByRole('searchbox').fill('pretooluse COUNT');
    await panel.root.getByText('1 of 6').waitFor();
    assert.equal(await panel.root.locator('.hook').count(), 1);
    await pressByKeyboard(button(counted, 'Clear runs'));
    await counted.getByText('No runs yet').waitFor();
    await panel.root.getByRole('searchbox').fill('nothing like it');
    await panel.root.getByText('No hooks match').waitFor();
    await panel.root.getByRole('searchbox').fill('');
    await button(panel.hook('exit 3'), 'Recent runs (2)').waitFor();
    await window.command('Hookline: Clear Recent Runs');
    await button(panel.hook('exit 3'), 'Recent runs (0)').waitFor();
  });

  it('offers its actions in the palette, and browses hooks on three levels', async () => {
    const folder = project({ [CLAUDE_FILE]: marks('a', 'b') });
    const window = await editor.open(folder.dir);
    await trustFolder(window);
    await window.command('Hookline: Switch a Hook On or Off');
    await pickerRow(window, 'echo a').click();
    await window.notification('Switched off: echo a');
    assert.deepEqual(await fired(window, folder), ['b']);

    await window.command('Hookline: Browse Hooks');
    await pickerRow(window, /PreToolUse.*2 hooks/).click();
    await window.pick('2. echo b');
    await pickerRow(window, /Ran.*Glob.*exit 0/).waitFor();
    await window.page.locator('.quick-input-titlebar').getByRole('button', { name: /^Back/ }).click();
    await window.pick('1. echo a');
    await pickerRow(window, 'No runs yet').waitFor();
    await window.pick('Switch on');
    await pickerRow(window, /State.*Active/).waitFor();
    await window.pick('Open file');
    await editorAt(window, 'settings.json', 8);
    await pickerRow(window, 'Open file').waitFor({ state: 'hidden' });
    assert.deepEqual(await fired(window, folder), ['a', 'b']);

    await window.command('Hookline: Turn Run Hooks On or Off');
    await window.notification('"Run hooks" is off');
    assert.deepEqual(await fired(window, folder), []);
    folder.write('.claude/settings.local.json', '{\n\n"hooks": nope}');
    await window.command('Hookline: Rescan Hooks');
    await window.notification('Found 2 hooks and 1 problem.');
    await window.command('Hookline: Show Hook Problems');
    await editorAt(window, 'settings.local.json', 3);
  });
});
