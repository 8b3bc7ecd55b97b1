import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import path from 'node:path';
import { hash } from '../../src/base/hash';
import { toStoredRun } from '../../src/history/entries';
import { ownFile, OwnFiles } from '../../src/history/ownFiles';
import { MAX_LOG_BYTES, RunLog } from '../../src/history/runLog';
import { Versions } from '../../src/history/versions';
import { findPlaces } from '../../src/hooks/places';
import { cleanEnv, scratchDir, write } from '../support/scratch';
import { memorySlot } from '../support/world';

function setUp() {
  const [home, folder, storage] = ['home', 'project', 'storage'].map((name) => scratchDir(name));
  const places = findPlaces(cleanEnv(home), home);
  const [own, versions, dirty] = [ownFile(places, folder), new Versions(storage), new Set()];
  fs.mkdirSync(path.dirname(own.path));
  return {
    ...{ folder, storage, own, versions, dirty },
    versions,
    files: new OwnFiles(places, versions, (file) => dirty.has(file)),
    index: path.join(storage, hash(own.path), 'index.json'),
    edit: (content, autosave = false) => (
      fs.writeFileSync(own.path, content),
      versions.list(own.path, autosave)
    ),
    kept: async () =>
      Promise.all(
        (await versions.list(own.path)).map(
          async (at) => `${at.origin} ${await versions.contentOf(own.path, at)}`,
        ),
      ),
  };
}

