import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Journal } from '../../src/history/journal';
import { promisify } from 'node:util';
import { program } from '../support/program';
import { scratchDir } from '../support/scratch';
import { storedWorld } from '../support/storedWorld';
import { hooksFile } from '../support/world';

/** A home and a trusted project on one disk, and a way to work there with other mounts. */
async function setUp() {
  const disk = scratchDir('disk');
  const [home, folder] = ['home', 'project'].map((name) => path.join(disk, name));
  [home, folder].forEach((dir) => mkdirSync(dir));
  const world = storedWorld(home, folder);
  world.personal(hooksFile('PreToolUse', ': personal'));
  world.write('.hookline/hooks.json', hooksFile('PreToolUse', ': project'));
  await world.trust();
  await world.kept();
  const run = { id: 'earlier', hookId: 'a', at: Date.now(), agent: 'a', result: 'ran', ms: 1 };
  new Journal(world.places).add(folder, { runs: [run], traces: [] });
  await world.dispose();

  const work = async (mounts: string[], ...args: string[]) => {
    const command = ['--dev-bind', '/', '/', ...mounts, process.execPath, program('diskHost'), disk, ...args];
    return JSON.parse((await promisify(execFile)('bwrap', command, { env: world.env })).stdout);
  };
  return { disk, home, work, text: readFileSync(world.own.path, 'utf8') };
}

describe('a disk that fails', () => {
  // With some room left, a write succeeds in part before it fails.
  for (const freePages of [0, 1, 2, 5, 9]) {
    it(`cuts no file short and leaves no scraps, with ${freePages} pages free`, async () => {
      const { disk, work, text } = await setUp();
      const original = scratchDir();
      cpSync(disk, original, { recursive: true });
      const report = await work(['--size', String(2 ** 22), '--tmpfs', disk], original, String(freePages));

      assert.equal(report.fault, undefined);
      assert.ok([text, `${text}//${report.large}`].includes(report.text), 'the hooks file is whole');
      assert.equal(report.ends.write === 'done', report.text !== text, 'a failure means no change');
      assert.equal(report.kept.at(-1), text);
      assert.deepEqual(report.runs, report.ends.post === 'done' ? ['earlier', 'a'] : ['earlier']);
      assert.ok(Object.values(report.ends).includes('ENOSPC'));
      assert.deepEqual([report.before, report.after], [[': personal', ': project'], [': personal']]);
      assert.deepEqual(
        report.tree.filter((name) => /\.(lock|tmp|part)$|\.json\.\d+$/.test(name) && !/profile/.test(name)),
        [],
      );
    });
  }

  it('still runs guards from a read-only home, refuses each write, and honours a revocation', async () => {
    const { home, work, text } = await setUp();
    const report = await work(['--ro-bind', home, home]);
    assert.deepEqual([report.before, report.after], [[': personal', ': project'], [': personal']]);
    assert.ok(!Object.values(report.ends).includes('done'));
    assert.equal(report.ends.write, 'EROFS');
    assert.deepEqual([report.text, report.fault], [text, undefined]);
  });
});
