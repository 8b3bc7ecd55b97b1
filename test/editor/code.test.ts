import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { atTerminal, cliJson } from '../support/cli';
import { cleanEnv, eventually, write } from '../support/scratch';
import { bash, hooksFile } from '../support/world';
import { useEditor } from './support/editor';
import { accessibilityFaults, button, openPanel } from './support/panel';
import { LOOK, project, trustFolder } from './support/projects';

describe('watched code in the editor', () => {
  const editor = useEditor();

  it("follows a terminal's grant, and its revocation reaches the terminal", async () => {
    const folder = project({ '.claude/settings.json': hooksFile('PreToolUse', 'echo x >> fired') });
    const terminal = { folder: folder.dir, env: cleanEnv(editor.home) };
    const window = await editor.open(folder.dir);
    const { root } = await openPanel(window);
    await root.getByText('Not trusted').waitFor();
    await atTerminal(terminal, 'trust', 'y');
    await window.notification('were trusted in a terminal');
    await root.getByText(/Trust given .* in a terminal/).waitFor();
    await window.chat('one', [LOOK]);
    assert.equal(folder.read('fired'), 'x\n');

    await window.page.keyboard.press('F1');
    await window.page.locator('.quick-input-box input').fill('>Hookline: Trust Hooks');
    await window.page.locator('.quick-input-list .focused', { hasText: 'Review and Trust Hooks' }).waitFor();
    await window.page.keyboard.press('Escape');

    await window.command('Hookline: Stop Trusting Hooks');
    await window.notification('Stopped trusting project');
    assert.deepEqual((await cliJson(terminal, ['fire'], bash())).runs, []);
  });

  it('names the folder whose code a personal hook starts, and takes that approval back', async () => {
    const folder = project({
      'package.json': { scripts: { test: 'node check.js' } },
      'check.js': '// checks\n',
    });
    const own = write(editor.home, '.hookline/hooks.json', hooksFile('Stop', 'npm test'));
    try {
      const window = await editor.open(folder.dir);
      await window.clickInNotification(`run code of ${folder.dir}`, 'Review');
      const root = window.webview();
      await root.getByText('// checks').waitFor();
      await window.screenshot('code of a folder');
      await button(root, 'Approve').click();
      await root.getByText('Code approved').waitFor();
      await window.screenshot('code approved');
      await button(root, 'Stop trusting').click();
      await root.getByText('Script changed').waitFor();
    } finally {
      rmSync(own);
    }
  });

  it('says that Full access runs a changed script, and runs no hook that it could not list', async () => {
    const settings = '.claude/settings.json';
    const folder = project({ [settings]: hooksFile('PreToolUse', 'sh g.sh'), 'g.sh': ':' });
    const window = await editor.open(folder.dir);
    await trustFolder(window);
    await window.chat('/access full');
    folder.write('g.sh', 'touch changed');
    await window.notification('Full access chat runs them all the same');
    await window.statusBarItem('Hooks: 1 in Full access').waitFor();
    assert.match(await window.chat('one', [LOOK]), /Changed since you approved: g\.sh/);
    assert.equal(folder.has('changed'), true);
    await window.webview().locator('.glance').getByText('1 in Full access').waitFor();
    await window.screenshot('changed script in full access');

    // The personal hook shows that the session has ended.
    const own = write(editor.home, '.hookline/hooks.json', hooksFile('SessionEnd', 'touch ended'));
    try {
      await window.newChat();
      folder.write(settings, hooksFile('SessionEnd', 'touch unlisted'));
      await window.notification('changed since you trusted them');
      await window.reload();
      await eventually(() => folder.has('ended'));
      await openPanel(window);
      assert.equal(folder.has('unlisted'), false);
    } finally {
      rmSync(own);
    }
  });

  it('tells two folders of one name apart', async () => {
    const outer = project(
      {
        '.git/HEAD': '',
        '.hookline/hooks.json': hooksFile('Stop', ': outer'),
        'app/.hookline/hooks.json': hooksFile('Stop', ': inner'),
      },
      'app',
    );
    const window = await editor.open(path.join(outer.dir, 'app'));
    const { root } = await openPanel(window);
    for (const dir of [outer.dir, path.join(outer.dir, 'app')])
      await root.getByRole('heading', { name: `app (${dir})`, exact: true }).waitFor();
    await window.screenshot('folders of one name');
  });

  it('reviews a plugin of 300 files as a tree, and after a change only what changed', async () => {
    const installPath = path.join(editor.home, '.claude/plugins/cache/shop/big/1.0.0');
    const parts = [
      'lib/checks',
      'lib/format',
      'lib/git',
      'scripts',
      'skills/review/scripts',
      'skills/deploy/scripts',
    ];
    for (let index = 1; index < 300; index++)
      write(
        installPath,
        `${parts[index % parts.length]}/part-${index}.js`,
        `// Part ${index}\nexports.check = () => true;\n`,
      );
    write(installPath, 'hooks/run.js', "require('../lib/checks/' + process.argv[2]);\n");
    write(
      installPath,
      'hooks/hooks.json',
      hooksFile('PreToolUse', 'node "${CLAUDE_PLUGIN_ROOT}/hooks/run.js" part-6'),
    );
    write(editor.home, '.claude/plugins/installed_plugins.json', {
      version: 2,
      plugins: { 'big@shop': [{ installPath }] },
    });
    write(editor.home, '.claude/settings.json', { enabledPlugins: { 'big@shop': true } });

    const window = await editor.open(project().dir);
    await window.command('Hookline: Review and Trust Hooks');
    const review = window.webview().locator('.review');
    await review.getByText('The plugin big@shop has 1 hook').waitFor();
    await review.getByText('300 files.').waitFor();
    assert.equal(await review.locator('summary').count(), 4);
    await review.locator('summary', { hasText: 'hooks/run.js' }).click();
    await review.locator('summary', { hasText: 'lib/' }).click();
    await review.locator('.diff').getByText('process.argv[2]').waitFor();
    await window.screenshot('plugin review');
    assert.deepEqual(await accessibilityFaults(window), []);
    await button(review, 'Trust').click();
    await review.waitFor({ state: 'detached' });

    rmSync(path.join(installPath, 'lib/git/part-2.js'));
    write(installPath, 'lib/checks/part-6.js', '// Part 6\nexports.check = () => false;');
    write(installPath, 'scripts/new.sh', 'echo new\n');
    await window.clickInNotification('3 hook scripts changed', 'Review');
    await review.getByText('1 file changed, 1 file added, 1 file deleted. 298 others').waitFor();
    await review.locator('.diff-line.added').getByText('false').waitFor();
    await window.screenshot('plugin changed');
    assert.equal(await review.locator('.change').count(), 3);
    await button(review, 'Approve').click();
    await window.statusBarItem(/^\s*Hooks\s*$/).waitFor();
  });
});
