import assert from 'node:assert/strict';
import path from 'node:path';
import { readHooksFile } from '../../src/hooks/formats/hooksFile';
import { openChat } from '../support/chat';
import { cliJson } from '../support/cli';
import { scratchDir, write } from '../support/scratch';
import { call } from '../support/scriptedModel';
import { createWorld, hooksFile } from '../support/world';

const EXAMPLES = `hooks:
  - event: PreToolUse
    matcher: run_command
    if: docker
    command: "echo 'no docker' >&2; exit 2"
  - event: PostToolUse
    matcher: edit_file
    command: jq -r '.toolInput.path' | xargs -r npx eslint --fix
  - event: Stop
    command: npm run build 2>&1 || exit 1
    timeout: 30000
`;

const parse = (text) => readHooksFile('/dynamo.yaml', { kind: 'read', bytes: Buffer.from(text) }, 'dynamo');

async function chatWithExamples(npm = 'true') {
  const bin = scratchDir('bin');
  write(bin, 'npm', `#!/bin/sh\n${npm}\n`);
  write(bin, 'npx', '#!/bin/sh\necho "$@" > linted\n');
  const pick =
    'process.argv[2].split(".").slice(1).reduce((at, key) => at[key], JSON.parse(fs.readFileSync(0)))';
  write(bin, 'jq', `#!/bin/sh\nexec '${process.execPath}' -p '${pick}' -- "$@"\n`);
  const world = createWorld({ env: { PATH: `${bin}${path.delimiter}${process.env.PATH}` } });
  world.write('dynamo.yaml', EXAMPLES);
  await world.trust();
  return { world, ...(await openChat(world)) };
}

describe('Dynamo hooks', () => {
  it('blocks only the commands that mention docker', async () => {
    const { world, say } = await chatWithExamples();
    const { model } = await say('go', [
      call('Bash', { command: 'touch blocked # docker' }),
      call('Bash', { command: 'touch allowed' }),
    ]);
    assert.match(model.results[0], /no docker/);
    assert.deepEqual([world.read('blocked'), world.read('allowed')], [undefined, '']);
  });

  it('lints the file that was written', async () => {
    const { world, say } = await chatWithExamples();
    const file = path.join(world.folder, 'a.js');
    await say('go', [call('Write', { file_path: file, content: 'a' })]);
    assert.equal(world.read('linted'), `eslint --fix ${file}\n`);
  });

  it('sends a failed build back to the model', async () => {
    const { world, say } = await chatWithExamples('[ -e fixed ] || { echo "build broke" >&2; exit 7; }');
    const { model } = await say('go', ['done', call('Bash', { command: 'touch fixed' }), 'done']);
    assert.match(JSON.stringify(model.requests[1]), /build broke/);
    assert.equal(model.requests.length, 3);
    assert.equal(world.hooks()[2].hook.timeoutMs, 30_000);
  });

  it('reads aliases, merge keys, block scalars and unquoted words', () => {
    const { hooks, problems } = parse(`base: &base {event: Stop, timeout: 5, command: &cmd true}
hooks:
  - <<: *base
    timeout: 7
  - event: stop
    if: 8080
    command: |
      a
      b
  - {event: PreToolUse, matcher: ^edit_file$, command: *cmd}
`);
    assert.deepEqual(problems, []);
    assert.deepEqual(
      hooks.map(({ command }) => command),
      ['true', 'a\nb\n', 'true'],
    );
    assert.equal(hooks[0].timeoutMs, 7);
    assert.deepEqual([hooks[1].line, hooks[1].condition.text], [7, '8080']);
    assert.equal(hooks[2].matcher, '^(?:Edit|Write)$');
  });

  it('reads every kind of line break', () => {
    for (const end of ['\r\n', '\r'])
      assert.deepEqual(
        parse(EXAMPLES.replaceAll('\n', end)).hooks.map(({ line }) => line),
        [5, 8, 10],
      );
  });

  it('finds nothing wrong with a file that has no hooks', () => {
    for (const text of ['', '# note\n', 'model: x\n', 'hooks:\n', '- a\n', '---\nhooks: []\n---\n']) {
      const { hooks, problems } = parse(text);
      assert.deepEqual([hooks, problems], [[], []], text);
    }
  });

  it('warns when YAML takes the start of a command for a tag', () => {
    assert.match(parse('- event: Stop\n  command: ! grep x y').problems[0].message, /as a tag/);
  });

  for (const [line, warns] of [
    ['command: echo policy #12 >&2; exit 2', true],
    ['command: echo "a # b"', true],
    ['command: echo see #general', true],
    ['command: echo rule # 12 >&2; exit 2', true],
    ['command: npm test # lint && test; see #12', false],
    ['command: npm test #fast', false],
    ['command: "echo #12" #12', false],
  ] as const) {
    it(`${warns ? 'warns of' : 'accepts'} the comment in ${line}`, () => {
      const { problems } = parse(`- event: Stop\n  ${line}\n  timeout: 5000 #5s`);
      assert.deepEqual(
        problems.map(({ message }) => /as a comment/.test(message)),
        warns ? [true] : [],
      );
    });
  }

  const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
  for (const [name, text, cause] of [
    ['broken YAML', 'hooks:\n  - event: Stop\n   command: x', /not valid YAML: .* on line 3/],
    ['a repeated key', 'hooks: []\nhooks: []', /"hooks" is repeated on line 2/],
    ['an alias bomb', ['a0: &a0 x', ...levels].join('\n'), /aliases expand/],
    ['an alias inside itself', 'a: &a [*a]', /no anchor/],
    ['deep nesting', '['.repeat(1_000_000), /levels deep/],
  ] as const) {
    it(`names ${name}, and runs the other files`, async () => {
      const world = createWorld();
      world.write('dynamo.yaml', text);
      world.project(hooksFile('PreToolUse', 'touch ran'));
      await world.trust();
      await world.fire();
      assert.match(world.group().files.at(-1).content.problems[0].message, cause);
      assert.equal(world.read('ran'), '');
    });
  }

  it('checks a named file in the format that its name implies', async () => {
    const world = createWorld();
    world.write('any.yml', EXAMPLES);
    world.write('.craft/hooks.json', { hooks: { Stop: [{ command: 'true' }] } });
    const { files } = await cliJson(world, ['check', 'any.yml', '.craft/hooks.json']);
    assert.deepEqual(
      files.map(({ hookCount, problems }) => [hookCount, problems]),
      [
        [3, []],
        [1, []],
      ],
    );
  });
});
