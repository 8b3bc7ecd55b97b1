import assert from 'node:assert/strict';
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createWorld, hooksFile, memorySlot } from '../support/world';

const stateOf = (world) => world.review().trust;
const inLedger = (world) => world.ledger.current().grant(world.group().key) !== undefined;
const windowOn = ({ home, folder }, profile = memorySlot()) => createWorld({ home, folder, profile });

async function trusted() {
  const world = createWorld();
  world.project(hooksFile('PreToolUse', ...['a', 'b', 'c', 'd'].map((name) => `: ${name}`)));
  await world.trust();
  return world;
}

describe('stored decisions', () => {
  it('grant in every profile, through a private ledger', async () => {
    const world = await trusted();
    assert.deepEqual(
      [stateOf(windowOn(world, world.profile)), stateOf(windowOn(world)), inLedger(world)],
      ['trusted', 'trusted', true],
    );
    assert.equal(statSync(world.ledger.file).mode & 0o077, 0);
  });

  it('lose nothing when two windows decide at once', async () => {
    const first = await trusted();
    const windows = [first, windowOn(first, memorySlot(first.profile.get()))];
    await Promise.all([
      ...first.hooks().map((placed, index) => windows[index % 2].approvals.setSwitch(placed, false)),
      windows[1].approvals.revoke(first.group().key),
    ]);
    for (const world of [...windows, windowOn(first)]) {
      assert.deepEqual(
        world.hooks().map((placed) => world.engine.gate().switchHold(placed)),
        Array(4).fill('switch'),
      );
      assert.equal(stateOf(world), 'untrusted');
    }
  });

  it('survive a stale write of the profile', async () => {
    const world = await trusted();
    const stale = world.profile.get();
    await world.profile.set(undefined);
    await world.store.reconcile();
    assert.equal(stateOf(windowOn(world, world.profile)), 'trusted');
    await world.approvals.revoke(world.group().key);
    await world.profile.set(stale);
    assert.equal(stateOf(windowOn(world, world.profile)), 'untrusted');
  });

  it("keep another profile's revocation when the ledger is deleted", async () => {
    const world = await trusted();
    await windowOn(world).approvals.revoke(world.group().key);
    await world.store.reconcile();
    rmSync(world.ledger.file);
    assert.equal(stateOf(windowOn(world, world.profile)), 'untrusted');
  });

  it("end another profile's grant too when a damaged ledger is reset", async () => {
    const world = await trusted();
    writeFileSync(world.ledger.file, 'damaged');
    await windowOn(world).store.reset();
    assert.equal(stateOf(windowOn(world, world.profile)), 'untrusted');
  });

  it('never go back to an earlier position of a switch while saving', async () => {
    const world = createWorld();
    const saved = [world.approvals.setRunHooks(false), world.approvals.setRunHooks(true)];
    await saved[0];
    assert.equal(world.store.current().runHooks, true);
    await saved[1];
  });

  it('stay the same object when reconciling finds nothing to do', async () => {
    const world = await trusted();
    const before = world.store.current();
    await world.store.reconcile();
    assert.equal(world.store.current(), before);
  });

  it('are not rewritten in turn by two editors with different settings', async () => {
    const first = await trusted();
    const second = createWorld({ home: first.home, settings: { hookPowers: 'limited' } });
    const round = async () => {
      for (const { store } of [first, second]) await store.reconcile();
      return readFileSync(first.ledger.file, 'utf8');
    };
    assert.equal(await round(), await round());
    assert.equal(first.ledger.current().settings.hookPowers, 'limited');
  });

  const inFile = (text) => (world) => writeFileSync(world.ledger.file, text);
  const faults: [string, (world) => unknown, RegExp][] = [
    ['a cut ledger', inFile('{"format": 1, "gra'), /damaged/],
    ['an empty ledger', inFile(''), /damaged/],
    ['a newer ledger', inFile('{"format": 3}'), /newer/],
    ['a damaged ledger of format 1', (world) => writeFileSync(world.ledger.oldFile, '{'), /damaged/],
    ['a damaged profile', (world) => world.profile.set({ format: 1, grants: 7 }), /damaged/],
    ['a newer profile', (world) => world.profile.set({ format: 3 }), /newer/],
  ];
  for (const [name, spoil, cause] of faults) {
    it(`trust nothing with ${name}, overwrite nothing, and start afresh after a reset`, async () => {
      const before = await trusted();
      await spoil(before);
      const world = windowOn(before, before.profile);
      const stored = () => [readFileSync(world.ledger.file, 'utf8'), world.profile.get()];
      const spoilt = stored();
      const { runs, warnings } = await world.fire();
      assert.deepEqual(runs, []);
      assert.match(warnings[0], cause);
      await assert.rejects(world.trust(), cause);
      await world.store.reconcile();
      assert.deepEqual(stored(), spoilt);

      await world.store.reset();
      assert.deepEqual([stateOf(world), inLedger(world)], ['untrusted', false]);
      await world.trust();
      assert.equal(stateOf(world), 'trusted');
    });
  }
});
