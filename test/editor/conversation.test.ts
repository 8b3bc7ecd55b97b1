import assert from 'node:assert/strict';
import { eventually, write } from '../support/scratch';
import { hooksFile } from '../support/world';
import { useEditor } from './support/editor';
import { CLAUDE_FILE, OWN_FILE } from './support/panel';
import { LOOK, project } from './support/projects';
import { toolCall } from './support/window';

const HANG = [{ text: 'On my way', hang: true }];
const WRITE = toolCall('Write', { file_path: 'new.txt', content: '' });
const FAILING_EDIT = toolCall('Edit', { file_path: 'a.txt', old_string: 'two', new_string: '' });
/** Without the system prompt. */
const said = (window) =>
  window
    .modelRequests()
    .at(-1)
    .messages.slice(1)
    .map(({ text }) => text);

describe('the conversation', () => {
  const editor = useEditor();
  afterEach(() => write(editor.home, OWN_FILE, ''));

  async function startTurn(window, prompt) {
    await window.send(prompt, HANG);
    await window.responseShows('On my way');
  }

  it('forgets a cancelled prompt that was edited or retried, and says that Full access ends', async () => {
    const folder = project();
    write(editor.home, OWN_FILE, hooksFile('SessionEnd', 'touch ended'));
    const window = await editor.open(folder.dir);
    await window.chat('/access full');
    await window.chat('hello');
    await startTurn(window, 'DELETE the old migrations');
    await window.cancelChat();
    assert.match(await window.editPrompt('DELETE', 'LIST the old migrations'), /Full access has ended/);
    assert.deepEqual(said(window), ['hello', 'done', 'LIST the old migrations']);
    assert.ok(folder.has('ended'), 'the session that had Full access is not left open');
    await window.screenshot('full access ended');
    await window.retry();
    assert.deepEqual(said(window), ['hello', 'done', 'LIST the old migrations']);
    await window.send('write', [WRITE]);
    await window.clickInChat('Refuse');
  });

  it('keeps a first turn that was cancelled, and one that a reload cut short', async () => {
    const folder = project();
    write(editor.home, OWN_FILE, hooksFile('SessionStart', '{ cat; echo; } >> log'));
    const window = await editor.open(folder.dir);
    await startTurn(window, 'first');
    await window.cancelChat();
    await startTurn(window, 'second');
    assert.deepEqual(said(window), ['first', 'On my way', 'second']);
    await window.reload({ keepChat: true });
    await window.chat('go on');
    assert.deepEqual(said(window), ['first', 'On my way', 'second', 'On my way', 'go on']);
    const starts = folder
      .read('log')
      .match(/.+/g)
      .map((line) => JSON.parse(line));
    assert.deepEqual(
      starts.map(({ source, session_id }) => [source, session_id]),
      ['startup', 'resume'].map((source) => [source, starts[0].session_id]),
    );
  });

  it('does not leave a cancelled command to be done after a reload', async () => {
    const folder = project();
    const window = await editor.open(folder.dir);
    await window.send('migrate', [toolCall('Bash', { command: 'touch started; sleep 600' })]);
    await window.clickInChat('Allow');
    await eventually(() => folder.has('started'));
    await window.cancelChat();
    await window.showsCancelled('sleep 600');
    await window.reload({ keepChat: true });
    await window.chat('what now');
    assert.match(said(window).join('|'), /^migrate\|.*ended without a reply.*\|what now$/);
  });

  it('gives a fork the turns, and not the Full access', async () => {
    const window = await editor.open(project().dir);
    await window.chat('/access full');
    await window.chat('hello');
    await window.chat('left behind');
    await window.fork();
    assert.match(await window.chat('in the fork'), /Full access has ended/);
    assert.deepEqual(said(window), ['hello', 'done', 'in the fork']);
  });

  it('asks before a write once the user stops trusting', async () => {
    const folder = project({ [CLAUDE_FILE]: hooksFile('Stop', 'true') });
    const window = await editor.open(folder.dir);
    await window.chat('/access full');
    await window.chat('hello');
    await window.command('Hookline: Open Hooks Settings');
    const stop = window.webview().getByRole('button', { name: 'Stop trusting' });
    await stop.click();
    await stop.waitFor({ state: 'detached' });
    await window.send('write', [WRITE]);
    await window.clickInChat('Refuse');
    assert.match(await window.turnEnded(), /Full access has ended\. You stopped trusting/);
    assert.equal(folder.has('new.txt'), false);
  });

  it('leaves a failed guard and a Full access card in sight when the steps are folded', async () => {
    const folder = project({ [CLAUDE_FILE]: hooksFile('PreToolUse', 'echo broken >&2; exit 1') });
    const window = await editor.open(folder.dir);
    await window.clickInNotification('Trust the hook', 'Not now');
    await window.chat('/access full');
    await window.send('look', [LOOK, LOOK]);
    await window.turnEnded({ unfold: false });
    await window.page.waitForTimeout(1000);
    const text = await window.visibleResponse();
    assert.match(text, /Hook failed:.*broken/);
    assert.match(text, /Full access: 1 project hook runs[^]*Got it/);
    await window.screenshot('folded steps');
  });

  it('leaves a failed guard in sight when the turn is cancelled', async () => {
    const guard = { matcher: 'Glob', command: 'echo broken >&2; exit 1' };
    const folder = project({ [CLAUDE_FILE]: hooksFile('PreToolUse', guard) });
    const window = await editor.open(folder.dir);
    await window.clickInNotification('Trust the hook', 'Not now');
    await window.chat('/access full');
    await window.send('look', [LOOK, toolCall('Bash', { command: 'touch started; sleep 60' })]);
    await eventually(() => folder.has('started'));
    await window.cancelChat({ unfold: false });
    await window.page.waitForTimeout(1000);
    const toasts = await window.notifications().allInnerTexts();
    assert.match([await window.visibleResponse(), ...toasts].join('\n'), /Hook failed:.*broken/);
  });

  it('leaves many failed guards and a failed edit in sight when the turn is cancelled', async () => {
    const guards = [1, 2, 3, 4].map((n) => ({ matcher: 'Glob', command: `echo broken${n} >&2; exit 1` }));
    const slow = { matcher: 'Grep', command: 'touch started; sleep 60' };
    write(editor.home, OWN_FILE, hooksFile('PreToolUse', ...guards, slow));
    const folder = project({ 'a.txt': 'one' });
    const window = await editor.open(folder.dir);
    await window.send('look', [FAILING_EDIT, LOOK, toolCall('Grep', { pattern: 'one' })]);
    await eventually(() => folder.has('started'));
    await window.cancelChat({ unfold: false });
    await window.notification(/Warning/);
    await window.screenshot('notices after a cancel');
    let text = await window.visibleResponse();
    if (text.startsWith('Completed')) {
      await window.clickInNotification('Hook failed (4)', 'Show all');
      text = await window.dialog();
      await window.screenshot('all notices after a cancel');
    }
    assert.match(text, /Edit a\.txt · failed[^]*broken1[^]*broken2[^]*broken3[^]*broken4/);
  });

  it('repeats no block that is in sight below the folded steps', async () => {
    write(
      editor.home,
      OWN_FILE,
      hooksFile('PreToolUse', { matcher: 'Write', command: 'echo no >&2; exit 2' }),
    );
    const window = await editor.open(project().dir);
    await window.send('write', [WRITE, LOOK, WRITE]);
    await window.turnEnded({ unfold: false });
    await window.page.waitForTimeout(1000);
    const text = await window.visibleResponse();
    assert.match(text, /Blocked: no/);
    assert.doesNotMatch(text, /From the steps above/);
  });

  it('leaves changes that were not made in sight, unless the user refused them', async () => {
    const window = await editor.open(project().dir);
    await window.send('guard it', [
      WRITE,
      toolCall('ManageHooks', { action: 'add', event: 'PreToolUse', matcher: '(', command: 'exit 2' }),
      toolCall('Write', { file_path: OWN_FILE, content: '{}' }),
      LOOK,
      'The guard is in place.',
    ]);
    await window.clickInChat('Refuse');
    await window.turnEnded({ unfold: false });
    await window.page.waitForTimeout(1000);
    const [steps, repeated = ''] = (await window.visibleResponse()).split('From the steps above:');
    await window.screenshot('changes not made');
    assert.match(
      steps.startsWith('Completed') ? repeated : steps,
      /ManageHooks add .* failed[^]*hooks\.json · not run/,
    );
    assert.doesNotMatch(repeated, /new\.txt/);
  });

  it('leaves a failed edit and open trust questions in sight, and repeats none that is answered', async () => {
    const folder = project({ '.git/HEAD': '', 'pkg/a.txt': 'one' });
    const window = await editor.open(`${folder.dir}/pkg`);
    await window.chat('hello');
    for (const dir of ['.', 'pkg'])
      folder.write(`${dir}/${CLAUDE_FILE}`, hooksFile('SessionEnd', `: ${dir}`));
    const visibleAfter = async () => {
      await window.turnEnded({ unfold: false });
      await window.page.waitForTimeout(1000);
      return window.visibleResponse();
    };
    await window.send('edit', [FAILING_EDIT, LOOK]);
    const text = await visibleAfter();
    await window.screenshot('two folded cards');
    assert.match(text, /Edit a\.txt · failed/);
    assert.equal(text.match(/^Trust(: \w+)?$/gm).length, 2);

    folder.write(CLAUDE_FILE, hooksFile('SessionEnd', ': changed'));
    await window.send('write', [WRITE, LOOK]);
    await window.clickInChat('Trust');
    await window.clickInChat('Refuse');
    assert.doesNotMatch(await visibleAfter(), /From the steps above[^]*Trust the hook/);
  });

  it('sends thinking back, retries what may pass, and names a quota', async () => {
    const window = await editor.open(project().dir);
    const text = await window.chat('look', [
      LOOK,
      { error: 'Wait 1 second.', errorName: 'ChatRateLimited' },
      LOOK,
      { text: 'Half', error: 'closed' },
      { error: 'Upgrade your plan.', errorName: 'ChatQuotaExceeded' },
    ]);
    await window.screenshot('model failures');
    assert.match(text, /rate-limited[^]*Half[^]*broke off[^]*quota .* is used up[^]*5 model requests/);
  });
});
