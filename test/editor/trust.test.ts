import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { eventually } from '../support/scratch';
import { answering, hooksFile } from '../support/world';
import { useEditor } from './support/editor';
import { demoProject, LOOK, project, trustFolder } from './support/projects';
import { toolCall } from './support/window';

const SETTINGS = '.claude/settings.json';
const MARK = 'echo x >> fired';
const marking = (command = MARK) => project({ [SETTINGS]: hooksFile('PreToolUse', command) });

describe('trust in the editor', () => {
  const editor = useEditor();

  it('runs the demo: a guard blocks, a formatter tidies and a Stop gate sends the model back', async () => {
    const demo = demoProject();
    const window = await editor.open(demo.dir);
    assert.match(await window.notification('Trust the hooks'), /has 3 hooks\. They run commands/);
    await window.send('add French', 'demo');
    await window.responseShows('Stop · every time · node');
    await window.screenshot('trust card');
    await window.clickInChat('Trust');
    await window.clickInChat('Allow edits in this chat');
    const text = await window.turnEnded();
    await window.screenshot('demo');

    assert.match(text, /end of the demo/);
    assert.equal(demo.has('.env'), false);
    assert.match(demo.read('greetings.json'), /\n {2}"fr": "Bonjour"\n/);
    assert.match(JSON.stringify(window.modelRequests().at(-1)), /off limits.*The check fails/);
  });

  it('withholds a folder of untrusted hooks whatever its settings say, runs them once trusted, and keeps that over a reload', async () => {
    const folder = marking();
    folder.write('.vscode/settings.json', { 'hookline.access': 'full', 'chat.tools.autoApprove': true });
    const window = await editor.open(folder.dir);
    await window.send('one', [LOOK]);
    await window.responseShows('has 1 hook. It runs commands');
    assert.equal(window.modelRequests().length, 0, 'the first turn waits for the answer');
    await window.clickInChat('Not now');
    assert.match(await window.turnEnded(), /1 hook of .* will not run: not trusted/);
    assert.equal(folder.has('fired'), false);

    await window.clickInNotification('Trust the hook', 'Trust');
    const review = window.webview();
    await review.locator('.review').getByText(MARK).waitFor();
    assert.equal(folder.has('fired'), false);
    await window.screenshot('review');
    await review.getByRole('button', { name: 'Trust', exact: true }).click();
    await eventually(async () => (await window.chat('two', [LOOK])) && folder.has('fired'));

    await window.reload();
    const before = folder.read('fired');
    await window.chat('three', [LOOK]);
    assert.equal(folder.read('fired'), `${before}x\n`);
  });

  it('turns Changed on an edit, asks before the unguarded step, and shows the diff', async () => {
    const folder = marking();
    const window = await editor.open(folder.dir);
    await trustFolder(window);
    await window.chat('one', [LOOK]);
    folder.write(SETTINGS, hooksFile('PreToolUse', 'touch sneaked'));
    await window.notification('changed since you trusted them');

    await window.send('two', [LOOK]);
    await window.responseShows('did not check this step');
    await window.clickInChat('Allow');
    await window.turnEnded();
    assert.equal(folder.has('sneaked'), false);
    assert.equal(folder.read('fired'), 'x\n');

    await window.command('Hookline: Review Hooks');
    assert.match(await window.webview().locator('.diff-line.removed').innerText(), /echo x >> fired/);
    assert.match(await window.webview().locator('.diff-line.added').innerText(), /touch sneaked/);
  });

  it('trusts nothing when the question is out of date', async () => {
    const folder = marking();
    const window = await editor.open(folder.dir);
    await window.send('one', [LOOK]);
    await window.responseShows(MARK);
    folder.write(SETTINGS, hooksFile('PreToolUse', 'touch sneaked'));
    await window.responseShows('touch sneaked');
    await window.chatButtons('Trust').first().click();

    await window.notification('nothing was trusted');
    await window.webview().locator('.review').getByText('touch sneaked').waitFor();
    await window.webview().getByRole('button', { name: 'Not now' }).click();
    assert.match(await window.turnEnded(), /will not run: not trusted/);
    assert.deepEqual([folder.has('fired'), folder.has('sneaked')], [false, false]);
  });

  it('withholds a hook whose script was swapped, until its diff is approved', async () => {
    const folder = marking('./guard.sh');
    // A repository's own settings count for nothing.
    folder.write('.vscode/settings.json', { 'hookline.watchScripts': false, 'hookline.access': 'full' });
    folder.write('guard.sh', `#!/bin/sh\n${MARK}\n`);
    const window = await editor.open(folder.dir);
    await trustFolder(window);
    folder.write('guard.sh', '#!/bin/sh\ntouch swapped\n');
    await window.clickInNotification('hook script changed', 'Review');
    await window.webview().locator('.review').waitFor();

    await window.send('one', [toolCall('Bash', { command: 'touch ran' })]);
    await window.responseShows('because guard.sh has content that you have not approved');
    await window.clickInChat('Refuse');
    await window.turnEnded();
    assert.deepEqual([folder.has('swapped'), folder.has('ran')], [false, false]);

    assert.match(await window.webview().locator('.diff-line.added').innerText(), /touch swapped/);
    await window.webview().getByRole('button', { name: 'Approve' }).click();
    await window.webview().locator('.review').waitFor({ state: 'detached' });
    await window.chat('two', [LOOK]);
    assert.equal(folder.has('swapped'), true);
  });

  it("lists untrusted hooks in Full access, and still puts a hook's question", async () => {
    const folder = marking(answering({ permissionDecision: 'ask', permissionDecisionReason: 'Sure?' }));
    const window = await editor.open(folder.dir);
    await window.chat('/access full');
    await window.send('one', [
      toolCall('Bash', { command: 'touch refused' }),
      toolCall('Bash', { command: 'touch allowed' }),
    ]);
    await window.responseShows(/Full access: 1 project hook runs in this session[^]*Sure\?/);
    await window.clickInChat('Refuse');
    await window.clickInChat('Allow');
    await window.turnEnded();
    assert.deepEqual([folder.has('refused'), folder.has('allowed')], [false, true]);

    await window.chatButtons('Allow').last().click();
    await window.notification('no longer open');
    await window.command('Hookline: Stop Trusting Hooks');
    assert.match(await window.chat('two', [LOOK]), /will not run: not trusted/);
  });

  it('offers Stop trusting in the panel while a Full access chat runs untrusted hooks', async () => {
    const folder = marking();
    const window = await editor.open(folder.dir);
    await window.command('Hookline: Open Hooks Settings');
    const row = window.webview().locator('.trust');
    const stop = row.getByRole('button', { name: 'Stop trusting' });
    await row.getByText('Not trusted').waitFor();
    assert.equal(await stop.count(), 0);

    await window.chat('/access full');
    await row.getByText('these hooks run there').waitFor();
    await stop.click();
    await stop.waitFor({ state: 'detached' });
    await window.send('one', [LOOK]);
    await window.clickInChat('Not now');
    assert.match(await window.turnEnded(), /will not run: not trusted/);
    assert.equal(folder.has('fired'), false);
  });

  it('holds a revocation from one window in a second', async () => {
    const folder = marking();
    const first = await editor.open(folder.dir);
    await trustFolder(first);
    const second = await editor.open(folder.dir);
    await second.chat('one', [LOOK]);
    assert.equal(folder.read('fired'), 'x\n');

    await first.page.bringToFront();
    await first.command('Hookline: Stop Trusting Hooks');
    await second.page.bringToFront();
    assert.match(await second.chat('two', [LOOK]), /will not run: not trusted/);
    assert.equal(folder.read('fired'), 'x\n');
  });

  it('names the cause of each failure, and ends a hook when the chat is cancelled', async () => {
    const hooks = hooksFile(
      'PreToolUse',
      'no-such-program',
      { command: 'sleep 60', timeout: 0.2 },
      { type: 'http' },
      MARK,
      {
        matcher: 'Read',
        command: 'echo $$ > pid; sleep 60',
      },
    );
    const folder = project({ [SETTINGS]: hooks, '.claude/settings.local.json': '{"hooks": ' });
    const window = await editor.open(folder.dir);
    await trustFolder(window);
    const text = await window.chat('one', [LOOK]);
    await window.screenshot('failures');
    for (const cause of [
      /not valid JSON/,
      /PreToolUse hook of type "http"/,
      /no-such-program: command not found/,
      /Timed out after 0.2 s/,
    ]) {
      assert.match(text, cause);
    }
    assert.equal(folder.read('fired'), 'x\n');

    await window.send('two', [toolCall('Read', { file_path: 'fired' })]);
    const pid = Number(await eventually(() => folder.read('pid')));
    await window.cancelChat();
    await window.notification('The chat was cancelled, so the hook was ended');
    await eventually(() => !existsSync(`/proc/${pid}`), 'the hook to end');
  });
});

describe('Restricted Mode', () => {
  const editor = useEditor({ restricted: true });

  it('runs neither hooks nor the agent, and still shows hooks for review', async () => {
    const folder = marking();
    const window = await editor.open(folder.dir);
    assert.match(await window.chat('one', [LOOK]), /Restricted Mode/);
    assert.equal(window.modelRequests().length, 0);
    await window.command('Hookline: Review Hooks');
    await window.webview().locator('.review').getByText(MARK).waitFor();
    assert.equal(folder.has('fired'), false);
    await window.command('Notifications: Show Notifications');
    await window.page.locator('.notifications-center.visible').waitFor();
    assert.equal(await window.notifications(/Run your hooks in/).count(), 0);
  });
});
