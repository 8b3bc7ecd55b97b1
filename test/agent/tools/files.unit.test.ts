import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { lstatSync, readFileSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { edit } from '../../../src/agent/tools/edit';
import { read } from '../../../src/agent/tools/read';
import { write as writeTool } from '../../../src/agent/tools/write';
import { toolBench } from '../../support/chat';
import { write } from '../../support/scratch';

describe('the file tools', () => {
  let bench: ReturnType<typeof toolBench>;
  beforeEach(() => (bench = toolBench()));
  const put = (content, name = 'a.txt') => write(bench.cwd, name, content);
  const content = (name = 'a.txt') => readFileSync(path.join(bench.cwd, name), 'utf8');
  const reads = (more = {}) => bench.run(read, { file_path: 'a.txt', ...more });
  const writes = (content, more = {}) => bench.run(writeTool, { file_path: 'a.txt', content, ...more });
  const edits = (old_string, new_string, more = {}) =>
    bench.run(edit, { file_path: 'a.txt', old_string, new_string, ...more });

  it('describe their input as a JSON schema', () => {
    const { properties, required } = edit.inputSchema as Record<string, never>;
    assert.deepEqual(required, ['file_path', 'old_string', 'new_string']);
    assert.deepEqual(properties['replace_all'], {
      type: 'boolean',
      description: 'Replace every occurrence.',
    });
  });

  it('expand ~ and treat null as left out', () => {
    const { input } = read.prepare({ file_path: '~/x/../a', limit: null }, bench.context);
    assert.deepEqual(input, { file_path: path.join(bench.home, 'a') });
  });

  for (const [kind, make, message] of [
    ['a binary file', () => put(Buffer.from([97, 0, 98])), /binary/],
    ['Latin-1 text', () => put(Buffer.from([97, 0xe9])), /not UTF-8/],
    ['a huge file', () => truncateSync(put('a'), 6 * 2 ** 20), /too large/],
    ['a directory', () => put('', 'a.txt/b'), /directory/],
    ['a named pipe', () => execFileSync('mkfifo', [path.join(bench.cwd, 'a.txt')]), /not a regular file/],
  ] as const) {
    it(`refuse ${kind}`, async () => {
      make();
      await assert.rejects(reads(), message);
      await assert.rejects(writes('x'), message);
      await assert.rejects(edits('a', 'b'), message);
    });
  }

  describe('Read', () => {
    it('numbers a range of lines and says where to go on', async () => {
      const filePath = put('\uFEFFa\r\nb\r\nc\r\nd\r\n');
      const { response, text } = await reads({ offset: 2, limit: 2 });
      assert.deepEqual(response, {
        type: 'text',
        file: { filePath, content: 'b\nc', numLines: 2, startLine: 2, totalLines: 4 },
      });
      assert.match(text, /^2\tb\n3\tc\n.*offset 4/);
    });

    it('cuts long lines and long files visibly', async () => {
      put(`${'x'.repeat(5000)}\n`.repeat(100));
      const { text } = await reads();
      assert.ok(text.length <= 40_000);
      assert.match(text, /\[cut\]\n.*offset 20/);
    });

    it('tells a missing file from an empty one', async () => {
      await assert.rejects(reads(), /does not exist/);
      put('');
      assert.match((await reads()).text, /0 lines/);
    });
  });

  describe('Write', () => {
    it('creates a file and its folders', async () => {
      const { response } = await writes('x', { file_path: 'b/c.txt' });
      const filePath = path.join(bench.cwd, 'b/c.txt');
      assert.deepEqual(response, {
        type: 'create',
        filePath,
        content: 'x',
        originalFile: null,
        structuredPatch: [],
      });
      assert.equal(content('b/c.txt'), 'x');
    });

    it('replaces a file only once it was read, keeping CRLF and the byte-order mark', async () => {
      put('\uFEFFa\r\n');
      await assert.rejects(writes('b\nc\n'), /Read it before/);
      await reads();
      assert.equal((await writes('b\nc\n')).response.type, 'update');
      assert.equal(content(), '\uFEFFb\r\nc\r\n');
    });

    it('does not undo a change that the model has not seen, even after an Edit', async () => {
      await writes('a=1');
      put('a = 1');
      await edits('1', '2');
      await assert.rejects(writes('a=3'), /has changed/);
      assert.equal(content(), 'a = 2');
    });

    it('gives a patch for a large file that was replaced whole', async () => {
      const lines = (word) => Array.from({ length: 30_000 }, (_, n) => `${word}${n}\n`).join('');
      await writes(lines('a'));
      assert.equal((await writes(lines('b'))).response.structuredPatch[0].lines.length, 60_000);
    });
  });

  describe('Edit', () => {
    it('replaces literally and gives the patch', async () => {
      const filePath = put('a\nb\n');
      assert.deepEqual((await edits('b', '$&$1')).response, {
        filePath,
        oldString: 'b',
        newString: '$&$1',
        replaceAll: false,
        originalFile: 'a\nb\n',
        structuredPatch: [
          { oldStart: 1, oldLines: 2, newStart: 1, newLines: 2, lines: [' a', '-b', '+$&$1'] },
        ],
      });
      assert.equal(content(), 'a\n$&$1\n');
    });

    it('needs exactly one match, or replace_all', async () => {
      put('a a');
      await assert.rejects(edits('z', 'b'), /not found/);
      await assert.rejects(edits('', 'b'), /empty/);
      await assert.rejects(edits('a', 'b'), /2 times/);
      await edits('a', 'b', { replace_all: true });
      assert.equal(content(), 'b b');
    });

    for (const [kind, before, from, to, after] of [
      ['CRLF and a byte-order mark', '\uFEFFa\r\nb\r\n', 'a\nb', 'x\ny', '\uFEFFx\r\ny\r\n'],
      ['CRLF when the match starts at a line end', 'a\r\nb\r\n', '\nb', '\nc\nd', 'a\r\nc\r\nd\r\n'],
      ['mixed line endings', 'a\r\nb\nc\nd\n', 'a\nb', 'x\ny', 'x\r\ny\nc\nd\n'],
    ]) {
      it(`keeps ${kind}`, async () => {
        put(before);
        await edits(from, to);
        assert.equal(content(), after);
      });
    }

    it('keeps a symlink and the mode', async () => {
      const script = put('#!/bin/sh\na\n', 'run.sh');
      symlinkSync('run.sh', path.join(bench.cwd, 'a.txt'));
      await edits('a', 'b');
      assert.ok(lstatSync(path.join(bench.cwd, 'a.txt')).isSymbolicLink());
      assert.equal(statSync(script).mode & 0o777, 0o755);
      assert.equal(content('run.sh'), '#!/bin/sh\nb\n');
    });
  });
});
