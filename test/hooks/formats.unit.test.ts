import assert from 'node:assert/strict';
import { mkdirSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { readHooksFile } from '../../src/hooks/formats/hooksFile';
import { scratchDir } from '../support/scratch';
import { createWorld, hooksFile } from '../support/world';

const parse = (text, format: 'claude' | 'hookline' = 'claude') =>
  readHooksFile('/hooks.json', { kind: 'read', bytes: Buffer.from(text) }, format);
const HANDLER = '{"type": "command", "command": "good"}';
const GROUP = `{"hooks": [${HANDLER}]}`;
const onStop = (entries) => `{"hooks": {\n"Stop": [\n${entries}\n]}}`;
const linesOf = ({ problems }) => problems.map(({ severity, line }) => `${severity} ${line}`);
const commandsRun = async (world) => (await world.fire()).runs.map((run) => run.command);

describe('reading a hooks file', () => {
  const loose: [string, string, number?][] = [
    ['a clean file', onStop(GROUP)],
    ['a byte-order mark', `\ufeff${onStop(GROUP)}`],
    ['CRLF', onStop(GROUP).replaceAll('\n', '\r\n')],
    ['unknown keys', `{"x": 1, "hooks": {"note": "hi", "Stop": [{"y": [], "hooks": [${HANDLER}]}]}}`],
    ['a comment', onStop(`/* why */ ${GROUP}`), 3],
    ['a trailing comma', onStop(`${GROUP},`), 4],
    ['an event in lower case', onStop(GROUP).replace('Stop', 'stop'), 2],
    ['a handler without a type', onStop('{"hooks": [{"command": "good"}]}'), 3],
    ['a handler without a group', onStop(HANDLER), 3],
    ['no hooks wrapper', `{\n"Stop": [${GROUP}]}`, 2],
    ['an object for a list', `{"hooks": {"Stop":\n${GROUP}}}`, 2],
    ['a timeout in quotes', onStop(GROUP.replace('"type"', '"timeout": "600", "type"')), 3],
  ];
  for (const [name, text, warnedLine] of loose) {
    it(`loads ${name}, and warns only where Claude Code would skip it`, () => {
      const [claude, own] = [parse(text), parse(text, 'hookline')];
      for (const { hooks } of [claude, own]) {
        assert.deepEqual(
          hooks.map((hook) => [hook.event, hook.command, hook.timeoutMs]),
          [['Stop', 'good', 600_000]],
        );
      }
      assert.deepEqual(linesOf(claude), warnedLine ? [`warning ${warnedLine}`] : []);
      assert.deepEqual(own.problems, []);
    });
  }

  it('finds nothing wrong with an empty file', () => {
    for (const text of ['', ' \r\n', '\ufeff', '// later', '{}', '{"hooks": {}}', '{"hooks": null}']) {
      const { readable, hooks, problems } = parse(text);
      assert.deepEqual([readable, hooks, problems], [true, [], []], text);
    }
  });

  const badEntries: [string, RegExp][] = [
    [`{"matcher": {}, "hooks": [${HANDLER}]}`, /"matcher" must be text/],
    ['{"hooks": [{"type": "http"}]}', /Stop hook of type "http" is not supported/],
    ['{"hooks": [{"type": ["command"], "command": "x"}]}', /type "\["command"\]" is not supported/],
    ['{"hooks": [{"type": "command"}]}', /needs a "command"/],
    ['{"command": " "}', /needs a "command"/],
    ['{"command": "x", "args": [1]}', /"args" must be a list/],
    ['{"command": "x", "if": true}', /"if" must be text/],
    ['{"command": "x", "shell": "zsh"}', /"shell" must be/],
    ['"echo hi"', /must be an object/],
    ['], "Stpo": [{"command": "x"}], "SessionEnd": [', /"Stpo" is not a hook event/],
  ];
  for (const [entry, cause] of badEntries) {
    it(`drops only the entry ${entry}`, () => {
      const { hooks, problems } = parse(onStop(`${GROUP},\n${entry}`), 'hookline');
      assert.deepEqual(
        hooks.map((hook) => [hook.command, hook.line]),
        [['good', 3]],
      );
      assert.deepEqual(
        problems.map(({ line, dropsHooks }) => [line, dropsHooks]),
        [[4, true]],
      );
      assert.match(problems[0].message, cause);
    });
  }

  const badFiles: [string | Buffer, number, RegExp][] = [
    [onStop(`${GROUP}\n${GROUP}`), 4, /^The file is not valid JSON: a comma is missing/],
    [onStop('<<<<<<< HEAD'), 3, /merge conflict/],
    [onStop('{"command": "C:\\x"}'), 3, /backslash/],
    ['[]', 1, /must hold an object/],
    [`{\n"hooks": [${HANDLER}]}`, 2, /"hooks" is a list/],
    [`{"a": ${'['.repeat(64)}${']'.repeat(64)}}`, 1, /64 levels/],
    ['['.repeat(200_000), 1, /levels deep/],
    [onStop(Array(1001).fill(GROUP).join(',\n')), 1003, /more than 1,000 hooks/],
    [Buffer.from('{"é": 1}', 'latin1'), 1, /not UTF-8/],
  ];
  for (const [text, line, cause] of badFiles) {
    it(`refuses a file with the cause ${cause}`, () => {
      const file = parse(text);
      assert.deepEqual([file.readable, file.hooks, linesOf(file)], [false, [], [`error ${line}`]]);
      assert.match(file.problems[0].message, cause);
    });
  }
});

describe('loading hooks', () => {
  const unreadable: [RegExp, (file: string, world) => unknown][] = [
    [/not a regular file/, (file) => mkdirSync(file)],
    [/link to a file that does not exist/, (file) => symlinkSync('gone', file)],
    [/larger than 2 MiB/, (_, world) => world.project(' '.repeat(2 ** 21 + 1))],
  ];
  for (const [cause, spoil] of unreadable) {
    it(`runs the other files' hooks and says ${cause}`, async () => {
      const world = createWorld();
      world.write('.claude/settings.local.json', hooksFile('PreToolUse', ': local'));
      spoil(path.join(world.folder, '.claude/settings.json'), world);
      await world.trust();
      assert.deepEqual(await commandsRun(world), [': local']);
      assert.match(world.notices[0].text, cause);
    });
  }

  it('runs groups and files in order, and identical hooks once', async () => {
    const world = createWorld();
    world.write(
      '.claude/settings.local.json',
      hooksFile('PreToolUse', ': 4', { command: ': 1', timeout: 9 }),
    );
    world.project(hooksFile('PreToolUse', ': 3', ': 1'));
    world.write('.hookline/hooks.json', hooksFile('PreToolUse', ': 2', ': 2'));
    world.personal(hooksFile('PreToolUse', ': 1'));
    await world.trust();
    assert.deepEqual(await commandsRun(world), [': 1', ': 2', ': 3', ': 4', ': 1']);
  });

  it('loads a file once when a link or the open home folder reaches it again', async () => {
    const home = scratchDir();
    const world = createWorld({ home, folder: home });
    const personal = world.personal(hooksFile('PreToolUse', ': once'));
    mkdirSync(path.join(home, '.claude'));
    symlinkSync(personal, path.join(home, '.claude/settings.json'));
    assert.deepEqual(world.hooks(), []);
    assert.deepEqual(await commandsRun(world), [': once']);
  });

  it('lets disableAllHooks stop only Claude Code files, and applies no env block', async () => {
    const world = createWorld();
    world.personal(hooksFile('PreToolUse', 'echo "[$SET]" > seen'));
    world.write('.hookline/hooks.json', hooksFile('PreToolUse', ': own'));
    world.project({ ...hooksFile('PreToolUse', ': claude'), env: { SET: 'x' } });
    world.write('.claude/settings.local.json', { disableAllHooks: true });
    await world.trust();
    assert.deepEqual((await commandsRun(world)).slice(1), [': own']);
    assert.equal(world.read('seen'), '[]\n');
  });

  it('sees a same-size edit whose modification time is put back', () => {
    const world = createWorld();
    for (let edit = 100; edit < 200; edit++) {
      const file = world.project(hooksFile('Stop', `: ${edit}`));
      utimesSync(file, 1000, 1000);
      assert.equal(statSync(file).mtimeMs, 1_000_000);
      assert.equal(world.hooks()[0].hook.command, `: ${edit}`);
    }
  });
});
