import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { findProgram } from '../../src/process/environment';
import { AGENTS_PATH, copilot, REAL_AGENTS, runAgent } from '../support/agents';
import { eventually, write } from '../support/scratch';
import { hooksFile } from '../support/world';
import { useEditor } from './support/editor';
import { accessibilityFaults, button, CLAUDE_FILE, openPanel, OWN_FILE } from './support/panel';
import { project, trustFolder } from './support/projects';

const agentRow = (panel, name) => panel.root.locator('.agent', { hasText: name });

describe('agents and the editor', () => {
  const editor = useEditor();
  before(() => {
    const bin = path.dirname(write(editor.home, '.local/bin/.keep', ''));
    for (const { id } of REAL_AGENTS)
      symlinkSync(findProgram(id, AGENTS_PATH.split(path.delimiter)), path.join(bin, id));
  });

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
    await window.command('Hookline: Connect Copilot');
    let panel = await openPanel(window);
    await agentRow(panel, 'Copilot').getByText('In force').waitFor();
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
    await agentRow(panel, 'Copilot')
      .getByText(/disableAllHooks.* makes Copilot skip Hookline/)
      .waitFor();
    await window.statusBarItem('1 problem').waitFor();
    await button(panel.root, 'Review and trust').click();
    await panel.root
      .locator('.review')
      .getByText(/makes Copilot skip Hookline/)
      .waitFor();
    await button(panel.root, 'Back').click();
    await button(panel.root, 'Disconnect Copilot').click();
    await agentRow(panel, 'Copilot').getByText('Not connected').waitFor();
    assert.deepEqual(readdirSync(copilotHooks), ['other.json']);
  });

  it('asks one thing at a first start', async () => {
    const window = await editor.open(project({ [OWN_FILE]: hooksFile('Stop', 'true') }).dir);
    await window.notification('Trust the hook');
    await agentRow(await openPanel(window), 'Gemini CLI').waitFor();
    assert.equal(await window.notifications().count(), 1);
  });

  it('connects all four at the first start, and one rule stops each', async () => {
    const folder = project({
      [OWN_FILE]: { permissions: { deny: ['Bash(touch *)'] } },
    });
    const window = await editor.open(folder.dir);
    await window.clickInNotification(
      'Run your hooks in Claude Code, Copilot, Codex, and Gemini CLI too?',
      'Connect All',
    );
    await window.clickInDialog('Connect');
    folder.write(CLAUDE_FILE, hooksFile('Stop', 'jq -r .transcript_path > transcript'));
    const panel = await openPanel(window);
    await agentRow(panel, 'Gemini CLI').getByText('In force').waitFor();
    await panel.hook('transcript_path').getByText('Run by Claude Code').waitFor();
    await trustFolder(window);
    await button(panel.root, 'Share it with this group').click();
    await button(panel.root, 'Stop sharing').waitFor();

    for (const agent of REAL_AGENTS) {
      await runAgent(agent, { home: editor.home, folder: folder.dir }, [agent.shell('touch ran')]);
      await agentRow(panel, agent.name)
        .getByText(/Last event/)
        .waitFor();
    }
    assert.equal(folder.has('ran'), false);
    assert.match(folder.read('transcript'), /state\/chats.*transcript\.jsonl/);
    await button(panel.hook('Bash(touch *)'), 'Recent runs (4)').click();
    await window.screenshot('agents');
    assert.deepEqual(await accessibilityFaults(window), []);
  });
});
