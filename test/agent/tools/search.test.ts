import assert from 'node:assert/strict';
import { symlinkSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { glob } from '../../../src/agent/tools/glob';
import { grep } from '../../../src/agent/tools/grep';
import { search } from '../../../src/agent/tools/search';
import { toolBench } from '../../support/chat';
import { write } from '../../support/scratch';

describe('the search tools', () => {
  let bench: ReturnType<typeof toolBench>;
  beforeEach(() => (bench = toolBench()));
  const put = (files) => Object.entries(files).map(([name, content]) => write(bench.cwd, name, content));
  const text = async (tool, input) => (await bench.run(tool, input)).text;
  const names = async (tool, input) => (await text(tool, input)).split('\n').sort();

  it('Glob lists the newest files first', async () => {
    const [old, recent] = put({ 'a.ts': '', 'src/b.ts': '', 'c.js': '' });
    utimesSync(old, 1, 1);
    const { response } = await bench.run(glob, { pattern: '**/*.ts' });
    assert.deepEqual(response, { filenames: [recent, old], numFiles: 2, truncated: false });
  });

  it('Glob takes plain, escaped, relative and one-level patterns', async () => {
    put({ 'a.ts': '', 'src/b.ts': '', 'app/[id]/c.ts': '' });
    assert.equal(await text(glob, { pattern: '*.ts' }), 'a.ts');
    assert.equal(await text(glob, { pattern: 'src/b.ts' }), 'src/b.ts');
    assert.equal(await text(glob, { pattern: './src/*.{ts,js}' }), 'src/b.ts');
    assert.equal(await text(glob, { pattern: '../*.ts', path: 'src' }), 'a.ts');
    assert.equal(await text(glob, { pattern: 'app/\\[id\\]/*' }), 'app/[id]/c.ts');
    assert.equal(await text(glob, { pattern: 'lib/**' }), 'No matches.');
    await assert.rejects(text(glob, { pattern: '*/../../*' }), /before the first wildcard/);
  });

  it('say when results were cut', async () => {
    put(Object.fromEntries(Array.from({ length: 101 }, (_, n) => [`${n}.txt`, 'x'])));
    assert.match(await text(glob, { pattern: '*' }), /were cut/);
    assert.match(await text(grep, { pattern: 'x', head_limit: 2 }), /^0.txt\n1.txt\n.*were cut/);
  });

  it('follow nested .gitignore files, but search an ignored folder that is named', async () => {
    put({ '.gitignore': '*.log\nout/\n', 'src/.gitignore': '!keep.log\n', '.git/config': 'hit' });
    put({ 'src/keep.log': 'hit', 'src/drop.log': 'hit', 'out/a.js': 'hit', 'a.bin': Buffer.from('hit\0') });
    assert.deepEqual(await names(grep, { pattern: 'hit' }), ['src/keep.log']);
    assert.deepEqual(await names(glob, { pattern: 'src/*.log' }), ['src/keep.log']);
    assert.deepEqual(await names(grep, { pattern: 'hit', path: 'out' }), ['out/a.js']);
  });

  it('Grep reads a large file to its end, and carries nothing over to the next', async () => {
    put({ 'a.txt': `hit\n${'filler\n'.repeat(100_000)}hit\n`, 'b.txt': '', 'c.txt': 'h' });
    assert.equal(
      await text(grep, { pattern: 'hit', output_mode: 'content' }),
      'a.txt:1:hit\na.txt:100002:hit',
    );
  });

  it('do not follow links out of the tree or in circles', async () => {
    put({ 'a.txt': 'hit' });
    symlinkSync(write(bench.home, 'private.txt', 'hit'), path.join(bench.cwd, 'out.txt'));
    symlinkSync(bench.home, path.join(bench.cwd, 'home'));
    symlinkSync('.', path.join(bench.cwd, 'loop'));
    symlinkSync('a.txt', path.join(bench.cwd, 'in.txt'));
    assert.deepEqual(await names(grep, { pattern: 'hit' }), ['a.txt', 'in.txt']);
    assert.deepEqual(await names(glob, { pattern: '**' }), ['a.txt', 'in.txt']);
  });

  it('Grep lists files, counts, and shows lines with context', async () => {
    const [file] = put({ 'src/a.ts': 'one\r\nTwo\r\ntwo\r\nthree\r\nfour\r\n', 'b.md': 'two' });
    const input = { pattern: '^two$', glob: '*.ts', '-i': true };
    assert.deepEqual((await bench.run(grep, input)).response, {
      mode: 'files_with_matches',
      filenames: [file],
      numFiles: 1,
    });
    assert.equal(await text(grep, { ...input, output_mode: 'count' }), 'src/a.ts:2');
    assert.equal(
      (await bench.run(grep, { ...input, output_mode: 'content', '-C': 1 })).response.content,
      'src/a.ts-1-one\nsrc/a.ts:2:Two\nsrc/a.ts:3:two\nsrc/a.ts-4-three',
    );
    assert.equal(await text(grep, { pattern: '(?i)ONE(?!\\s)', path: file }), 'src/a.ts');
  });

  it('Grep names a bad pattern or path', async () => {
    await assert.rejects(text(grep, { pattern: '(' }), /Invalid regular expression/);
    await assert.rejects(text(grep, { pattern: 'a', path: 'nope' }), /does not exist/);
  });

  it('end a runaway regex on cancel, and at the time limit', async () => {
    put({ 'a.txt': `${'a'.repeat(80)}!` });
    const pattern = '^(a+)+$';
    await assert.rejects(bench.run(grep, { pattern }, AbortSignal.timeout(300)), /abort/);
    const query = { kind: 'grep', root: bench.cwd, pattern } as never;
    await assert.rejects(search(query, bench, new AbortController().signal, 300), /took too long/);
  });
});
