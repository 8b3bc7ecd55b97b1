import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { REAL_AGENTS, AGENTS_PATH, runAgent } from '../support/agents';
import { cli } from '../support/cli';
import { cleanEnv, eventually } from '../support/scratch';
import { bash, hooksFile } from '../support/world';
import { useEditor } from './support/editor';
import { button, editorAt, openPanel, OWN_FILE, pickerRow } from './support/panel';
import { project, trustFolder } from './support/projects';

describe('hooks that change while a window is open', () => {
  const editor = useEditor({
    settings: {
      'files.autoSave': 'afterDelay',
      'files.autoSaveDelay': 200,
      'editor.autoSurround': 'never',
      'editor.autoClosingBrackets': 'never',
      'editor.autoClosingQuotes': 'never',
    },
  });

  it('says that a question is out of date, and explains an event by the matcher of its time', async () => {
    const guards = (matcher) => hooksFile('PreToolUse', { matcher, command: ': the guard' }, ': another');
    const folder = project({ [OWN_FILE]: guards('Write') });
    const window = await editor.open(folder.dir);
    await window.notification('Trust the');
    folder.write(OWN_FILE, guards('Edit'));
    await window.notification('This replaces the earlier question');
    await window
      .notifications('Trust the')
      .filter({ hasNotText: 'replaces' })
      .locator('.monaco-button', { hasText: /^Trust$/ })
      .click();
    await window.notification('That question was out of date');
    await window.statusBarItem('2 withheld').waitFor();
    await window.command('Notifications: Clear All Notifications');
    await trustFolder(window);

    await cli({ folder: folder.dir, env: cleanEnv(editor.home) }, ['fire'], bash());
    folder.write(OWN_FILE, guards('Bash'));
    await window.statusBarItem('withheld').waitFor();
    await window.command("Hookline: Why Didn't My Hook Run?");
    await window.pick('PreToolUse · Bash');
    assert.match(await pickerRow(window, ': the guard').innerText(), /Edit does not fit Bash.*edited since/);
    await window.page.keyboard.press('Escape');

    const panel = await openPanel(window);
    await panel.root.getByRole('searchbox').fill('another');
    await panel.hook(': the guard').waitFor({ state: 'detached' });
    await window.command('Hookline: Test a Hook');
    await window.pick(': the guard');
    const row = panel.hook(': the guard');
    await row.locator('textarea').fill('{\n"hook_event_name": "PreToolUse"\n"tool_name": "Bash"}');
    await button(row, 'Run test').click();
    await row.getByText('The sample is not valid JSON: a comma is missing on line 3.').waitFor();
  });

  it('keeps the version that was trusted between two autosaves', async () => {
    const folder = project({ [OWN_FILE]: hooksFile('Stop', 'true') });
    const window = await editor.open(folder.dir);
    const panel = await openPanel(window);
    const retype = async (text) => {
      await button(panel.file(OWN_FILE), 'Open file').click();
      await editorAt(window, 'hooks.json', 1);
      await window.page.keyboard.press('ControlOrMeta+A');
      await window.page.keyboard.insertText(text);
      await eventually(() => folder.read(OWN_FILE) === text);
      await window.command('View: Close Editor');
      await openPanel(window);
    };
    await retype(JSON.stringify(hooksFile('Stop', ': one', ': two')));
    await panel.hook(': two').waitFor();
    await trustFolder(window);
    await retype(JSON.stringify(hooksFile('Stop', ': one', ': two', ': three')));
    await button(panel.file(OWN_FILE), 'History').click();
    const versions = panel.file(OWN_FILE).locator('.version');
    await versions.first().getByText('3 hooks').waitFor();
    assert.match(await versions.nth(1).innerText(), /2 hooks/);
  });

  it('shows the runs that an agent made in a worktree, with long commands and reasons whole', async () => {
    const reason = `${'It is against our policy. '.repeat(20)}Ask the team.`;
    const folder = project({
      [OWN_FILE]: hooksFile('PreToolUse', 'node gone.js', `echo ${reason} >&2; exit 2`),
      'README.md': '',
    });
    const env = cleanEnv(editor.home, { PATH: AGENTS_PATH });
    for (const line of [
      'init',
      'add README.md',
      '-c user.name=a -c user.email=a@b commit -m a',
      'worktree add tree',
    ])
      execFileSync('git', line.split(' '), { cwd: folder.dir, env, stdio: 'ignore' });
    let window = await editor.open(folder.dir);
    await trustFolder(window);
    await window.close();
    const [agent] = REAL_AGENTS;
    await cli({ folder: folder.dir, env }, ['connect', agent.id]);
    await runAgent(agent, { home: editor.home, folder: path.join(folder.dir, 'tree') }, [
      agent.shell('touch a'),
    ]);

    window = await editor.open(folder.dir);
    await window.statusBarItem('1 failing').waitFor();
    const row = (await openPanel(window)).hook('our policy');
    await button(row, 'Recent runs (1)').click();
    await window.screenshot('long reason');
    await row.locator('.details .command', { hasText: 'Ask the team. >&2; exit 2' }).waitFor();
    assert.equal(await row.locator('.run .command').innerText(), reason);
  });
});
