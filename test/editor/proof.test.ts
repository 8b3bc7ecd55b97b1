import assert from 'node:assert/strict';
import { chmodSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Journal } from '../../src/history/journal';
import { findPlaces } from '../../src/hooks/places';
import { AGENTS_PATH, REAL_AGENTS, runAgent } from '../support/agents';
import { cli } from '../support/cli';
import { FAILURES } from '../support/failures';
import { cleanEnv, eventually } from '../support/scratch';
import { bash, hooksFile } from '../support/world';
import { useEditor } from './support/editor';
import {
  accessibilityFaults,
  button,
  CLAUDE_FILE,
  openPanel,
  OWN_FILE,
  pickerRow,
  pressByKeyboard,
  watchPolicy,
} from './support/panel';
import { project, trustFolder } from './support/projects';
import { toolCall } from './support/window';

/** The events, matchers and group sizes of a large public project's fifty hooks. */
const LAYOUT = {
  SessionStart: { 'startup|resume': 3, clear: 1 },
  Stop: { '': 3 },
  UserPromptSubmit: { '': 2 },
  PostCompact: { '': 1 },
  PreToolUse: {
    Skill: 1,
    'Edit|Write|MultiEdit': 11,
    Bash: 16,
    Read: 2,
    Grep: 1,
    mcp__serena__activate_project: 1,
  },
  PostToolUse: { EnterWorktree: 1, Bash: 7 },
};

/** Nine of the guards on Bash fail, each in its own way. */
function largeProject() {
  const folder = project();
  let number = 0;
  const handler = (failure?) => {
    const {
      name,
      script,
      mode = 0o755,
      timeout,
    } = failure ?? { name: `check-${++number}.sh`, script: '#!/bin/sh\n' };
    const command = `.claude/hooks/${name}`;
    if (script) chmodSync(folder.write(command, script), mode);
    return { type: 'command', command, timeout };
  };
  const groupsOn = (event) =>
    Object.entries<number>(LAYOUT[event]).map(([matcher, length]) => ({
      matcher,
      hooks: Array.from({ length }, (_, index) => handler(length === 16 ? FAILURES[index] : undefined)),
    }));
  folder.write(CLAUDE_FILE, {
    hooks: Object.fromEntries(Object.keys(LAYOUT).map((event) => [event, groupsOn(event)])),
  });
  return folder;
}

