import { hash } from '../../src/base/hash';
import { migrateTrust } from '../../src/trust/migration';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import assert from 'node:assert/strict';
import path from 'node:path';
import { endingOf } from '../../src/history/runs';
import { hookChanges, scriptChange } from '../../src/status/changes';
import { cliJson } from '../support/cli';
import { ROOT } from '../support/scratch';
import { openStored } from '../support/storedFixture';
import { bash, hooksFile } from '../support/world';

// Users have these files. If a test here fails, migrate the old format: do not record the fixture again.
const stored = (format) => openStored(path.join(ROOT, `test/fixtures/stored-v${format}`));

async function started(world) {
  await migrateTrust(world.engine, world.approvals, path.join(world.home, 'storage/approved'));
  return world;
}

for (const format of [1, 2])
  describe(`what was stored in format ${format}`, () => {
    const open = () => started(stored(format));
    const ACTIVE = [': personal', 'sh guard.sh', 'echo no >&2; exit 2'];
    const commandsOf = ({ runs }) => runs.map(({ command }) => command);

    it('gives the same grants, revocations, switches and settings, also on the command line', async () => {
      const world = await open();
      assert.deepEqual(commandsOf(await cliJson(world, ['fire'], bash('rm x'))), ACTIVE);
      assert.deepEqual(commandsOf(await world.fire(bash('rm x'))), ACTIVE);
      const { fault, settings, records } = world.ledger.current();
      assert.deepEqual([fault, world.store.current().fault], [undefined, undefined]);
      assert.deepEqual([settings.hookPowers, Object.keys(records.folders)], ['limited', [world.folder]]);
    });

    it("remembers a script's earlier content, and shows a new one against the last", async () => {
      const world = await open();
      world.write('guard.sh', ': first\n');
      assert.equal(world.review().scripts[0].approved, true);
      world.write('guard.sh', ': third\n');
      const [script] = world.review().scripts;
      const { lines } = await scriptChange(script, world.store.current(), world.approvals.blobs);
      assert.deepEqual(
        lines.map(({ text }) => text),
        [': second', ': third'],
      );
    });

    it('misses a guard that is taken out, and shows it as it was approved', async () => {
      const world = await open();
      world.write('.hookline/hooks.json', hooksFile('PreToolUse', 'sh guard.sh', ': off'));
      assert.match((await world.fire(bash('rm x'))).reason, /must run and cannot/);
      const [{ lines }] = await hookChanges(world.review(), world.store.current(), world.approvals.blobs);
      assert.match(lines[0].text, /Bash\(rm \*\)/);
    });

    it("keeps each hook's runs, and moves the inbox into the journal", async () => {
      const world = await open();
      const runs = world.hooks().map((placed) => world.runLog.runsOf(world.engine.gate().idOf(placed)));
      assert.deepEqual(
        runs.map((list) => list.map(endingOf)),
        [['Ran'], [], ['Blocked: no']],
      );
      const batches = [...world.journal.follower(() => 0)([world.folder])];
      for (const run of runs.flat())
        assert.deepEqual(
          batches.flatMap((batch) => batch.runs).find(({ id }) => id === run.id),
          run,
        );
      assert.deepEqual(
        batches.flatMap(({ traces }) => traces)[0].hooks.map(([, reason]) => reason),
        ['ran', 'untrusted', 'ran', 'switch', 'ran'],
      );
    });

    it('lists and restores versions', async () => {
      const world = await open();
      const versions = await world.versions.list(world.own.path);
      assert.deepEqual(
        versions.map(({ origin, hookCount }) => `${origin} ${hookCount}`),
        ['chat 3', 'first 1'],
      );
      await world.files.restore(world.own, versions[1]);
      assert.equal(
        world.read('.hookline/hooks.json'),
        JSON.stringify(hooksFile('PreToolUse', ': departed'), null, 2),
      );
    });
  });

describe('the migration from format 1', () => {
  /** The guard, as it was approved, has a library that format 1 did not watch. */
  function withLibrary() {
    const world = stored(1);
    const text = '. ./lib.sh\n';
    const ledger = JSON.parse(readFileSync(world.ledger.oldFile, 'utf8'));
    ledger.scripts[`folder:${world.folder}\nguard.sh`] = { at: Date.now(), value: [hash(text)] };
    writeFileSync(world.ledger.oldFile, JSON.stringify(ledger));
    world.write('guard.sh', text);
    world.write('lib.sh', ': old');
    return world;
  }
  const waiting = (world) => world.review().scripts.flatMap(({ name, approved }) => (approved ? [] : name));

  for (const [route, start] of Object.entries({
    editor: started,
    terminal: (world) => cliJson(world, ['list']),
  }))
    it(`takes newly covered code as it is, once, starting in the ${route}`, async () => {
      const world = withLibrary();
      await start(world);
      assert.deepEqual([world.review().trust, waiting(world)], ['trusted', []]);
      world.write('lib.sh', ': new');
      rmSync(world.ledger.file);
      await start(world);
      assert.deepEqual(waiting(world), ['lib.sh']);
    });

  it('approves no script that was waiting', async () => {
    const world = stored(1);
    world.write('guard.sh', ': unseen');
    assert.deepEqual(waiting(await started(world)), ['guard.sh']);
  });

  it('survives a window of the old release, and shares revocations with it', async () => {
    const world = withLibrary();
    const stale = readFileSync(world.ledger.oldFile, 'utf8');
    await started(world);
    writeFileSync(world.ledger.oldFile, stale);
    world.write('lib.sh', ': new');
    assert.deepEqual(waiting(await started(world)), ['lib.sh']);

    const { key } = world.group();
    await world.approvals.revoke(key);
    const old = JSON.parse(readFileSync(world.ledger.oldFile, 'utf8'));
    assert.ok(old.format === 1 && old.revocations[key].at > old.grants[key].at);
    await world.trust();
    old.revocations[key].at = Date.now() + 1000;
    writeFileSync(world.ledger.oldFile, JSON.stringify(old));
    assert.equal(world.review().trust, 'untrusted');
  });
});