describe('file versions', () => {
  it('keeps the newest ten, and can restore the oldest over an edit not yet seen', async () => {
    const { own, files, edit, kept, index } = setUp();
    let list;
    for (let number = 0; number < 12; number++) list = await edit(`${number}`);
    assert.deepEqual(
      list.map(({ current }) => current),
      [true, ...Array(9).fill(false)],
    );
    fs.writeFileSync(own.path, 'unseen');
    await files.restore(own, list.at(-1));
    assert.deepEqual((await kept()).slice(0, 3), ['restored 2', 'outside unseen', 'outside 11']);
    assert.equal(fs.readdirSync(path.dirname(index)).length, 11);
  });

  it('counts a burst of autosaves as one, and as none if it ends where it began', async () => {
    const { edit, kept } = setUp();
    for (const text of ['a', 'b', 'c']) await edit(text, true);
    assert.deepEqual(await kept(), ['outside c', 'first a']);
    await edit('a', true);
    assert.deepEqual(await kept(), ['first a']);
  });

  it('keeps an autosaved version that was in use', async () => {
    const { own, versions, edit, kept } = setUp();
    for (const text of ['a', 'works']) await edit(text, true);
    await versions.markUsed(own.path, 'works');
    for (const text of ['b', 'broken']) await edit(text, true);
    assert.deepEqual(await kept(), ['outside broken', 'outside works', 'first a']);
  });

  it('restores bytes through a chain of links, and keeps the mode', async () => {
    const { folder, own, files, edit } = setUp();
    const real = write(folder, 'real.json', '');
    fs.symlinkSync('real.json', path.join(folder, 'middle'));
    fs.symlinkSync('../middle', own.path);
    fs.chmodSync(real, 0o666);
    const bytes = Buffer.from([0xef, 0xbb, 0xbf, 0xff, 0, 13, 10]);
    const [first] = await edit(bytes);
    await edit('{}');
    await files.restore(own, first);
    assert.deepEqual([fs.readFileSync(real), fs.statSync(real).mode & 0o777], [bytes, 0o666]);
    assert.equal(fs.readlinkSync(own.path), '../middle');
  });

  it('refuses over unsaved changes, a read-only file and a damaged version', async () => {
    const { own, files, edit, dirty, index } = setUp();
    const [first] = await edit('a');
    await edit('b');
    dirty.add(own.path);
    await assert.rejects(files.restore(own, first), /unsaved changes/);
    dirty.clear();
    fs.chmodSync(own.path, 0o444);
    await assert.rejects(files.restore(own, first), /read-only/);
    write(path.dirname(index), first.hash, 'other');
    await assert.rejects(files.restore(own, first), /no longer stored/);
    assert.equal(fs.readFileSync(own.path, 'utf8'), 'b');
  });

  for (const [target, reason] of [
    ['../.claude/settings.json', /another tool's file/],
    ['../sub/.claude/settings.local.json', /another tool's file/],
    ['../../elsewhere.json', /outside its folder/],
  ] as const) {
    it(`neither creates nor changes ${target} through a link`, async () => {
      const { own, files } = setUp();
      fs.symlinkSync(target, own.path);
      await assert.rejects(files.create(own), reason);
      assert.equal(fs.existsSync(own.path), false);
      const real = write(path.dirname(own.path), target, 'theirs');
      await assert.rejects(
        files.write(own, 'chat', () => Buffer.from('ours')),
        reason,
      );
      assert.equal(fs.readFileSync(real, 'utf8'), 'theirs');
    });
  }

  it('sets a damaged list aside, and leaves a newer one and its file alone', async () => {
    const { own, files, edit, kept, index } = setUp();
    const [first] = await edit('a');
    await edit('b');
    fs.writeFileSync(index, '{"form');
    assert.deepEqual(await kept(), ['first b']);
    assert.match(fs.readdirSync(path.dirname(index)).join(), /damaged/);
    fs.writeFileSync(index, '{"format":2}');
    await assert.rejects(files.restore(own, first), /newer Hookline/);
    assert.deepEqual(
      [index, own.path].map((file) => fs.readFileSync(file, 'utf8')),
      ['{"format":2}', 'b'],
    );
  });

  it('records an edit once when two windows see it', async () => {
    const { own, storage, edit, kept } = setUp();
    await edit('a');
    await Promise.all([edit('b'), new Versions(storage).list(own.path)]);
    assert.deepEqual(await kept(), ['outside b', 'first a']);
  });
});

describe('the run log', () => {
  const run = (hookId, at, fields = {}) =>
    toStoredRun({ hookId, at, agent: 'test', session: 's', result: 'ran', exitCode: 0, ms: 1, ...fields });
  const times = (log, hookId) => log.runsOf(hookId).map(({ at }) => at);

  it("keeps each hook's last twenty over a reload", async () => {
    const slot = memorySlot();
    const log = new RunLog(slot);
    for (let at = 1; at <= 21; at++) log.add(run('a', at));
    await log.save();
    assert.deepEqual(
      times(new RunLog(slot), 'a'),
      Array.from({ length: 20 }, (_, index) => 21 - index),
    );
  });

  it('stays under its size by dropping uneventful runs first', async () => {
    const slot = memorySlot();
    const log = new RunLog(slot);
    log.add(run('failing', 1, { result: 'failed', detail: 'é'.repeat(5000) }));
    for (let at = 2; at < 6000; at++) log.add(run(`hook ${at % 400}`, at));
    await log.save();
    assert.ok(Buffer.byteLength(JSON.stringify(slot.get())) < MAX_LOG_BYTES);
    assert.deepEqual(times(new RunLog(slot), 'failing'), [1]);
    assert.equal(times(log, 'hook 399')[0], 5999);
  });

  it("merges two windows' runs, and does not bring cleared ones back", async () => {
    const slot = memorySlot();
    const [one, two] = [new RunLog(slot), new RunLog(slot)];
    one.add(run('a', 1));
    two.add(run('a', 2));
    for (const log of [one, two]) await log.save();
    assert.deepEqual(times(one, 'a'), [2, 1]);
    one.clear();
    for (let number = 0; number < 150; number++) one.clear(`other ${number}`);
    for (const log of [one, two]) await log.save();
    assert.deepEqual([times(one, 'a'), times(two, 'a')], [[], []]);
  });

  it('skips damaged runs, and does not overwrite a newer log', async () => {
    const damaged = memorySlot({ format: 1, runs: [null, { at: 2 }, run('a', 1)], cleared: {} });
    assert.deepEqual(times(new RunLog(damaged), 'a'), [1]);
    const newer = memorySlot({ format: 2 });
    const log = new RunLog(newer);
    log.add(run('a', 1));
    await log.save();
    assert.deepEqual([newer.get(), times(log, 'a')], [{ format: 2 }, [1]]);
  });

  it('redacts output and spells out what cannot be seen', () => {
    const { detail } = run('a', 1, { detail: `\u202e ghp_${'a1B2'.repeat(9)}` });
    assert.match(detail, /^⟨U\+202E⟩/);
    assert.doesNotMatch(detail, /a1B2a1B2/);
  });
});
