import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { hash } from '../../src/base/hash';
import { mentionsThread } from '../../src/hooks/code/mentionsThread';
import { MAX_WATCHED_FILES } from '../../src/hooks/limits';
import { scriptChange } from '../../src/status/changes';
import { fileTree } from '../../src/status/fileTree';
import { reviewedCode } from '../../src/status/reviewedCode';
import { trustQuestion } from '../../src/status/trustQuestion';
import { CodeWatch } from '../../src/trust/code/watch';
import { ROOT, scratchDir, write } from '../support/scratch';
import { bash, createWorld, hooksFile } from '../support/world';

const GUARD = 'sh .claude/hooks/a.sh';
const runs = async (world, options = {}) => (await world.fire(bash(), options)).runs.length;
const waiting = (world, kind?) =>
  world.review(kind).scripts.flatMap(({ name, state, approved }) => (approved ? [] : `${state} ${name}`));
const remove = (world, file) => rmSync(path.join(world.folder, file));

async function trusted(files = {}, ...handlers) {
  const world = createWorld();
  world.project(hooksFile('PreToolUse', ...(handlers.length > 0 ? handlers : [GUARD])));
  for (const [name, text] of Object.entries({ '.claude/hooks/a.sh': ':', ...files })) world.write(name, text);
  await world.trust();
  return world;
}

