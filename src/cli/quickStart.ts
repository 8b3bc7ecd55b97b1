// Starts the relay's copy of the command line from the code that earlier starts compiled, which saves a quarter.
// Node.js 20 has no such cache of its own.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Script } from 'node:vm';
import { quietly } from '../base/errors';

/** Each start adds the functions that its event needed, until the usual events have been seen. */
const LEARNING_STARTS = 8;
const DIGEST_BYTES = 32;

const program = path.join(__dirname, 'cli.js');
const cacheFile = path.join(__dirname, 'cli.cache');
const source = readFileSync(program);

/** V8 would take code that is damaged, or that was compiled from another text of the same length. */
function digestOf(content: Buffer): Buffer {
  return createHash('sha256').update(source).update(content).digest();
}

// The file holds a digest, a byte that counts the starts, and the code.
const stored = quietly(() => readFileSync(cacheFile)) ?? Buffer.alloc(0);
const content = stored.subarray(DIGEST_BYTES);
const isSound = digestOf(content).equals(stored.subarray(0, DIGEST_BYTES));

const script = new Script(
  `(function (require, module, exports, __filename, __dirname) {${source.toString().replace(/^#!.*/, '')}\n})`,
  {
    filename: program,
    cachedData: isSound ? content.subarray(1) : undefined,
  },
);
const starts = isSound && !script.cachedDataRejected ? (content[0] ?? 0) : 0;
if (starts < LEARNING_STARTS)
  process.on('exit', () => {
    const next = Buffer.concat([Buffer.of(starts + 1), script.createCachedData()]);
    quietly(() => writeFileSync(cacheFile, Buffer.concat([digestOf(next), next]), { mode: 0o600 }));
  });

const start = script.runInThisContext() as (...context: unknown[]) => void;
start(createRequire(program), {}, {}, program, __dirname);
