import assert from 'node:assert/strict';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { protectionOf } from '../../src/agent/protection';
import { hooksOf, loadProblemsOf } from '../../src/hooks/sources/group';
import { cliJson } from '../support/cli';
import { write } from '../support/scratch';
import { createWorld, hooksFile } from '../support/world';

const marking = (name) => hooksFile('PreToolUse', `echo ${name} >> ran`);
const markingYaml = (name) => `hooks:\n  - event: PreToolUse\n    command: echo ${name} >> ran\n`;

async function ran(world) {
  world.write('ran', '');
  await world.fire();
  return world.read('ran').split('\n').filter(Boolean);
}

async function trustAll(world) {
  for (const group of world.engine.loader.groups(world.folder)) await world.trust(group.key);
}

function everySource() {
  const world = createWorld();
  write(world.places.managed, 'managed-settings.json', marking('managed'));
  write(world.places.managed, 'managed-settings.d/10.json', marking('drop-in'));
  world.personal(marking('personal'));
  write(world.home, '.claude/settings.json', marking('user-claude'));
  write(world.places.dynamoHome, 'hooks/a.yaml', markingYaml('user-dynamo'));
  write(world.home, '.craft/hooks.json', marking('user-craft'));
  world.project(marking('claude'));
  world.write('.craft/hooks.json', marking('craft'));
  world.write('dynamo.yaml', markingYaml('dynamo'));
  world.write('.dynamo/hooks/a.yml', markingYaml('dynamo-dir'));
  return world;
}
const ALL =
  'managed drop-in personal user-claude user-dynamo user-craft claude craft dynamo dynamo-dir'.split(' ');
const without = (...names) => ALL.filter((name) => !names.includes(name));

describe('sources', () => {
  it('lists no group without files, apart from your hooks and the folder', () => {
    const { engine, folder } = createWorld();
    assert.deepEqual(
      engine.loader.groups(folder).map(({ kind }) => kind),
      ['personal', 'folder'],
    );
  });

  it("runs every source in order, and other tools' only once trusted", async () => {
    const world = everySource();
    assert.deepEqual(await ran(world), ['managed', 'drop-in', 'personal']);
    await trustAll(world);
    assert.deepEqual(await ran(world), ALL);
    world.write('.dynamo/hooks/b.yaml', markingYaml('new'));
    assert.equal(world.review().trust, 'changed');
  });

  for (const [level, file, off] of [
    ['folder', (world) => [world.folder, '.claude/settings.local.json'], ['claude']],
    ['user', (world) => [world.home, '.claude/settings.json'], ['user-claude', 'claude']],
    [
      'managed',
      (world) => [world.places.managed, 'managed-settings.d/20.json'],
      ['managed', 'drop-in', 'user-claude', 'claude'],
    ],
  ] as const) {
    it(`applies disableAllHooks at the ${level} level and below`, async () => {
      const world = everySource();
      const [root, name] = file(world);
      write(root, name, { disableAllHooks: true });
      await trustAll(world);
      assert.deepEqual(await ran(world), without(...off));
    });
  }

  it('honours allowManagedHooksOnly from Managed settings alone, also once they break', async () => {
    const world = everySource();
    world.write('.claude/settings.local.json', { allowManagedHooksOnly: true });
    await trustAll(world);
    assert.deepEqual(await ran(world), ALL);

    const policy = (content) => write(world.places.managed, 'managed-settings.d/20.json', content);
    policy({ allowManagedHooksOnly: true });
    assert.deepEqual(await ran(world), ['managed', 'drop-in']);
    policy('{');
    assert.deepEqual(await ran(world), ['managed', 'drop-in']);
    policy('{"allowManagedHooksOnly": true');
    assert.deepEqual(
      await ran(createWorld({ home: world.home, folder: world.folder, profile: world.profile })),
      ['managed', 'drop-in'],
    );
  });

  it('keeps a personal file personal when a folder links to it', async () => {
    const world = createWorld();
    const own = write(world.home, '.claude/settings.json', marking('user'));
    world.write('.claude/settings.local.json', { disableAllHooks: true });
    symlinkSync(own, path.join(world.folder, '.claude/settings.json'));
    await world.trust('tool');
    assert.deepEqual(await ran(world), ['user']);
    assert.equal(world.hooks().length, 0);
  });

  for (const [kind, root, name, guard] of [
    ['folder', (world) => world.folder, '.dynamo/hooks', ['a.yaml', markingYaml('guard')]],
    ['managed', (world) => world.places.managed, 'managed-settings.d', ['a.json', marking('guard')]],
  ] as const) {
    it(`reports an unreadable ${name}, asks for its guards and runs the rest`, async () => {
      const world = createWorld();
      world.personal(marking('personal'));
      const directory = path.dirname(write(root(world), `${name}/${guard[0]}`, guard[1]));
      await world.trust(kind);
      assert.ok((await ran(world)).includes('guard'));

      // Permissions do not stop root, but a link to itself stops everyone.
      rmSync(directory, { recursive: true });
      symlinkSync(directory, directory);
      assert.match(loadProblemsOf(world.group(kind))[0].message, /folder cannot be read: ELOOP/);
      assert.equal(world.review(kind).trust, 'trusted');
      assert.deepEqual(await ran(world), ['personal']);
      assert.match((await world.fire()).reason, /did not check this step.*folder cannot be read/);
    });
  }

  it('loads nothing from .claude/hooks.json, and says where its hooks belong', async () => {
    const world = createWorld();
    world.write('.claude/hooks.json', { other: 1 });
    assert.equal(world.group().files.length, 1);
    world.write('.claude/hooks.json', { hooks: { ...marking('x').hooks, Stpo: [{ command: 'x' }] } });
    assert.deepEqual(hooksOf(world.group()), []);
    const [problem, ...others] = loadProblemsOf(world.group());
    assert.match(problem.message, /Nothing loads.*\.claude\/settings\.json/);
    assert.deepEqual(others, []);

    const { code, files } = await cliJson(world, ['check', '.claude/hooks.json']);
    assert.equal(code, 1);
    assert.equal(files[0].problems.filter(({ message }) => /Nothing loads|"Stpo"/.test(message)).length, 2);
  });

  it('reads the UTF-16 that Windows PowerShell writes', async () => {
    const world = createWorld();
    world.personal(Buffer.from(`\ufeff${JSON.stringify(marking('é'))}`, 'utf16le'));
    assert.deepEqual(await ran(world), ['é']);
  });

  it("keeps the agent from writing any source's files", async () => {
    const world = createWorld();
    mkdirSync(world.places.managed);
    const protection = protectionOf(world.engine, world.folder, []);
    for (const name of ['managed/managed-settings.d/new.json', '.claude/plugins/installed_plugins.json'])
      assert.equal(protection(path.join(world.home, name)), 'hook-file');
    assert.equal(protection(path.join(world.folder, '.dynamo/hooks/lint.sh')), undefined);
  });
});
