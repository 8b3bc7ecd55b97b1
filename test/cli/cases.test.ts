import assert from 'node:assert/strict';
import path from 'node:path';
import { readCases, withCase } from '../../src/hooks/cases';
import { cli, cliJson } from '../support/cli';
import { bash, createWorld, hooksFile } from '../support/world';

const FILE = '.hookline/tests.json';
const GUARD = hooksFile('PreToolUse', { if: 'Bash(rm *)', command: 'echo not that >&2; exit 2' });
const CASES = [
  { name: 'stops rm', event: bash('rm -r a'), expect: 'block', reason: 'not that' },
  { name: 'lets ls go', event: bash('ls'), expect: 'proceed' },
];

function withCases(content: object | string = { cases: CASES }) {
  const world = createWorld();
  world.write('.hookline/hooks.json', GUARD);
  world.write(FILE, content);
  return world;
}

describe('hookline test', () => {
  it('passes while the guard holds, and fails once it is weakened', async () => {
    const world = withCases();
    await world.trust();
    assert.deepEqual(await cli(world, ['test']), {
      code: 0,
      stdout: 'pass  stops rm\npass  lets ls go\n\n2 passed, 0 failed.\n',
      stderr: '',
    });
    world.write('.hookline/hooks.json', hooksFile('PreToolUse', { if: 'Bash(rm -rf *)', command: 'exit 2' }));
    await world.trust();
    const { code, cases } = await cliJson(world, ['test']);
    assert.deepEqual(
      [code, cases.map(({ passed, got }) => `${passed} ${got}`)],
      [1, ['false proceed', 'true proceed']],
    );
  });

  it('runs nothing untrusted, and fails a case whose hook is withheld even if the decision fits', async () => {
    const world = withCases({ cases: [CASES[1]] });
    world.write('.hookline/hooks.json', hooksFile('PreToolUse', 'touch ran'));
    const { code, stdout } = await cli(world, ['test']);
    assert.deepEqual([code, world.read('ran')], [1, undefined]);
    assert.match(stdout, /withheld.*touch ran/);
    assert.deepEqual([(await cli(world, ['test', '--access', 'full'])).code, world.read('ran')], [0, '']);
  });

  for (const [hook, expect] of [
    [{ command: 'echo no policy >&2; exit 1' }, 'proceed'],
    [{ command: 'echo no policy >&2; exit 1', onFailure: 'block' }, 'block'],
    [{ command: 'node gone.js', onFailure: 'block' }, 'block'],
  ] as const)
    it(`fails a case that gets ${expect} only because its guard is broken: ${hook.command}`, async () => {
      const world = withCases({ cases: [{ event: bash(), expect }] });
      world.write('.hookline/hooks.json', hooksFile('PreToolUse', hook));
      const { code, stdout } = await cli(world, ['test', '--access', 'full']);
      assert.equal(code, 1);
      assert.match(stdout, /A hook that it matches failed/);
    });

  it('passes a case that names a failure as its reason', async () => {
    const world = withCases({ cases: [{ event: bash(), expect: 'block', reason: 'must succeed' }] });
    world.personal(hooksFile('PreToolUse', { command: 'exit 1', onFailure: 'block' }));
    assert.equal((await cli(world, ['test'])).code, 0);
  });

  it("finds the project's cases from a subfolder, and says when nothing fits one", async () => {
    const world = withCases({
      cases: [CASES[0], { ...CASES[0], event: { ...bash('rm a'), tool_name: 'Bsah' } }],
    });
    world.write('.git/HEAD', '');
    await world.trust();
    const { stdout } = await cli(world, ['test'], '', path.dirname(world.write('sub/file', '')));
    assert.match(stdout, /No hook ran and no rule fits[^]*1 passed, 1 failed/);
  });

  for (const [change, message] of [
    [{ reason: 'other words' }, /reason lacks "other words"/],
    [{ reason: undefined, reasons: 'x' }, /Did you mean "reason"/],
    [{ reason: undefined, expectReason: 'x' }, /Nothing reads "expectReason"/],
    [{ reason: undefined, event: { ...bash('rm a'), reason: 'x' } }, /belongs beside "expect"/],
    [{ expect: 'deny' }, /must be one of/],
    [{ event: undefined }, /has no "event"/],
    [{ event: { hook_event_name: 'PreToolUse' } }, /tool_name/],
  ] as const)
    it(`fails a case with ${message}, and runs the next`, async () => {
      const world = withCases({ cases: [{ ...CASES[0], ...change }, CASES[1]] });
      await world.trust();
      const { code, cases } = await cliJson(world, ['test']);
      assert.deepEqual([code, cases[1].passed], [1, true]);
      assert.match(cases[0].messages[0], message);
    });

  for (const [content, message] of [
    [{ cases: [] }, /has no cases/],
    [CASES, /must hold/],
    [`{"cases": [{}],\n"cases": ${JSON.stringify([CASES[1]])}}`, /:2: "cases" is there twice/],
    ['{\n"cases": [{]}', /tests.json:2/],
  ] as const)
    it(`never passes a file that says ${message}`, async () => {
      const { code, stderr } = await cli(withCases(content), ['test']);
      assert.notEqual(code, 0);
      assert.match(stderr, message);
    });

  it('reads a file with a byte order mark, CRLF, comments and a trailing comma', async () => {
    const world = withCases(`\ufeff// Ours\r\n{"cases": [\r\n${JSON.stringify(CASES[0])},\r\n]}`);
    await world.trust();
    assert.equal((await cli(world, ['test'])).code, 0);
  });
});

describe('saving a case', () => {
  it('starts a file, or adds to one and keeps its comments', () => {
    const first = withCase(FILE, '// Ours\n', CASES[0]);
    const text = withCase(FILE, first, CASES[1]);
    const names = readCases(FILE, { kind: 'read', bytes: Buffer.from(text) }).map(({ name }) => name);
    assert.deepEqual([text.startsWith('// Ours'), names], [true, ['stops rm', 'lets ls go']]);
    assert.throws(() => withCase(FILE, '{"cases": [', CASES[0]), /tests.json:1/);
  });
});
