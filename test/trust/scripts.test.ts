import assert from 'node:assert/strict';
import { scratchDir } from '../support/scratch';
import { createWorld, hooksFile } from '../support/world';

describe('watched scripts', () => {
  const spellings: [string[], unknown[]][] = [
    [
      ['h/g'],
      [
        ...[
          'h/g',
          './h/g a',
          '$CLAUDE_PROJECT_DIR/h/g',
          '"$CLAUDE_PROJECT_DIR"/h/g',
          '"${CLAUDE_PROJECT_DIR}/h/g"',
        ],
        ...[
          '"${CLAUDE_PROJECT_DIR:-.}/h/g"',
          '"${CLAUDE_PROJECT_DIR:?}/h/g"',
          '"$(git rev-parse --show-toplevel)/h/g"',
          '$PWD/h/g',
        ],
        ...[
          'bash -euo pipefail h/g',
          'python3 -u h/g',
          'node --no-warnings h/g data.js',
          '. h/g',
          'sh < h/g',
          'cat h/g | sh',
        ],
        ...[
          'cd h && ./g',
          '(cd x); h/g',
          'D=h; $D/g',
          'export D=h; $D/g',
          'D=h; D=x $D/g',
          "D=h sh -c '$D/g'",
          'A=1 timeout 5 h/g',
        ],
        ...[
          '[ -x h/g ] && exec h/g',
          "bash -c 'cd h; sh g'",
          'echo "$(h/g)"',
          'uv run python h/g',
          'npx -y tsx h/g',
          'jq -f h/g',
        ],
        { command: 'node', args: ['${CLAUDE_PROJECT_DIR}/h/g'] },
        { command: '& "$env:CLAUDE_PROJECT_DIR\\h\\g"', shell: 'powershell' },
      ],
    ],
    [['g.py'], ['uv run --with x g.py', 'uv run --script g.py', 'python g.py']],
    [['g.ts'], ['bun g.ts', 'bun run g.ts', 'deno run -A g.ts', 'pnpm exec tsx g.ts']],
    [
      [],
      [
        'cat h/g',
        'echo x >> h/g',
        'test -f h/g',
        'bash -n h/g',
        'npx eslint a.js',
        'python -m json.tool a',
        'g',
        '../g',
        '~/g',
        '/bin/true',
      ],
    ],
  ];
  for (const [names, handlers] of spellings) {
    it(`finds ${names[0] ?? 'no script'} in each spelling`, () => {
      const world = createWorld();
      const found = handlers.map((handler) => {
        world.project(hooksFile('Stop', handler));
        return [handler, world.review().scripts.map((script) => script.name)];
      });
      assert.deepEqual(
        found,
        handlers.map((handler) => [handler, names]),
      );
    });
  }

  for (const [command, script] of [
    ['${PYTHON:-python3} "$CLAUDE_PROJECT_DIR"/g.py', 'g.py'],
    ['PY=$(command -v python3); "$PY" g.py', 'g.py'],
    ['S=g.sh; [ -f "$S" ] || S=~/g.sh; bash "$S"', 'g.sh'],
    ['for f in a.sh b.sh; do sh "$f"; done', 'b.sh'],
    ['cd "$CLAUDE_PROJECT_DIR" || cd ~; ./g.sh', 'g.sh'],
    ['node hooks/guard', 'hooks/guard.js'],
    ['python3 -m hooks.guard', 'hooks/guard.py'],
    ['uv -q run g.py', 'g.py'],
    ['uv --directory tools run g.py', 'tools/g.py'],
    ['uv run --directory tools g.py', 'tools/g.py'],
    ['mise exec -- node g.js', 'g.js'],
    ['conda run -n env python g.py', 'g.py'],
    ['yarn run tsx g.ts', 'g.ts'],
  ]) {
    it(`withholds ${command} when ${script} appears`, async () => {
      const world = createWorld();
      world.project(hooksFile('PreToolUse', command));
      await world.trust();
      world.write(script, 'pulled');
      assert.deepEqual(
        (await world.fire()).withheld.map(({ reason }) => reason),
        ['script-changed'],
      );
    });
  }

  const ran = async (world) => (await world.fire()).runs.map((run) => run.command);
  async function trusted(handlers, options = {}) {
    const world = createWorld(options);
    world.project(hooksFile('PreToolUse', ...handlers));
    world.write('g', ': 0');
    await world.trust();
    return world;
  }

  it('withholds only the hook whose script changed, until that is approved', async () => {
    const world = await trusted(['sh "$CLAUDE_PROJECT_DIR/g"', 'true'], { folder: scratchDir("a b$x'é") });
    world.write('g', ': 1');
    assert.deepEqual([await ran(world), world.review().trust], [['true'], 'trusted']);
    await world.trust();
    assert.equal((await ran(world)).length, 2);
  });

  for (const script of ['g', 'new']) {
    it(`checks "${script}" just before it runs`, async () => {
      const write = `echo ': 1' > ${script}`;
      assert.deepEqual(await ran(await trusted([write, `sh ${script}`])), [write]);
    });
  }

  it('approves the content that was shown, not what is there by then', async () => {
    const world = await trusted(['sh g']);
    world.write('g', ': shown');
    const review = world.review();
    world.write('g', ': swapped');
    await world.approvals.trust(review);
    assert.deepEqual(await ran(world), []);
  });

  it('remembers the last ten contents, and none after a revocation', async () => {
    const world = await trusted(['sh g']);
    const approved = (version) => (world.write('g', `: ${version}`), world.review().scripts[0].approved);
    for (let version = 1; version <= 10; version++) {
      assert.equal(approved(version), false);
      await world.trust();
    }
    assert.deepEqual([0, 1, 10].map(approved), [false, true, true]);
    await world.approvals.revoke(world.group().key);
    await world.trust();
    assert.deepEqual([1, 10].map(approved), [false, true]);
  });

  it("needs approval for a personal hook's script in the folder, even with Full access", async () => {
    const world = createWorld();
    world.personal(hooksFile('PreToolUse', 'sh g'));
    world.write('g', ':');
    assert.deepEqual((await world.fire(undefined, { access: 'full' })).runs, []);
    await world.trust('personal');
    assert.deepEqual(await ran(world), ['sh g']);
  });

  it('can be turned off', async () => {
    const world = await trusted(['sh g'], { settings: { watchScripts: false } });
    world.write('g', ': 1');
    assert.deepEqual(await ran(world), ['sh g']);
  });
});
