import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { eventually, ROOT, scratchDir, write } from '../support/scratch';
import { hooksFile } from '../support/world';
import { useEditor } from './support/editor';
import { button, CLAUDE_FILE, openPanel, OWN_FILE, pickerRow } from './support/panel';
import { LOOK, project, trustFolder } from './support/projects';
import { toolCall } from './support/window';

const GUARD = {
  action: 'add',
  event: 'PreToolUse',
  matcher: 'Bash',
  if: 'Bash(git push *--force*)',
  command: "echo 'No force pushes' >&2; exit 2",
};
const lastSeen = (window) => JSON.stringify(window.modelRequests().at(-1).messages);
const logging = (...events) => ({
  hooks: Object.assign(
    {},
    ...events.map((event) => hooksFile(event, 'cat >> "$CLAUDE_PROJECT_DIR/log"').hooks),
  ),
});
const logOf = (folder) =>
  folder
    .read('log')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

describe('the chat', () => {
  const editor = useEditor({ extensions: [path.join(ROOT, 'test/fixtures/tool-extension')] });
  afterEach(() => write(editor.home, OWN_FILE, ''));

  it('adds a hook on request: refused, invalid, then approved and in force', async () => {
    const original = '{\n  // Our hooks\n  "hooks": {}\n}\n';
    const folder = project({ [OWN_FILE]: original });
    const window = await editor.open(folder.dir);
    await window.send('block force pushes', [
      toolCall('ManageHooks', GUARD),
      toolCall('ManageHooks', { ...GUARD, matcher: '(' }),
    ]);
    await window.clickInChat('Refuse');
    assert.match(await window.turnEnded(), /not a valid regular expression/);
    assert.equal(folder.read(OWN_FILE), original);

    await window.send('try again', [toolCall('ManageHooks', GUARD)]);
    await window.response.locator('.monaco-editor', { hasText: 'PreToolUse' }).waitFor();
    await window.screenshot('hook approval');
    await window.clickInChat('Apply and trust');
    await window.turnEnded();
    assert.match(folder.read(OWN_FILE), /\/\/ Our hooks/);
    const text = await window.chat('push', [toolCall('Bash', { command: 'git push --force' })]);
    assert.match(text, /Blocked: No force pushes[^]*if Bash\(git push \*--force\*\)/);
    assert.equal(await window.notifications('Trust the').count(), 0);

    const panel = await openPanel(window);
    await button(panel.file(OWN_FILE), 'History').click();
    assert.match(await panel.root.locator('.version').first().innerText(), /From a chat[^]*Current/);

    await window.command('Fixture: Add a Hook as Another Agent');
    assert.match(await window.dialog(), /from-another-agent/);
    await window.clickInDialog('Apply and trust');
    await window.notification('It applies from the next event');
  });

  it('keeps a read-only chat from writing, also after a reload', async () => {
    const folder = project({
      'a.txt': 'readable',
      [CLAUDE_FILE]: hooksFile('PreToolUse', { matcher: 'Glob', command: 'touch log' }),
    });
    const window = await editor.open(folder.dir);
    await trustFolder(window);
    await window.chat('/access read-only');
    await window.reload({ keepChat: true });
    await window.send('look', [
      toolCall('Write', { file_path: 'b.txt', content: '' }),
      toolCall('ManageHooks', GUARD),
      toolCall('Bash', { command: 'cat a.txt; touch b.txt' }),
      LOOK,
    ]);
    await window.clickInChat('Allow');
    await window.responseShows('This guard failed');
    await window.clickInChat('Refuse');
    await window.turnEnded();
    assert.match(lastSeen(window), /chat is read-only.*chat is read-only.*readable.*Read-only file system/);
    assert.deepEqual([folder.has('b.txt'), folder.has('log'), folder.has(OWN_FILE)], [false, false, false]);
  });

  it('works in one folder of several, and ends and resumes sessions', async () => {
    const [first, second] = [project({}, 'first'), project({}, 'second')];
    const workspace = write(scratchDir(), 'two.code-workspace', {
      folders: [{ path: first.dir }, { path: second.dir }],
    });
    write(editor.home, OWN_FILE, logging('SessionStart', 'SessionEnd'));
    const window = await editor.open(workspace);
    // In a browser, VS Code sometimes starts with an empty workspace until the file changes.
    const foldersShown = async () => {
      if (await window.page.getByRole('treeitem', { name: 'second' }).isVisible()) return true;
      appendFileSync(workspace, '\n');
      await window.page.waitForTimeout(1000);
    };
    await eventually(foldersShown);
    const outline = (folder) => logOf(folder).map((event) => event.source ?? event.reason);

    await window.chat('remember apples');
    await window.chat('/folder second');
    await window.chat('remember pears');
    assert.doesNotMatch(lastSeen(window), /apples/);
    assert.deepEqual(
      [outline(first), outline(second), logOf(second)[0].cwd],
      [['startup', 'clear'], ['startup'], second.dir],
    );

    await window.reload({ keepChat: true });
    await window.chat('which fruit');
    assert.match(lastSeen(window), /pears/);
    await window.chat('/end');
    await eventually(() => outline(second).length === 4);
    assert.deepEqual(outline(second).sort(), ['clear', 'other', 'resume', 'startup']);

    await window.chat('/hooks');
    await pickerRow(window, 'SessionStart').waitFor();
  });

  it('runs only personal hooks in a window without a folder', async () => {
    write(editor.home, OWN_FILE, hooksFile('UserPromptSubmit', 'echo "in $PWD"'));
    const window = await editor.open();
    await window.chat('hello');
    assert.ok(lastSeen(window).includes(`in ${editor.home}`));
  });

  it('passes attached files, selections and tools through the hooks', async () => {
    const folder = project({
      'notes.txt': 'first line\nsecond line\n',
      'secret.txt': 'top secret',
      [CLAUDE_FILE]: { ...logging('PostToolUse'), permissions: { deny: ['Read(secret.txt)'] } },
    });
    const window = await editor.open(folder.dir);
    await trustFolder(window);
    const open = async (name) => {
      await window.page.getByRole('treeitem', { name }).first().dblclick();
      await window.page.locator('.tab.active', { hasText: name }).waitFor();
    };
    await open('secret.txt');
    await window.command('Chat: Add File to Chat');
    await open('notes.txt');
    await window.command('Expand Line Selection');
    await window.command('Chat: Add Selection to Chat');

    await window.send('use #order please', [toolCall('mcp_shop_order', { item: 'tea' })]);
    await window.clickInChat('Allow');
    assert.match(await window.turnEnded(), /Read\(secret.txt\) under permissions.deny/);
    assert.match(lastSeen(window), /first line.*ordered tea/);
    assert.doesNotMatch(lastSeen(window), /top secret/);
    assert.equal(logOf(folder).at(-1).tool_name, 'mcp__shop__order');
  });

  it("says what went wrong with the model, and keeps a hook's text as text", async () => {
    const reason = '[click](command:evil) <b>bold</b> https://example.invalid $(bug)';
    write(editor.home, OWN_FILE, hooksFile('PreToolUse', `echo '${reason}' >&2; exit 2`));
    const window = await editor.open(project().dir);
    assert.match(await window.chat('one', [{ error: 'bad key' }]), /failed: .*bad key/);
    assert.ok((await window.chat('two', [LOOK])).includes(`Blocked: ${reason}`));
    assert.equal(await window.response.locator('blockquote a, blockquote b').count(), 0);
  });
});