describe('proof that guards work', () => {
  const editor = useEditor();
  const terminalIn = (folder) => ({ folder: folder.dir, env: cleanEnv(editor.home, { PATH: AGENTS_PATH }) });

  it('names the cause of nine failures among fifty hooks, in Recent runs, Test and Why', async () => {
    const window = await editor.open(largeProject().dir);
    await trustFolder(window);
    await window.send('list', [toolCall('Bash', { command: 'ls' })]);
    await window.clickInChat(/^Allow/);
    await window.turnEnded();
    await window.statusBarItem('9 failing').waitFor();
    await window.reload();

    await window.command("Hookline: Why Didn't My Hook Run?");
    await window.pick('PreToolUse · Bash');
    for (const { name, cause } of FAILURES) {
      await window.page.locator('.quick-input-box input').fill(`hooks/${name}`);
      assert.match(await pickerRow(window, `hooks/${name}`).innerText(), cause);
    }
    await window.page.keyboard.press('Escape');

    const panel = await openPanel(window);
    await pressByKeyboard(button(panel.root, '9 failing'));
    await window.screenshot('failing');
    assert.equal(await panel.hook('check-').count(), 0);
    await pressByKeyboard(button(panel.root, '9 failing'));
    for (const { name, cause } of FAILURES) {
      const row = panel.hook(`hooks/${name}`);
      await button(row, 'Recent runs (1)').click();
      assert.match((await row.locator('.run code').innerText()).split('\n')[0], cause);
      await button(row, 'Test').click();
      await button(row, 'Run test').click();
      await row.locator('.test-result').getByText(cause).first().waitFor();
      if (name === 'traceback.js') await window.screenshot('failure');
      await button(row, 'Test').click();
      await button(row, 'Recent runs (2)').click();
    }
    await panel.root.getByRole('searchbox').fill('nothing like it');
    await panel.root.getByRole('searchbox').fill('');
    assert.equal(await panel.root.locator('.test').count(), 0);
  });

  it('fits twelve of fifty hooks on the first screen, in each theme and in a narrow window', async () => {
    const window = await editor.open(largeProject().dir);
    await trustFolder(window);
    await window.command('Notifications: Clear All Notifications');
    const panel = await openPanel(window);
    const inView = (rows) => rows.filter((row) => row.getBoundingClientRect().bottom <= innerHeight).length;
    for (const theme of ['light', 'high-contrast', 'dark'] as const) {
      await window.setTheme(theme);
      await panel.root.locator(`body.vscode-${theme}`).waitFor();
      await window.screenshot(`list ${theme}`);
    }
    assert.ok((await panel.hook('hooks/').evaluateAll(inView)) >= 12);

    await window.command('View: Toggle Primary Side Bar Visibility');
    await window.command('View: Toggle Secondary Side Bar Visibility');
    await window.page.setViewportSize({ width: 410, height: 1000 });
    const page = panel.root.locator('html');
    await eventually(() => page.evaluate(() => innerWidth <= 362));
    await window.screenshot('list narrow');
    assert.ok(await page.evaluate((html) => html.scrollWidth <= html.clientWidth));
    assert.ok((await panel.hook('hooks/').evaluateAll(inView)) >= 1);
  });

  it('saves a test as a case, which goes red when its guard is weakened', async () => {
    const guard = (rule) => hooksFile('PreToolUse', { if: rule, command: 'echo Not here >&2; exit 2' });
    const folder = project({
      [OWN_FILE]: guard('Bash(git push *)'),
      '.hookline/tests.json': { cases: [{ name: 'Lets ls go', event: bash('ls'), expect: 'proceed' }] },
    });
    const window = await editor.open(folder.dir);
    await trustFolder(window);
    const row = (await openPanel(window)).hook('Not here');
    await button(row, 'Test').click();
    await button(row, 'Run test').click();
    await button(row, 'Save as a case').click();
    await window.page.locator('.quick-input-box input').fill('Stops a push');
    await window.page.keyboard.press('Enter');
    await window.notification('Saved the case');

    const outcome = async (state) => {
      await window.command('Test: Run All Tests');
      await window.command('Testing: Focus on Test Explorer View');
      await window.page
        .locator('.test-explorer')
        .getByLabel(new RegExp(`Hooks of project \\(${state}\\)`))
        .waitFor();
      return (await cli(terminalIn(folder), ['test'])).stdout;
    };
    assert.match(await outcome('Passed'), /pass {2}Stops a push[^]*2 passed/);
    folder.write(OWN_FILE, guard('Bash(git push --force *)'));
    await window.statusBarItem('1 withheld').waitFor();
    await trustFolder(window);
    assert.match(await outcome('Failed'), /FAIL {2}Stops a push\s+The decision is proceed, not block/);
    assert.equal(await window.webview().locator('.agent', { hasText: 'Test' }).count(), 0);
    await window.page
      .locator('.test-output-peek-tree')
      .getByText('The decision is proceed')
      .first()
      .dblclick();
    await window.page
      .locator('.monaco-diff-editor:visible', { hasText: /block[^]*proceed/ })
      .first()
      .waitFor();
    await window.command('Go to File...');
    await window.page.locator('.quick-input-box input').fill('tests.json');
    await window.pick('tests.json');
    await window.page.locator('.testing-run-glyph').first().waitFor();
    await window.screenshot('red case');
  });

  it('counts in Activity what two agents did while the editor was closed', async () => {
    const folder = project({
      [OWN_FILE]: {
        ...hooksFile('PreToolUse', { if: 'Bash(echo *)', command: 'echo "<img src=x>" >&2; exit 1' }),
        permissions: { deny: ['Bash(touch *)'] },
      },
    });
    let window = await editor.open(folder.dir);
    await trustFolder(window);
    await window.close();
    const [first, , second] = REAL_AGENTS;
    for (const [agent, lines] of [
      [first, ['touch a', 'touch b', 'echo c']],
      [second, ['touch d']],
    ] as const) {
      assert.equal((await cli(terminalIn(folder), ['connect', agent.id])).code, 0);
      await runAgent(
        agent,
        { home: editor.home, folder: folder.dir },
        lines.map((line) => agent.shell(line)),
      );
    }

    window = await editor.open(folder.dir);
    const violations = watchPolicy(window);
    const panel = await openPanel(window);
    await pressByKeyboard(button(panel.root, 'Activity'));
    const figures = (text) => panel.root.locator('.figures', { hasText: text });
    await figures(first.name).getByText('3 runs, 2 blocked, 1 failed').waitFor();
    await figures(second.name).getByText('1 run, 1 blocked').waitFor();
    await figures('Bash(touch *)').getByText('3 runs, 3 blocked').waitFor();
    await pressByKeyboard(figures(first.name).getByRole('button'));
    assert.deepEqual(await figures(first.name).getByRole('cell').allInnerTexts(), ['3', '2', '0', '1']);
    for (const theme of ['light', 'high-contrast', 'dark'] as const) {
      await window.setTheme(theme);
      await panel.root.locator(`body.vscode-${theme}`).waitFor();
      await window.screenshot(`activity ${theme}`);
      assert.deepEqual([await accessibilityFaults(window), violations], [[], []]);
    }

    await button(panel.root, 'Export as JSON lines').click();
    await button(window.page.locator('.quick-input-widget'), 'OK').click();
    await window.notification('Exported 4 runs');
    const exported = readFileSync(path.join(editor.home, 'hookline-activity.jsonl'), 'utf8');
    assert.equal(JSON.parse(exported.split('\n')[2]).reason, '<img src=x>');

    await window.command('Hookline: Clear Recent Runs');
    await panel.root.getByText('No hook or rule has run').waitFor();
    assert.deepEqual([...new Journal(findPlaces({}, editor.home)).runs([folder.dir])], []);
  });
});
