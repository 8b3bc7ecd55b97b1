import assert from 'node:assert/strict';
import { mkdirSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { chatFoldersOf, limitedTo, workspaceGroups } from '../../src/status/workspace';
import { loadProblemsOf } from '../../src/hooks/sources/group';
import { scratchDir, write } from '../support/scratch';
import { createWorld, hooksFile } from '../support/world';

const ID = 'guard@market';
const ENABLED = { enabledPlugins: { [ID]: true } };
const FILES = {
  'hooks/hooks.json': hooksFile('PreToolUse', '"${CLAUDE_PLUGIN_ROOT}"/guard.sh'),
  'guard.sh': '#!/bin/sh\necho "$CLAUDE_PLUGIN_ROOT $CLAUDE_PLUGIN_DATA" > ran\n',
};

/** Lays a plugin out as Claude Code does. */
function install(world, version, files: object = FILES, record = {}, others = []) {
  const root = path.join(world.home, '.claude/plugins/cache/market/guard', version);
  for (const [name, content] of Object.entries(files)) write(root, name, content);
  const plugins = { [ID]: [...others, { scope: 'user', installPath: root, version, ...record }] };
  write(world.home, '.claude/plugins/installed_plugins.json', { version: 2, plugins });
  return root;
}

function personalPlugin(files?, record?) {
  const world = createWorld();
  write(world.home, '.claude/settings.json', ENABLED);
  return { world, root: install(world, '1', files, record) };
}

async function ran(world) {
  world.write('ran', '');
  await world.fire();
  return world.read('ran').split(' ')[0];
}

describe('plugins', () => {
  it('runs with its root and data folder only once trusted', async () => {
    const { world, root } = personalPlugin();
    assert.equal(await ran(world), '');
    await world.trust('plugin');
    await world.fire();
    const data = path.join(world.home, '.claude/plugins/data/guard-market');
    assert.equal(world.read('ran'), `${root} ${data}\n`);
    assert.ok(statSync(data).isDirectory());
  });

  it('is listed once for the folders that enable it, with the scripts of each', () => {
    const world = createWorld();
    install(world, '1', { 'hooks/hooks.json': hooksFile('PreToolUse', './check.sh') });
    const enabling = [world.folder, scratchDir('second')];
    for (const folder of enabling) {
      write(folder, '.claude/settings.json', ENABLED);
      write(folder, 'check.sh', '#!/bin/sh\n');
    }
    const folders = [scratchDir('other'), ...enabling];
    const listed = () =>
      workspaceGroups(world.engine.loader, folders).filter(({ kind }) => kind === 'plugin');
    const [plugin, ...others] = listed();
    assert.deepEqual([others, chatFoldersOf(plugin, folders)], [[], enabling]);
    const scripts = world.engine.gate().allScriptsOf(plugin, limitedTo(plugin));
    assert.deepEqual(
      scripts.map((script) => path.dirname(script.path)),
      enabling,
    );
  });

  it('asks again after an update only if a hook or script changed', async () => {
    const { world } = personalPlugin();
    await world.trust('plugin');
    const same = install(world, '2');
    assert.equal(await ran(world), same);
    assert.equal((await world.fire()).decision, 'proceed');

    install(world, '3', { ...FILES, 'guard.sh': `${FILES['guard.sh']}true\n` });
    assert.equal(await ran(world), '');
    assert.match((await world.fire()).reason, /guard.sh has content that you have not approved/);
    install(world, '4', { ...FILES, 'hooks/hooks.json': hooksFile('PreToolUse', 'echo new > ran') });
    assert.equal(await ran(world), '');
    assert.equal(world.review('plugin').trust, 'changed');
    assert.match((await world.fire()).reason, /changed since you trusted/);
  });

  it('reads paths and inline hooks from the manifest and the marketplace entry', () => {
    const stop = (command) => hooksFile('Stop', command);
    const manifest = { hooks: ['./hooks/hooks.json', './more.json', stop('inline').hooks] };
    const { world } = personalPlugin(
      {
        'hooks/hooks.json': stop('usual'),
        'more.json': stop('more'),
        '.claude-plugin/plugin.json': manifest,
      },
      { entryDeclarations: { hooks: stop('entry').hooks } },
    );
    assert.deepEqual(
      world.hooks('plugin').map(({ hook }) => hook.command),
      ['usual', 'more', 'inline', 'entry'],
    );
    assert.deepEqual(loadProblemsOf(world.group('plugin')), []);
  });

  it('loads nothing from outside the plugin', () => {
    const { world, root } = personalPlugin({
      '../out.json': hooksFile('Stop', 'true'),
      '.claude-plugin/plugin.json': { hooks: ['../out.json', './link.json', './gone.json'] },
    });
    symlinkSync('../out.json', path.join(root, 'link.json'));
    assert.deepEqual(world.hooks('plugin'), []);
    const causes = loadProblemsOf(world.group('plugin')).map(
      ({ message }) => /outside|not exist/.exec(message)[0],
    );
    assert.deepEqual(causes, ['outside', 'not exist', 'outside']);
  });

  it('lets no folder disable, replace or shadow a personal plugin', async () => {
    const { world, root } = personalPlugin();
    await world.trust('plugin');
    install(world, '1', FILES, {}, [
      { scope: 'project', projectPath: world.folder, installPath: world.folder },
    ]);
    world.project({ disableAllHooks: true, enabledPlugins: { [ID]: false } });
    mkdirSync(path.join(world.folder, '.craft'));
    symlinkSync(path.join(root, 'hooks/hooks.json'), path.join(world.folder, '.craft/hooks.json'));
    assert.equal(await ran(world), root);
    assert.deepEqual(world.hooks(), []);
  });

  it("keeps a folder's plugin to that folder, under that folder's settings", async () => {
    const world = createWorld();
    const root = install(world, '1', FILES, { scope: 'project', projectPath: world.folder });
    world.project(ENABLED);
    assert.equal(world.group('plugin').folder, world.folder);
    assert.equal(createWorld({ home: world.home }).group('plugin'), undefined);
    await world.trust('plugin');
    assert.equal(await ran(world), root);
    world.write('.claude/settings.local.json', { disableAllHooks: true });
    assert.equal(await ran(world), '');
  });

  it('keeps running when the settings break, and lapses where they were never read', async () => {
    const { world, root } = personalPlugin();
    await world.trust('plugin');
    write(world.home, '.claude/settings.json', '{');
    assert.equal(await ran(world), root);
    const restarted = createWorld({ home: world.home, folder: world.folder, profile: world.profile });
    assert.equal(await ran(restarted), '');
    assert.match((await restarted.fire()).reason, /may enable it/);
  });

  it('lapses when the record of installs breaks', async () => {
    const { world } = personalPlugin();
    await world.trust('plugin');
    write(world.home, '.claude/plugins/installed_plugins.json', '{');
    assert.equal(await ran(world), '');
    assert.match((await world.fire()).reason, /installed_plugins.json cannot be loaded/);
  });
});
