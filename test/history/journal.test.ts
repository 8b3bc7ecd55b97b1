import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { hash } from '../../src/base/hash';
import { DAY_MS, Journal, MAX_JOURNAL_BYTES } from '../../src/history/journal';
import { statePath } from '../../src/hooks/places';
import { cli, cliJson } from '../support/cli';
import { program } from '../support/program';
import { scratchDir, write } from '../support/scratch';
import { answering, bash, createWorld, hooksFile } from '../support/world';

const run = (id, fields = {}) => ({
  id,
  hookId: 'a',
  at: Date.now(),
  agent: 'Copilot',
  result: 'ran',
  exitCode: 0,
  ms: 1,
  ...fields,
});

function setUp(options?) {
  const world = createWorld(options);
  const journal = new Journal(world.places);
  const dir = statePath(world.places, 'journal-1', hash(world.folder));
  return Object.assign(world, {
    journal,
    add: (...runs) => journal.add(world.folder, { runs, traces: [] }),
    ids: () => world.recordedRuns().map(({ id }) => id),
    files: () =>
      readdirSync(dir)
        .filter((name) => name.endsWith('.jsonl'))
        .map((name) => path.join(dir, name)),
  });
}

describe('the journal', () => {
  it('takes entries from many processes at once, and loses none when some are killed', async () => {
    const world = setUp();
    const written = await Promise.all(
      [0, 1, 2, 3, 4, 5].map(async (number) => {
        const args = [program('appender'), world.folder, `agent${number}`, '400'];
        const child = spawn(process.execPath, args, { env: world.env });
        let output = '';
        child.stdout.on(
          'data',
          (text) => (output += text).length > 500 && number < 3 && child.kill('SIGKILL'),
        );
        await once(child, 'close');
        return output.split('\n').slice(0, -1);
      }),
    );
    const kept = new Set(world.ids());
    assert.deepEqual([written[5].length, written.flat().filter((id) => !kept.has(id))], [400, []]);
  });

  it('reads on past an entry that was cut short, and gives a follower each entry once', () => {
    const world = setUp();
    const follow = world.journal.follower(() => 0);
    const news = () => [...follow([world.folder])].flatMap(({ runs }) => runs.map(({ id }) => id));
    world.add(run('before'));
    appendFileSync(world.files()[0], '{"id": "cut", "hoo');
    assert.deepEqual(news(), ['before']);
    world.add(run('after'), run('large', { tool: 'x'.repeat(200_000) }));
    world.add(run('next file'));
    assert.deepEqual([news().sort(), news()], [['after', 'large', 'next file'], []]);
  });

  it('stays within its size by dropping uneventful runs, and forgets after 30 days', () => {
    const world = setUp();
    const longAgo = Date.now() - 31 * DAY_MS;
    world.add(run('old', { result: 'blocked', at: longAgo, tool: 'x'.repeat(200_000) }));
    utimesSync(world.files()[0], longAgo / 1000, longAgo / 1000);
    world.add(run('failed', { result: 'failed', exitCode: 1 }));
    for (let index = 0; index < 250; index++) world.add(run(String(index), { tool: 'x'.repeat(100_000) }));

    const size = world.files().reduce((sum, file) => sum + statSync(file).size, 0);
    assert.ok(size < MAX_JOURNAL_BYTES && size > MAX_JOURNAL_BYTES / 2);
    assert.deepEqual(
      ['failed', '249', '0'].map((id) => world.ids().includes(id)),
      [true, true, false],
    );
    assert.ok(!world.files().some((file) => readFileSync(file, 'utf8').includes('"old"')));
    assert.equal(statSync(world.files()[0]).mode & 0o077, 0);
  });

  it('forgets a folder once its last entry has gone', () => {
    const world = setUp();
    world.add(run('old'));
    for (const file of world.files()) utimesSync(file, 0, 0);
    const other = scratchDir('other');
    world.journal.add(other, { runs: [run('new')], traces: [] });
    assert.deepEqual(readdirSync(statePath(world.places, 'journal-1')), [hash(other)]);
  });

  it("clears one folder's part, with what waits in its inbox", () => {
    const world = setUp();
    const other = scratchDir('other');
    world.add(run('here'));
    world.journal.add(other, { runs: [run('there')], traces: [] });
    write(statePath(world.places, 'inbox', hash(world.folder)), '1.json', {
      format: 1,
      runs: [run('waiting')],
    });
    world.journal.clear([world.folder]);
    assert.deepEqual(
      [...world.journal.runs(undefined)].flat().map(({ id }) => id),
      ['there'],
    );
  });

  it("takes in an inbox, apart from damaged files and a newer Hookline's", () => {
    const world = setUp();
    const inbox = statePath(world.places, 'inbox', hash(world.folder));
    const files = [
      { format: 1, runs: [run('waiting')] },
      '{"format": 1, "ru',
      { format: 1, runs: 7 },
      { format: 2 },
    ];
    files.forEach((content, index) => write(inbox, `${index}.json`, content));
    assert.deepEqual([world.ids(), world.ids(), readdirSync(inbox)], [['waiting'], ['waiting'], ['3.json']]);
  });

  for (const recordInputs of [false, true])
    it(`holds ${recordInputs ? 'redacted' : 'no'} input with recordInputs ${recordInputs}`, async () => {
      const world = setUp();
      const secret = `ghp_${'a1B2'.repeat(9)}`;
      await world.store.decide({ settings: { recordInputs } });
      world.personal(hooksFile('PreToolUse', 'grep -o "ghp_[a-zA-Z0-9]*" >&2; exit 2'));
      await cli(world, ['fire'], bash(`deploy-tool --token ${secret}`));
      const text = world
        .files()
        .map((file) => readFileSync(file, 'utf8'))
        .join();
      assert.deepEqual([text.includes('deploy-tool'), text.includes(secret)], [recordInputs, false]);
    });
});