describe('watched code', () => {
  it('says why a script cannot be shown', async () => {
    const world = await trusted();
    world.write('.claude/hooks/a.sh', `#${'x'.repeat(3e6)}`);
    const [script] = world.review().scripts;
    const { lines } = await scriptChange(script, world.store.current(), world.approvals.blobs);
    assert.match(lines[0].text, /larger than 2 MiB/);
  });

  for (const [how, script] of [
    ['in a thread of its own', path.join(ROOT, 'dist/mentions.js')],
    ['itself, if that thread cannot start', path.join(ROOT, 'dist/missing.js')],
  ])
    it(`follows a large script ${how}`, async () => {
      const world = createWorld();
      world.project(hooksFile('PreToolUse', 'sh large.sh'));
      world.write('large.sh', `${'echo filler\n'.repeat(1000)}node lib/large.js`);
      world.write('lib/large.js', `${'let filler;\n'.repeat(1000)}require('./last')`);
      world.write('lib/last.js', '');
      const [asked, thread] = [[], mentionsThread(script)];
      const watch = new CodeWatch(
        world.places,
        (code) => (asked.push(path.basename(code.file)), thread(code)),
      );
      await watch.look([[world.hooks()[0], world.folder]]);
      const [{ scripts }] = watch.scansOf(world.hooks()[0], world.folder);
      assert.deepEqual(
        scripts.map(({ name }) => name),
        ['large.sh', 'lib/large.js', 'lib/last.js'],
      );
      assert.deepEqual(asked, ['large.sh', 'large.js']);
    });

  it('keeps an edit in sight when a slow look that began before it ends', async () => {
    const world = createWorld();
    world.project(hooksFile('PreToolUse', 'sh large.sh'));
    world.write('large.sh', 'echo filler\n'.repeat(1000));
    const hook = [world.hooks()[0], world.folder] as const;
    const watch = new CodeWatch(world.places, async () => {
      world.write('large.sh', 'echo edited');
      await watch.look([hook]);
      return [];
    });
    assert.equal(await watch.look([hook]), true);
    assert.equal(watch.scansOf(...hook)[0].scripts[0].hash, hash('echo edited'));
  });

  it('takes in a file that is added, and misses one that goes', async () => {
    const world = await trusted({ '.claude/lib/old.py': '' }, GUARD, ': other');
    world.write('.claude/lib/new', '#!/bin/sh');
    assert.deepEqual([await runs(world), waiting(world)], [1, ['new .claude/lib/new']]);
    await world.trust();
    // As on going back to the branch that was approved first.
    remove(world, '.claude/lib/new');
    assert.equal(await runs(world), 2);
    remove(world, '.claude/lib/old.py');
    assert.match((await world.fire()).reason, /old\.py has been deleted/);
    await world.trust();
    assert.deepEqual([await runs(world), world.review().scripts.length], [2, 1]);
  });

  it('misses an import that goes, and takes in one that appears', async () => {
    const world = await trusted({ 'a.sh': '. ./b.sh; . ./c/d.sh', 'b.sh': '' }, 'bash a.sh');
    remove(world, 'b.sh');
    world.write('c/d.sh', '');
    assert.deepEqual(waiting(world), ['deleted b.sh', 'new c/d.sh']);
  });

  it('does not nag about what hooks and the agent write', async () => {
    const guard = `import json\nPROTECTED = ['src/a.ts']\n# run src/a.ts\n`;
    const world = await trusted(
      {
        '.claude/hooks/g.py': guard,
        '.claude/hooks/g.test.js': "require('../../src/a')",
        '.claude/skills/s/b.js': "require('../../../src/a')",
        '.claude/hooks/b.sh':
          'npx prettier --write src/a.ts; grep x src/*.ts; cat state.json | python3 -c "print($N)"',
        'package.json': {
          version: '1',
          scripts: { test: 'vitest run src/a.test.ts', lint: 'eslint src/*.ts' },
        },
        'src/a.ts': '',
        'src/a.test.ts': '',
      },
      GUARD,
      ...[
        'npm test',
        'npm run lint -- src/a.ts',
        'timeout 5 bash -c "tsc src/a.ts"',
        'git add src/a.ts',
        'jq -r .f | xargs node --check',
        'sh "$CLAUDE_PROJECT_DIR/$F"',
        './lint.sh src/a.ts',
      ],
    );
    for (const file of [
      ...[
        'log.txt',
        'a.jsonl',
        'state.json',
        'last-run',
        '__pycache__/g.pyc',
        'node_modules/x/i.js',
        '.venv/a.py',
      ].map((name) => `.claude/hooks/${name}`),
      ...[
        '.claude/backups/a.ts',
        '.claude/tsc-cache/a.js',
        '.claude/README.md',
        'src/a.ts',
        'src/a.test.ts',
        'src/b.ts',
        'b.js',
        'state.json',
      ],
    ])
      world.write(file, 'written');
    world.write('package.json', { ...JSON.parse(world.read('package.json')), version: '2' });
    assert.deepEqual(waiting(world), []);
  });

  for (const [file, text] of [
    ['a.sh', 'deny() { echo "$1"; }\ndeny "Do not edit src/a.ts by hand"'],
    ['a.sh', 'esbuild src/a.ts --bundle; node --import tsx --test src/a.ts'],
    ['a.py', 'subprocess.run(["ruff", "check", "src/a.ts"])\nif tool_call.path == "src/a.ts": pass'],
    ['a.js', 'if (payload.file.includes("src/a.ts")) execSync("npx eslint src/a.ts")'],
    ['a.js', 'const REQUIRED_FILES = [\n  "src/a.ts",\n];'],
  ])
    it(`does not nag about source that a script only mentions: ${JSON.stringify(text)}`, async () => {
      const world = await trusted({ [`.claude/hooks/${file}`]: text, 'src/a.ts': '' });
      world.write('src/a.ts', 'edited');
      assert.deepEqual(waiting(world), []);
    });

  it('watches a sourced .env without keeping a copy', async () => {
    const world = await trusted({ '.claude/hooks/a.sh': '. ./.env', '.env': 'KEY=hunter2' });
    const { folder } = world.approvals.blobs;
    for (const name of readdirSync(folder))
      assert.doesNotMatch(readFileSync(path.join(folder, name), 'utf8'), /hunter2/);
    world.write('.env', 'exit');
    assert.deepEqual(waiting(world), ['changed .env']);
  });

  it('is found in good time behind an odd "watch" pattern', async () => {
    const watch = [`${'*a'.repeat(15)}*b`, `${'x'.repeat(70_000)}*`];
    const world = await trusted({ ['a'.repeat(60)]: '' }, { command: ':', watch });
    assert.equal(await runs(world), 1);
  });

  it('is not looked for outside the folder', async () => {
    const above = scratchDir('above');
    write(above, 'other/deep/a.sh', '');
    const world = createWorld({ folder: path.dirname(write(above, 'project/a.sh', '')) });
    world.project(hooksFile('PreToolUse', { command: ':', watch: ['../**/*.sh'] }));
    const [{ facts, scripts }] = new CodeWatch(world.places).scansOf(world.hooks()[0], world.folder);
    assert.deepEqual([scripts.length, facts.filter((fact) => fact.path.includes('deep'))], [1, []]);
  });

  it('does not take source for code where it is built, or beside a guard in src/hooks', async () => {
    const world = await trusted(
      { Makefile: 'a: src/a.py\n\tgo build src/a.go\n', 'src/hooks/g.js': '' },
      'make a',
      'node src/hooks/g.js',
    );
    for (const file of ['src/a.py', 'src/a.go', 'src/hooks/useA.ts']) world.write(file, 'edited');
    assert.deepEqual(waiting(world), []);
  });

  it("needs approval, which names the folder and can be revoked, for a folder's code that a personal hook starts", async () => {
    const world = createWorld();
    const own = write(world.home, 'stop.sh', 'npm -s test');
    world.personal(hooksFile('PreToolUse', `sh ${own}`));
    world.write('package.json', { scripts: { test: 'true' } });
    assert.deepEqual([await runs(world), waiting(world, 'personal')], [0, ['new package.json#test']]);
    assert.ok(trustQuestion(world.review('personal')).title.includes(world.folder));
    await world.trust('personal');
    assert.ok(world.store.current().hasTrustIn(world.group().key));
    assert.equal(await runs(world), 1);
    await world.approvals.revoke(world.group().key);
    assert.equal(await runs(world), 0);
  });

  it('is not approved by a review from before a revocation', async () => {
    const world = await trusted();
    world.write('.claude/hooks/a.sh', ': new');
    const open = world.review();
    await world.approvals.revoke(world.group().key);
    assert.notEqual(world.review().ticket, open.ticket);
    await assert.rejects(world.approvals.trust(open), /revoked/);
  });

  it('does not run with Full access unless it can be listed', async () => {
    const world = createWorld();
    world.project(hooksFile('PreToolUse', ':'));
    assert.equal(await runs(world, { access: 'full', canList: () => false }), 0);
    assert.equal(await runs(world, { access: 'full', canList: () => true }), 1);
  });

  it('has a fingerprint that does not depend on the folder', async () => {
    const [world, copy] = [await trusted(), createWorld()];
    cpSync(world.folder, copy.folder, { recursive: true });
    assert.equal(copy.review().fingerprint, world.review().fingerprint);
    assert.notEqual(copy.review().ticket, world.review().ticket);
  });

  it('reports a change to each of two looks that overlap', async () => {
    const many = Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`.claude/${index}.js`, '']));
    const world = await trusted({ ...many, 'b.sh': ': 1' }, GUARD, 'sh b.sh');
    const [gate, hooks] = [world.engine.gate(), world.hooks()];
    world.write('b.sh', ': 2');
    const slow = gate.look(hooks, [world.folder]);
    gate.lookNow(hooks.slice(1), [world.folder]);
    assert.equal(await slow, true);
  }).timeout(60_000);

  it('is checked afresh by a new process, whatever has become of the saved scans', async () => {
    const world = await trusted({ '.claude/hooks/a.sh': '. lib/b.sh', 'lib/b.sh': ': 1' });
    const inNewWindow = () =>
      runs(createWorld({ home: world.home, folder: world.folder, profile: world.profile }));
    const saved = path.join(world.places.hooklineHome, 'state/scans');
    await sleep(100);
    assert.deepEqual([await inNewWindow(), await inNewWindow()], [1, 1]);
    world.write('lib/b.sh', ': 2');
    assert.deepEqual([await inNewWindow(), await inNewWindow()], [0, 0]);
    for (const name of readdirSync(saved))
      write(
        saved,
        name,
        readFileSync(path.join(saved, name), 'utf8').replace(/"scripts":\[.*?\]/, '"scripts":[]'),
      );
    assert.equal(await inNewWindow(), 0);
  });

  it('is refused whole past the limit, also with Full access', async () => {
    const world = await trusted();
    for (let index = 0; index < MAX_WATCHED_FILES; index++) world.write(`.claude/many/${index}.js`, '');
    symlinkSync('..', path.join(world.folder, '.claude/loop'));
    const { decision, reason, runs: ran } = await world.fire(bash(), { access: 'full' });
    assert.deepEqual([decision, ran], ['ask', []]);
    assert.match(reason, /more than 10,000 files/);
    await assert.rejects(world.trust(), /more than 10,000 files/);
    rmSync(path.join(world.folder, '.claude/many'), { recursive: true });
    assert.equal(await runs(world), 1);
  }).timeout(60_000);

  it('is reviewed as a tree, and after a change as what changed', async () => {
    const world = await trusted({ '.claude/hooks/b.sh': 'one\n', '.claude/x/y/c.js': 'two\n' });
    const [root] = fileTree(reviewedCode(world.review()).names);
    assert.deepEqual(
      [root.name, root.size, ...root.children.map(({ name }) => name)],
      ['.claude/', 3, 'hooks/', 'x/y/c.js'],
    );
    world.write('.claude/hooks/b.sh', 'one');
    remove(world, '.claude/x/y/c.js');
    const { scripts, summary } = reviewedCode(world.review());
    assert.equal(summary, '1 file changed, 1 file deleted. 1 other is as you approved.');
    const shown = await Promise.all(
      scripts.map((script) => scriptChange(script, world.store.current(), world.approvals.blobs)),
    );
    assert.deepEqual(
      shown.map(({ lines }) => lines.map(({ kind, text }) => `${kind} ${text}`)),
      [['removed one', 'added one', 'gap No line break at the end of the file'], ['removed two']],
    );
  });
});

