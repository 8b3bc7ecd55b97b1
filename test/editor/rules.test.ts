import assert from 'node:assert/strict';
import { hooksFile } from '../support/world';
import { useEditor } from './support/editor';
import { button, openPanel, OWN_FILE } from './support/panel';
import { project, trustFolder } from './support/projects';
import { toolCall } from './support/window';

const shell = (command) => toolCall('Bash', { command });

describe('rules in the editor', () => {
  const editor = useEditor();

  it('hold in Full access with nothing trusted, and are listed in the panel', async () => {
    const permissions = {
      deny: ['Read(.env*)', 'Read(!.env.example)', 'Bash(git push --force *)', 'Bash(rm -rf *'],
      ask: ['Bash(touch *)'],
    };
    const folder = project({ [OWN_FILE]: { permissions }, '.env': 'KEY=SECRET7' });
    const window = await editor.open(folder.dir);
    const panel = await openPanel(window);
    await window.chat('/access full');
    await window.send('one', [
      shell('cat .e*'),
      toolCall('Grep', { pattern: 'KEY', output_mode: 'content' }),
      shell('touch ran'),
    ]);
    await window.clickInChat('Refuse');
    await window.turnEnded();
    assert.doesNotMatch(JSON.stringify(window.modelRequests()), /SECRET7/);
    assert.equal(folder.has('ran'), false);
    await panel.root.getByText('Bash(git push --force *)').waitFor();
    await window.screenshot('rules');
  });

  it('ask in place of a deleted guard and rule, until that is accepted', async () => {
    const hooks = hooksFile('PreToolUse', { matcher: 'Glob', command: 'exit 2' });
    const folder = project({
      [OWN_FILE]: { ...hooks, permissions: { deny: ['Read(.env)'] } },
      '.env': 'A=1',
    });
    const steps = [toolCall('Read', { file_path: '.env' }), toolCall('Glob', { pattern: '*' })];
    const window = await editor.open(folder.dir);
    await trustFolder(window);
    folder.write(OWN_FILE, {});

    await window.send('one', steps);
    await window.clickInChat('Refuse');
    await window.clickInChat('Refuse');
    assert.match(await window.turnEnded(), /has been lifted[^]*did not check this step/);

    await button((await openPanel(window)).root, 'Review the change').click();
    const review = window.webview().locator('.review');
    await review.getByText('exit 2').waitFor();
    await window.screenshot('deleted guard');
    assert.match(await review.innerText(), /Read\(\.env\)/);
    await review.getByRole('button', { name: /^(Accept|Trust)/ }).click();
    await review.waitFor({ state: 'detached' });
    await window.chat('two', steps);
    assert.match(JSON.stringify(window.modelRequests()), /A=1/);
  });
});
