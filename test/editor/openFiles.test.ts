import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { eventually, write } from '../support/scratch';
import { answering, hooksFile } from '../support/world';
import { useEditor } from './support/editor';
import { OWN_FILE } from './support/panel';
import { project } from './support/projects';
import { toolCall } from './support/window';

const lastSeen = (window) => JSON.stringify(window.modelRequests().at(-1).messages);
const read = toolCall('Read', { file_path: 'notes.txt' });
const edit = toolCall('Edit', { file_path: 'notes.txt', old_string: 'one', new_string: 'two' });
const replace = toolCall('Write', { file_path: 'notes.txt', content: 'two\n' });
const textEditor = (window) => window.page.locator('.editor-instance .view-lines');

async function open(window, name) {
  await window.page.getByRole('treeitem', { name }).first().dblclick();
  await window.page.locator('.tab.active', { hasText: name }).waitFor();
}

async function type(window, text) {
  await textEditor(window).click();
  await window.page.keyboard.press('ControlOrMeta+End');
  await window.page.keyboard.insertText(text);
  await window.page.locator('.tab.active.dirty').waitFor();
}

async function save(window) {
  await window.command('File: Save');
  await window.page.locator('.tab.active:not(.dirty)').waitFor();
}

describe('the chat and open files', () => {
  // Newer editors save every file when a prompt is sent.
  const editor = useEditor({ settings: { 'chat.saveBeforeSend': false } });
  afterEach(() => write(editor.home, OWN_FILE, ''));

  it('reads unsaved text, and changes the file only once it is saved', async () => {
    const folder = project({ 'notes.txt': 'one\n' });
    const window = await editor.open(folder.dir);
    await open(window, 'notes.txt');
    await window.send('change it', [edit]);
    await window.responseShows('Change this file?');
    await type(window, 'typed');
    await window.clickInChat('Allow');
    assert.match(await window.turnEnded(), /Unsaved changes in the editor/);

    await window.command('Chat: Add File to Chat');
    const refusals = await window.chat('once more', [read, edit, replace]);
    await window.screenshot('unsaved changes');
    assert.equal(refusals.match(/Unsaved changes in the editor/g).length, 2);
    assert.match(lastSeen(window), /<attachment[^>]*>\\none\\ntyped/);
    assert.match(lastSeen(window), /2\\ttyped.*unsaved text/);
    assert.equal(folder.read('notes.txt'), 'one\n');

    await save(window);
    await window.send('saved now', [edit]);
    await window.clickInChat('Allow');
    await textEditor(window).getByText('two').waitFor();
    await type(window, '!');
    await save(window);
    assert.equal(folder.read('notes.txt'), 'two\ntyped!');
  });

  it('knows a file that is open through a link', async () => {
    const folder = project({ 'notes.txt': 'one\n' });
    symlinkSync('notes.txt', path.join(folder.dir, 'link.txt'));
    const window = await editor.open(folder.dir);
    await open(window, 'link.txt');
    await type(window, 'typed');
    assert.match(await window.chat('change it', [edit]), /Unsaved changes in the editor/);

    await save(window);
    await window.send('saved now', [edit]);
    await window.clickInChat('Allow');
    await textEditor(window).getByText('two').waitFor();
  });

  it("shows the diff with a hook's question", async () => {
    const command = answering({ permissionDecision: 'ask', permissionDecisionReason: 'Sure?' });
    write(editor.home, OWN_FILE, hooksFile('PreToolUse', { matcher: 'Write', command }));
    const folder = project({ 'notes.txt': 'one\n' });
    const window = await editor.open(folder.dir);
    await window.send('replace it', [read, replace]);
    await window.responseShows(/Sure\?[^]*notes\.txt[^]*-one[^]*\+two/);
    await window.screenshot('diff with a question');
    await window.clickInChat('Allow');
    await window.turnEnded();
    assert.equal(folder.read('notes.txt'), 'two\n');
  });

  it('shows a cancelled command whole, and as cancelled', async () => {
    const command = 'echo $(date) `id -u` "[a](b)" <(true) https://a.invalid > started; sleep 600';
    const folder = project();
    const window = await editor.open(folder.dir);
    await window.send('run it', [toolCall('Bash', { command })]);
    await window.clickInChat('Allow');
    await eventually(() => folder.has('started'));
    await window.responseShows(`Bash ${command}`);
    await window.screenshot('running command');
    await window.cancelChat();
    await window.showsCancelled(`Bash ${command}`);
    await window.screenshot('cancelled command');
  });
});