describe('a worktree', () => {
  async function withWorktree(inside?: string) {
    const main = await trusted(
      {
        '.claude/settings.local.json': hooksFile('Stop', ': local'),
        '.claude/hooks/mine.sh': '',
        '.claude/hooks/lib.sh': '',
        '.gitignore': '*.local.json\nmine.sh',
      },
      GUARD,
      ': other',
    );
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
        cwd: main.folder,
        env: main.env,
        stdio: 'pipe',
      });
    const folder = path.join(inside ? main.folder : scratchDir('trees'), inside ?? 'w');
    for (const args of [['init'], ['add', '.'], ['commit', '-m', 'a'], ['worktree', 'add', folder]])
      git(...args);
    return { main, tree: createWorld({ home: main.home, folder, profile: main.profile }) };
  }

  it('shares trust for approved content only, and keeps its own beside it', async () => {
    const { main, tree } = await withWorktree();
    assert.deepEqual([await runs(tree), (await tree.fire()).decision], [2, 'proceed']);
    tree.write('.claude/hooks/a.sh', ': branch');
    assert.equal(await runs(tree), 1);
    tree.project(hooksFile('PreToolUse', ': branch'));
    assert.deepEqual([await runs(tree), tree.review().trust], [0, 'changed']);
    await tree.trust();
    assert.deepEqual([await runs(tree), await runs(main)], [1, 2]);
    await main.approvals.revoke(main.group().key);
    assert.equal(await runs(tree), 0);
  });

  it('misses a file that its branch has deleted', async () => {
    const { tree } = await withWorktree();
    remove(tree, '.claude/hooks/lib.sh');
    assert.deepEqual(waiting(tree), ['deleted .claude/hooks/lib.sh']);
  });

  it('shares switches both ways', async () => {
    const { main, tree } = await withWorktree();
    await main.approvals.setSwitch(main.hooks()[0], false);
    await tree.approvals.setSwitch(tree.hooks()[1], false);
    assert.deepEqual([await runs(main), await runs(tree)], [0, 0]);
    assert.notEqual(
      ...([main, tree].map((world) => world.engine.gate().idOf(world.hooks()[0])) as [string, string]),
    );
  });

  it('is no code of the hook directory that holds it', async () => {
    const { main, tree } = await withWorktree('.claude/worktrees/w');
    tree.write('src/a.js', '');
    assert.deepEqual([await runs(main), await runs(tree)], [2, 2]);
  });

  it('cannot be claimed by a copy', async () => {
    const { main, tree } = await withWorktree();
    const copy = createWorld({ home: main.home, profile: main.profile });
    cpSync(tree.folder, copy.folder, { recursive: true });
    assert.equal(await runs(copy), 0);
  });
});
