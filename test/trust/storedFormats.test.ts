import assert from 'node:assert/strict';
import path from 'node:path';
import { endingOf } from '../../src/history/runs';
import { hookChanges, scriptChange } from '../../src/status/changes';
import { cliJson } from '../support/cli';
import { ROOT } from '../support/scratch';
import { openStored } from '../support/storedFixture';
import { bash, hooksFile } from '../support/world';

// Users have these files. If a test here fails, migrate the old format: do not record the fixture again.
describe('what the first release stored', () => {
  const open = () => openStored(path.join(ROOT, 'test/fixtures/stored-v1'));
  const ACTIVE = [': personal', 'sh guard.sh', 'echo no >&2; exit 2'];
  const commandsOf = ({ runs }) => runs.map(({ command }) => command);

  it('gives the same grants, revocations, switches and settings, also on the command line', async () => {
    const world = open();
    assert.deepEqual(commandsOf(await cliJson(world, ['fire'], bash('rm x'))), ACTIVE);
    assert.deepEqual(commandsOf(await world.fire(bash('rm x'))), ACTIVE);
    const { fault, settings, records } = world.ledger.current();
    assert.deepEqual([fault, world.store.current().fault], [undefined, undefined]);
    assert.deepEqual([settings.hookPowers, Object.keys(records.folders)], ['limited', [world.folder]]);
  });

  it("remembers a script's earlier content, and shows a new one against the last", async () => {
    const world = open();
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
    const world = open();
    world.write('.hookline/hooks.json', hooksFile('PreToolUse', 'sh guard.sh', ': off'));
    assert.match((await world.fire(bash('rm x'))).reason, /must run and cannot/);
    const [{ lines }] = await hookChanges(world.review(), world.store.current(), world.approvals.blobs);
    assert.match(lines[0].text, /Bash\(rm \*\)/);
  });

  it("keeps each hook's runs, and delivers the inbox", async () => {
    const world = open();
    const runs = world.hooks().map((placed) => world.runLog.runsOf(world.engine.gate().idOf(placed)));
    assert.deepEqual(
      runs.map((list) => list.map(endingOf)),
      [['Ran'], [], ['Blocked: no']],
    );
    const batches = [];
    await world.inbox.collect(async (arrived) => void batches.push(...arrived));
    assert.deepEqual(batches[0].runs.slice(1), runs.flat());
    assert.deepEqual(
      batches[0].traces[0].hooks.map(([, reason]) => reason),
      ['ran', 'untrusted', 'ran', 'switch', 'ran'],
    );
  });

  it('lists and restores versions', async () => {
    const world = open();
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