describe('hookline log and stats', () => {
  it('count what hooks and rules did, from a subfolder too, and leave tests out', async () => {
    const world = setUp();
    const ask = answering({ permissionDecision: 'ask' });
    world.personal({
      ...hooksFile(
        'PreToolUse',
        { if: 'Bash(rm *)', command: 'exit 2' },
        { if: 'Bash(npm *)', command: ask },
        { if: 'Bash(ls)', command: 'exit 3' },
      ),
      permissions: { deny: ['Bash(curl *)'] },
    });
    world.write('.hookline/tests.json', { cases: [{ event: bash('rm a'), expect: 'block' }] });
    world.write('.git/HEAD', '');
    for (const command of ['rm a', 'rm b', 'npm i', 'ls', 'curl x'])
      await cli(world, ['fire'], bash(command));
    assert.equal((await cli(world, ['test'])).code, 0);

    const { hooks } = await cliJson(world, ['stats'], '', path.dirname(world.write('sub/file', '')));
    assert.deepEqual(
      Object.fromEntries(
        hooks.map(({ command, runs, blocked, asked, failed }) => [command, [runs, blocked, asked, failed]]),
      ),
      { 'exit 2': [2, 2, 0, 0], [ask]: [1, 0, 1, 0], 'exit 3': [1, 0, 0, 1], 'Bash(curl *)': [1, 1, 0, 0] },
    );
    const { runs } = await cliJson(world, ['log']);
    assert.deepEqual(
      runs.filter(({ test }) => !test).map(({ result }) => result),
      ['blocked', 'blocked', 'asked', 'failed', 'blocked'],
    );
  });

  it('take in the subfolders and worktrees in which the hooks apply, and so does clearing', async () => {
    const world = setUp();
    world.personal(hooksFile('PreToolUse', 'exit 1'));
    const folderWith = (file, text = '') => path.dirname(world.write(file, text));
    const record = folderWith('.git/worktrees/tree/gitdir', path.join(world.folder, 'tree/.git'));
    const [sub, tree] = [folderWith('sub/file'), folderWith('tree/.git', `gitdir: ${record}`)];
    const otherRepository = folderWith('vendor/.git');
    for (const folder of [sub, tree, otherRepository]) await cli(world, ['fire'], bash(), folder);
    const foldersIn = async (...args) =>
      (await cliJson(world, ['log', ...args])).runs.map(({ folder }) => folder);

    assert.deepEqual(await foldersIn(), [sub, tree]);
    assert.ok((await cli(world, ['log'])).stdout.includes(tree));
    new Journal(world.places).clear([world.folder]);
    assert.deepEqual(await foldersIn('--all'), [otherRepository]);
  });

  it('line the figures up under their headings', async () => {
    const world = setUp();
    world.add(run('one', { ms: 7, command: 'true' }));
    assert.deepEqual((await cli(world, ['stats'])).stdout.split('\n'), [
      '     runs    blocked      asked     failed  median ms     p95 ms  hook',
      '        1          0          0          0          7          7  true',
      '',
    ]);
  });

  it('give the median and the 95th percentile of the span asked for', async () => {
    const world = setUp();
    world.add(...Array.from({ length: 100 }, (_, index) => run(String(index), { ms: index + 1 })));
    world.add(run('earlier', { ms: 9000, at: Date.now() - 2 * DAY_MS }));
    const [{ runs, medianMs, p95Ms }] = (await cliJson(world, ['stats', '--since', '1d'])).hooks;
    assert.deepEqual([runs, medianMs, p95Ms], [100, 50.5, 95]);
    for (const since of ['Monday', '2027-02-31', '2027-02-29T10:00'])
      assert.match((await cli(world, ['log', '--since', since])).stderr, /--since takes a span/);
    for (const since of ['2024-02-29', '2024-02-29T23:30-05:00'])
      assert.equal((await cli(world, ['log', '--since', since])).stderr, '');
  });

  it("print a hook's output as text", async () => {
    const world = setUp();
    world.personal(hooksFile('PreToolUse', String.raw`printf '\033[2Jgone\r\342\200\256x' >&2; exit 2`));
    await cli(world, ['fire'], bash());
    const { stdout } = await cli(world, ['log']);
    assert.match(stdout, /gone/);
    assert.ok(!['\x1b', '\r', '\u202e'].some((sign) => stdout.includes(sign)));
  });
});
