import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { parseWithNested } from '../../src/hooks/shell/hookLine';
import { parseShell, TOO_DEEP } from '../../src/hooks/shell/line';
import { loadProblemsOf } from '../../src/hooks/sources/group';
import { answering, bash, createWorld, hooksFile } from '../support/world';

const MIB = 2 ** 20;
const JSON_FILE = '.hookline/hooks.json';
const json = (hooks = 1, more = '') =>
  `{${more}"hooks": {"Stop": [${Array(hooks).fill('{"command": "true"}')}]}}`;
const yaml = (hooks = 1, more = '') => `${more}hooks:\n${'- {event: Stop, command: ls}\n'.repeat(hooks)}`;
/** The file's own top level is the first. */
const nested = (levels: number) => '['.repeat(levels - 1) + ']'.repeat(levels - 1);
const indented = (levels: number) => `\n${'- '.repeat(levels - 1)}x`;

const problemsIn = (world) => loadProblemsOf(world.group()).map(({ message }) => message);

function guardedBy(command: string) {
  const world = createWorld();
  world.personal(hooksFile('PreToolUse', command));
  return world;
}

describe('limits', () => {
  const files: [string, number, (size: number) => string, RegExp][] = [
    [JSON_FILE, 2 * MIB, (bytes) => json().padEnd(bytes), /larger than 2 MiB/],
    ['dynamo.yaml', 2 * MIB, (bytes) => `${yaml()}#`.padEnd(bytes), /larger than 2 MiB/],
    [JSON_FILE, 64, (levels) => json(1, `"x": ${nested(levels)},`), /more than 64 levels/],
    ['dynamo.yaml', 64, (levels) => yaml(1, `x: ${nested(levels)}\n`), /more than 64 levels/],
    ['.dynamo/hooks/a.yaml', 64, (levels) => yaml(1, `x:${indented(levels)}\n`), /more than 64 levels/],
    [JSON_FILE, 1000, json, /more than 1,?000 hooks/],
    ['dynamo.yaml', 1000, yaml, /more than 1,?000 hooks/],
  ];
  for (const [file, limit, textOf, refusal] of files) {
    it(`load ${file} at the limit of ${limit}, and refuse one more`, () => {
      const world = createWorld();
      world.write(file, textOf(limit));
      assert.deepEqual([world.hooks().length > 0, problemsIn(world)], [true, []]);
      world.write(file, textOf(limit + 1));
      assert.equal(world.hooks().length, 0);
      assert.match(problemsIn(world)[0], refusal);
    });
  }

  it('refuse a pipe or a folder in place of a file, without waiting on it', () => {
    const world = createWorld();
    mkdirSync(path.join(world.folder, JSON_FILE), { recursive: true });
    execFileSync('mkfifo', [path.join(world.folder, 'dynamo.yaml')]);
    assert.equal(problemsIn(world).filter((message) => /not a regular file/.test(message)).length, 2);
  });

  it('read 32 nested substitutions, and only what comes before any more', () => {
    const within = (levels) => parseShell('a $('.repeat(levels) + 'b' + ')'.repeat(levels));
    assert.deepEqual([within(32).error, within(33).error], [undefined, TOO_DEEP]);
    assert.equal(parseShell('a $(b) ${c}\n'.repeat(1000)).error, undefined);
    for (const opener of ['$(*', '`$(', '${x:-a', '<<<$((', '"$(']) {
      const { commands, error } = parseShell(`./guard.sh; ${opener.repeat(100_000)}`);
      assert.deepEqual([commands[0].words[0].value, error], ['./guard.sh', TOO_DEEP]);
    }
  });

  it('keep evals inside substitutions from multiplying', () => {
    const { commands } = parseWithNested(`${'eval $('.repeat(30)}a${')'.repeat(30)}`);
    assert.ok(commands.length < 1000, `${commands.length} commands`);
  });

  it('deliver an event of 32 MiB whole, and ask about one byte more', async () => {
    const session = guardedBy('wc -c >&2; exit 2').unstarted();
    const room = 32 * MIB - Number((await session.fire(bash(''))).reason);
    assert.equal(Number((await session.fire(bash('x'.repeat(room)))).reason), 32 * MIB);
    // The same number of characters: it is bytes that count.
    const { decision, reason } = await session.fire(bash('é'.padEnd(room, 'x')));
    assert.equal(decision, 'ask');
    assert.match(reason, /larger than 32 MiB/);
  });

  for (const stream of [1, 2]) {
    it(`read 1 MiB of stream ${stream} whole, and say so when one byte more is cut`, async () => {
      const warningsAt = async (bytes) =>
        (await guardedBy(`yes | head -c ${bytes} >&${stream}`).fire()).warnings.join();
      assert.equal(await warningsAt(MIB), '');
      assert.match(await warningsAt(MIB + 1), /first and last 512 KiB/);
    });
  }

  it('pass on a reminder of 10,000 characters whole, and cut one more visibly', async () => {
    const remind = (text) => guardedBy(answering({ additionalContext: text })).fire();
    const text = 'x'.repeat(10_000);
    const [whole, cut] = [await remind(text), await remind(`${text}§`)];
    assert.deepEqual([whole.context[0].includes(text), whole.warnings], [true, []]);
    assert.deepEqual([cut.context[0].includes('§'), cut.warnings.length], [false, 1]);
  });
});
