import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { copilot, runAgent } from '../support/agents';
import { eventually, write } from '../support/scratch';
import { hooksFile } from '../support/world';
import { useEditor } from './support/editor';
import { button, CLAUDE_FILE, openPanel, OWN_FILE } from './support/panel';
import { project, trustFolder } from './support/projects';

describe('Copilot and the editor', () => {
  const editor = useEditor();

  it("obeys the panel at Copilot's next event, and shows its runs", async () => {
    const folder = project({
      [OWN_FILE]: hooksFile('PreToolUse', { matcher: 'Write', command: 'echo Not here >&2; exit 2' }),
    });
    const copilotHooks = path.join(editor.home, '.copilot/hooks');
    write(copilotHooks, 'other.json', { version: 1, hooks: {} });
    let attempts = 0;
    const copilotCanWrite = async () => {
      const name = `file-${++attempts}`;
      await runAgent(copilot, { home: editor.home, folder: folder.dir }, [
        ['create', { path: path.join(folder.dir, name), file_text: 'x' }],
      ]);
      return folder.has(name);
    };

    let window = await editor.open(folder.dir);
    await window.clickInNotification('Run your hooks in Copilot too?', 'Connect Copilot');
    let panel = await openPanel(window);
    await panel.root.getByText('Copilot is connected').waitFor();
    assert.equal(await copilotCanWrite(), true, 'untrusted');

    await trustFolder(window);
    assert.equal(await copilotCanWrite(), false, 'trusted');
    await button(panel.hook('Not here'), 'Recent runs (1)').click();
    assert.match(await panel.root.locator('.run').innerText(), /Blocked: Not here[^]*Write · Copilot/);
    await window.screenshot('copilot');

    await panel.hook('Not here').getByRole('switch').click();
    await eventually(copilotCanWrite, 'the switch to apply');
    await panel.hook('Not here').getByRole('switch').click();
    await eventually(async () => !(await copilotCanWrite()), 'the switch to apply');
    await button(panel.hook('Not here'), /Recent runs \([2-9]\)/).waitFor();

    await window.close();
    assert.equal(await copilotCanWrite(), false, 'with the editor closed');
    const program = path.join(editor.home, '.hookline/state/relay/cli.js');
    rmSync(program);
    window = await editor.open(folder.dir);
    await eventually(() => existsSync(program), 'the relay to be repaired');
    panel = await openPanel(window);
    await button(panel.hook('Not here'), /Recent runs \([3-9]\)/).waitFor();

    await button(panel.root, 'Stop trusting').click();
    await eventually(copilotCanWrite, 'the revocation to apply');

    folder.write(CLAUDE_FILE, { disableAllHooks: true, ...hooksFile('Stop', 'true') });
    await panel.root.getByText(/makes Copilot skip Hookline/).waitFor();
    await panel.root
      .locator('.trust')
      .getByText(/outside this trust and these switches/)
      .waitFor();
    await button(panel.root, 'Disconnect').click();
    await panel.root.getByText('Copilot is not connected').waitFor();
    assert.deepEqual(readdirSync(copilotHooks), ['other.json']);
  });
});
