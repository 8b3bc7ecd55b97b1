import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { cliJson } from '../support/cli';
import { cleanEnv, eventually, ROOT } from '../support/scratch';
import { answering, hooksFile } from '../support/world';
import { useEditor } from './support/editor';
import { button, CLAUDE_FILE, openPanel } from './support/panel';
import { project, trustFolder } from './support/projects';

const EXAMPLE = path.join(ROOT, 'examples/api-participant');
const EVENTS = ['PreToolUse', 'PostToolUse', 'Stop'];
const logging = () =>
  project({
    [CLAUDE_FILE]: {
      hooks: Object.assign({}, ...EVENTS.map((event) => hooksFile(event, `echo ${event} >> fired`).hooks)),
    },
  });

/** Calls the API carelessly, and saves what came back. */
const CARELESS_CALLER = `
const vscode = require('vscode');
exports.activate = () => vscode.commands.registerCommand('careless.call', async () => {
  const api = await vscode.extensions.getExtension('hookline.hookline').activate();
  const folder = vscode.workspace.workspaceFolders[0].uri.fsPath;
  const start = (options) => api.startSession({ agent: '@careless', folder, ...options });
  const failure = (promise) => promise.then(() => 'no error', (error) => error.message);
  const stop = { hook_event_name: 'Stop' };
  const session = await start({ fingerprints: [require(folder + '/listed.json').fingerprint] });
  const seen = {
    keys: [Object.keys(api), Object.keys(session)],
    couldSetAccess: Reflect.set(session, 'access', 'full'),
    outcome: await session.fire(stop),
    errors: [
      await failure(start({ access: 'full' })),
      await failure(start({ agent: undefined })),
      await failure(start({ folder: '.' })),
      await failure(start({ folder: folder + '/missing' })),
      await failure(session.fire({ hook_event_name: 'stop' })),
      await failure(session.fire(stop, new vscode.CancellationTokenSource().token)),
      await failure(session.runTool({ name: 'Bash', input: {} })),
      await failure(session.end().then(() => session.end())),
      await failure(session.fire(stop)),
    ],
  };
  require('fs').writeFileSync(folder + '/seen.json', JSON.stringify(seen));
});`;

const careless = project({
  'extension.js': CARELESS_CALLER,
  'package.json': {
    name: 'careless',
    publisher: 'test',
    version: '0.0.1',
    engines: { vscode: '^1.104.0' },
    main: './extension.js',
    contributes: { commands: [{ command: 'careless.call', title: 'Call Carelessly' }] },
  },
});

describe('the exported API', () => {
  const editor = useEditor({ extensions: [EXAMPLE, careless.dir] });

  it("holds another participant's events to trust and switches, and records their runs", async () => {
    const folder = logging();
    const window = await editor.open(folder.dir);
    assert.match(await window.chat('@notes one'), /not trusted[^]*Saved the note/);
    assert.deepEqual([folder.read('NOTE.md'), folder.has('fired')], ['one\n', false]);

    await trustFolder(window);
    await window.chat('@notes two');
    assert.equal(folder.read('fired'), 'PreToolUse\nPostToolUse\nStop\n');
    const panel = await openPanel(window);
    for (const event of EVENTS) await button(panel.hook(`echo ${event}`), 'Recent runs (1)').waitFor();

    folder.write('fired', '');
    await panel.hook('echo PostToolUse').getByRole('switch').click();
    await button(panel.root, '2 active').waitFor();
    await window.chat('@notes three');
    assert.equal(folder.read('fired'), 'PreToolUse\nStop\n');
  });

  it("puts a hook's question in a modal, where dismissing refuses", async () => {
    const asking = answering({ permissionDecision: 'ask', permissionDecisionReason: 'Sure?' });
    const folder = project({ [CLAUDE_FILE]: hooksFile('PreToolUse', asking) });
    const window = await editor.open(folder.dir);
    await trustFolder(window);
    await window.send('@notes one');
    assert.match(await window.dialog(), /@notes[^]*Sure\?[^]*NOTE\.md/);
    await window.dismissDialog();
    assert.match(await window.turnEnded(), /Not saved: refused/);
    assert.equal(folder.has('NOTE.md'), false);

    await window.send('@notes two');
    await window.clickInDialog('Allow');
    await window.turnEnded();
    assert.equal(folder.read('NOTE.md'), 'two\n');
  });

  it('gives out neither Full access, trust nor internals, and names each mistake', async () => {
    const folder = logging();
    const { groups } = await cliJson({ folder: folder.dir, env: cleanEnv(editor.home) }, ['list']);
    folder.write(
      'listed.json',
      groups.find(({ kind }) => kind === 'folder'),
    );
    const window = await editor.open(folder.dir);
    await window.command('Call Carelessly');
    const seen = JSON.parse(await eventually(() => folder.read('seen.json')));

    assert.deepEqual(seen.keys, [
      ['version', 'startSession'],
      ['id', 'folder', 'access', 'fire', 'confirm', 'runTool', 'takeReminders', 'end'],
    ]);
    assert.equal(seen.couldSetAccess, false);
    assert.deepEqual(
      seen.outcome.withheld.map(({ reason }) => reason),
      ['untrusted'],
    );
    assert.doesNotMatch(JSON.stringify(seen.outcome), /fingerprint/);
    assert.equal(folder.has('fired'), false);
    assert.deepEqual(
      seen.errors.map((message) => message.split('. ')[0]),
      [
        'options.access is not valid',
        'options.agent is not valid',
        'options.folder is not valid',
        'options.folder is not valid',
        'The event is not valid',
        'signal is not valid',
        'call.run is not valid',
        'no error',
        'This session has ended',
      ],
    );
  });

  it('has types that the example satisfies', () => {
    const tsc = path.join(ROOT, 'node_modules/typescript/bin/tsc');
    const { status, stdout } = spawnSync(process.execPath, [tsc, '-p', EXAMPLE], { encoding: 'utf8' });
    assert.equal(status, 0, stdout);
  });
});
