import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { write } from '../support/scratch';
import { bash, createWorld } from '../support/world';

function projectDenying(deny, files) {
  const world = createWorld();
  world.personal({ permissions: { deny } });
  for (const [file, text] of Object.entries(files)) world.write(file, text);
  return world;
}

describe('a shell search through a folder with a denied file', () => {
  for (const [decision, lines] of Object.entries({
    ask: [
      ...[
        'grep -r key .',
        'grep -rn API',
        'grep -R -e other -e KEY app',
        'cd app && grep -ri "none\\|key" .',
      ],
      ...[
        'grep -rv nothing .',
        'grep -r "$word" .',
        'rg --hidden KEY',
        'rg -uu KEY',
        'rg BEGIN',
        'grep -r BEGIN *',
      ],
      ...['grep -r KEY --exclude-dir=project .', 'ack KEY', 'rgrep KEY'],
      ...['grep -d recurse KEY .', 'grep --directories=recurse KEY', 'grep --dereference-recursive KEY .'],
      'cd src && git grep KEY -- ../app ":(icase)a"',
      ...['rg -. KEY', 'cd src && grep -r BEGIN ../ap*', 'cd src && git grep KEY ..'],
      ...['grep -r "API_\\(ID\\|KEY\\)" .', 'grep -r "KE\\+Y" .', 'grep -rE "none|KEY" .', 'grep -rF key= .'],
      ...['git grep KEY', 'git grep -n -e KEY HEAD', 'git -C app grep -F KEY', 'git grep --max-depth 3 KEY'],
      ...['git grep --untracked KEY', 'git grep --no-index KEY app', 'git grep BEGIN -- src "a*"'],
      ...['git grep KEY -- ":!.env"', 'git grep KEY -- src ":(icase)APP"'],
    ],
    proceed: [
      ...['grep -r nothing .', 'grep -rl KEY .', 'grep -r KEY src', 'grep KEY .', 'rg KEY', 'rg -c BEGIN'],
      ...[
        'grep -r KEY --include="*.ts" .',
        'grep -r KEY --exclude=".env*" .',
        'grep -r KEY --exclude-dir={app,b} .',
      ],
      ...['rg BEGIN -g "!*.pem"', 'grep -r locked .', 'grep -d skip KEY .', 'ack KEY src'],
      ...['grep -r BEGIN src/*', 'grep -rn "useState(" .', 'grep -rF "a[" .', 'grep -r "none|KEY" .'],
      ...['git grep nothing', 'git grep -l KEY', 'git grep --name-only KEY', 'git -C src grep KEY'],
      ...[
        'git grep KEY main -- src',
        'git grep KEY -- "*.ts"',
        'git grep KEY -- ":!app"',
        'git log --grep KEY',
      ],
    ],
  }))
    for (const line of lines)
      it(`gives ${decision} for ${line}`, async () => {
        const world = projectDenying(['Read(.env)', 'Read(*.pem)', 'Edit(a.lock)'], {
          'app/.env': 'API_KEY=1',
          'app/a.pem': 'BEGIN',
          'src/a.ts': 'KEY',
          'a.lock': 'locked',
        });
        assert.equal((await world.fire(bash(line))).decision, decision);
      });
});

describe('a search is read as its program reads it', () => {
  function project() {
    const world = createWorld();
    world.personal({ permissions: { deny: ['Read(.env)', 'Read(/config/prod.json)', 'Read(~/vault/**)'] } });
    world.write('.env', '# db\nAPI_KEY=1\n');
    world.write('config/prod.json', 'token café\n');
    world.write('src/a.ts', 'token');
    world.write('lib/b.ts', '');
    const vault = path.dirname(write(world.home, 'vault/a', 'VAULT'));
    for (const [name, target] of Object.entries({ vault, settings: '../.env', loop: '.' }))
      symlinkSync(target, path.join(world.folder, 'lib', name));
    return world;
  }

  for (const [kind, decision, ...lines] of [
    [
      'links',
      'ask',
      'grep -R VAULT .',
      'grep -R API_KEY lib',
      'rg -L API_KEY lib',
      'ack --follow VAULT',
      'ag -f VAULT',
    ],
    [
      'links',
      'proceed',
      'grep -r VAULT .',
      'grep -R nothing .',
      'rg -L VAULT -g "!vault"',
      'grep -rL token .',
    ],
    [
      'options',
      'ask',
      'rg --max-columns 200 token',
      'rg -E utf8 token',
      'ag --ignore src token',
      'ack -t json token',
      'grep -r --binary-files text token .',
      'rg --passthru nothing',
      'grep -r -f list -e nothing .',
    ],
    ['options', 'proceed', 'rg --version', 'ag --help', 'rg --type-list', 'rg --count-matches token'],
    [
      'patterns',
      'ask',
      "grep -rP 'API_KEY=\\K.*' .",
      "grep -rE 'API_KEY=.{,40}' .",
      "rg 'caf\\w'",
      "rg 'caf\\x{e9}'",
      "rg -P 'token\\hc'",
      "grep -rF 'nothing\nAPI_KEY' .",
      "grep -rz 'db.*API' .",
      "grep -r '\\<token\\>' .",
      "grep -rE '^[[:upper:]_]+=' .",
      "grep -r '[[:punct:]]' .",
    ],
    [
      'patterns',
      'proceed',
      "rg '(?i)nothing'",
      "grep -r '\\<toke\\>' .",
      "grep -rE 'nothing[[:space:]]*=' .",
    ],
    [
      'globs',
      'ask',
      "rg API_KEY -g '*'",
      "rg API_KEY -g '*env*'",
      "rg token --iglob '*.JSON'",
      "rg token -g '!*.json' -g 'prod*'",
      "rg token -g 'config/**'",
      "rg token -g '!./config/**'",
      "cd config/.. && rg token -g '!config/**' ../*/",
      "grep -r --exclude-dir='.*' API_KEY",
      'grep -r --exclude=config token .',
      "grep -r --exclude='*.md' --include='*.ts' token .",
      "grep -r --exclude='*.{json,md}' token .",
      'rg token -t json',
      'rg token -t all',
    ],
    [
      'globs',
      'proceed',
      "rg token -g 'src/**'",
      "rg token -g '!config/**'",
      "rg token -g '!config/'",
      "rg token -g '!**/*.json'",
      'rg token -t ts',
      'rg token --type=py',
      'rg token *.md',
      'grep -r token */*.ts',
    ],
    [
      'pipes',
      'ask',
      'ls | rg token .',
      'ls | grep -r token',
      'echo token | xargs -I{} rg {}',
      'echo token | rg -f -',
      'rg "$(echo token)"',
      'ls | rg token </dev/null',
      'ls | cat; rg token',
    ],
    ['pipes', 'proceed', 'git log | rg token', 'ls | rg -v a', 'ps | ag token', 'ls | ack token'],
  ])
    it(`gives ${decision} by its ${kind}`, async () => {
      const world = project();
      for (const line of lines) assert.equal((await world.fire(bash(line))).decision, decision, line);
    });

  for (const [decision, input] of [
    ['ask', { glob: '*.ts,*.json' }],
    ['ask', { glob: '*.{ts,js} *.json' }],
    ['ask', { glob: 'config' }],
    ['ask', { glob: 'c*.json' }],
    ['ask', { type: 'json' }],
    ['ask', { pattern: 'db.*API', multiline: true }],
    ['proceed', { glob: 'src/**' }],
    ['proceed', { glob: '*.{ts,js}' }],
    ['proceed', { type: 'ts' }],
  ] as const)
    it(`gives ${decision} for Grep with ${JSON.stringify(input)}`, async () => {
      const tool_input = { pattern: 'token', output_mode: 'content', ...input };
      assert.equal((await project().fire({ ...bash(), tool_name: 'Grep', tool_input })).decision, decision);
    });
});

describe('a reader that is given the names of files', () => {
  const LINES = String.raw`
    find . -type f -exec grep KEY {} +
    find . -type f -exec grep -l KEY {} +
    find . -type f -exec grep other {} \;
    find -type f -print0 | xargs -0 cat
    find app -type f | xargs head -n 3
    find src -type f | xargs cat
    find . -type f | xargs wc -l
    find . -type f | sort | while read -r f; do sed -n 1p "$f"; done
    find . -name '*.ts' -exec cat {} +
    find . -name '*.ts' -o -type f -exec cat {} +
    find . \( -name '*.ts' -o -name '*.md' \) -exec cat {} +
    find . -path ./.git -prune -o -name '*.ts' -print | xargs cat
    find . -path ./.git -prune -o -type f -print | xargs cat
    find . -type f ! -name '.e*' ! -name '*.pem' -exec cat {} +
    find . -type f ! -name '*.ts' -exec cat {} +
    find . -type f -not \( -name '*.ts' -o -name '*.md' \) -exec cat {} +
    cat $(find . -type f)
    git ls-files | xargs grep KEY
    git ls-files | xargs grep BEGIN
    git ls-files '*.ts' | xargs cat
    git ls-files -o | xargs cat
    git ls-files -o --exclude-standard | xargs -r cat
    git ls-files | xargs -I{} cat {}
    grep -rl KEY app src | xargs cat
    grep -rl other app src | xargs cat
    grep -rL other app src | xargs cat
    git grep -l BEGIN | xargs tail
    git ls-files | grep "$HOME"`;
  for (const line of LINES.trim().split(/\n */))
    it(`asks only if it prints a denied file: ${line}`, async () => {
      const world = projectDenying(['Read(.env)', 'Read(*.pem)'], {
        'app/.env': 'KEY=hush',
        'app/a.pem': 'BEGIN hush',
        'src/a.ts': 'KEY other',
        '.gitignore': '.env',
      });
      const options = { cwd: world.folder, env: world.env, encoding: 'utf8' } as const;
      execFileSync('sh', ['-c', 'git init -q && git add .'], options);
      const leaks = spawnSync('bash', ['--norc', '-c', line], options).stdout.includes('hush');
      assert.equal((await world.fire(bash(line))).decision, leaks ? 'ask' : 'proceed');
    });
});

describe('a search with a denied file far from its start', () => {
  it('finds it in the last of many folders, and through a link to a folder above it', async () => {
    const world = createWorld();
    world.personal({ permissions: { deny: ['Read(/last/config/*.json)'] } });
    world.write('last/config/keys.json', 'TOKEN=1');
    symlinkSync('last/config', path.join(world.folder, 'linked'));
    const folders = Array.from({ length: 40 }, (_, index) => `part${index}`).join(' ');
    const search = async (where) => (await world.fire(bash(`grep -r TOKEN ${where}`))).decision;
    const decisions = await Promise.all([folders, `${folders} .`, 'linked/'].map(search));
    assert.deepEqual(decisions, ['proceed', 'ask', 'ask']);
  });
});

describe('a search through very many files', () => {
  const FILES = 2000;
  const links = (amount) => Array.from({ length: amount }, (_, index) => `link${index}/`);
  function largeProject(rule) {
    const world = createWorld();
    world.personal({ permissions: { deny: [rule] } });
    for (let index = 0; index < FILES; index++) world.write(`many/${index}`, '');
    // Each link counts its files anew, which saves the test from making them all.
    for (const link of links(101)) symlinkSync('many', path.resolve(world.folder, link));
    world.write('last/deep/.env', 'KEY=1');
    return (amount, pattern, more = '') =>
      world.fire(bash(`grep -r ${pattern} ${links(amount).join(' ')} ${more}`));
  }

  it('finds a denied file behind 100,000 others', async () => {
    const search = largeProject('Read(.env)');
    assert.match((await search(50, 'KEY', 'last')).reason, /would print lines/);
    assert.equal((await search(50, 'other', 'last')).decision, 'proceed');
  });

  it('asks past the limit, and says why', async () => {
    const { decision, reason } = await largeProject('Read(.env)')(101, 'other');
    assert.equal(decision, 'ask');
    assert.match(reason, /more than 200,000 files/);
  });

  it('takes a wildcard that fits thousands of files for their folder', async () => {
    assert.equal((await largeProject('Read(.env)')(0, 'KEY', 'many/* many/1*')).decision, 'proceed');
  });

  it('asks about a line of thousands of searches', async () => {
    const line = `. | ${'find . | xargs grep other | '.repeat(1000)} cat`;
    assert.match((await largeProject('Read(.env)')(0, 'other', line)).reason, /too many places/);
  });

  for (const rule of ['Read(~/.ssh/**)', 'Read(//etc/shadow)', 'Edit(.env)'])
    it(`does not ask for ${rule}, which cannot apply there`, async () => {
      assert.equal((await largeProject(rule)(101, 'KEY', 'last')).decision, 'proceed');
    });
});

describe('git grep above a denied file that git ignores', () => {
  for (const [decision, line, ...setup] of [
    ['proceed', 'git grep KEY'],
    ['proceed', 'git grep KEY', 'add sample.env'],
    ['proceed', 'git grep --untracked KEY'],
    ['proceed', 'git grep --no-index --exclude-standard KEY'],
    ['ask', 'git grep --no-index KEY'],
    ['ask', 'git grep --untracked --no-exclude-standard KEY'],
    ['ask', 'git grep KEY', 'add -f .env'],
    ['ask', 'git grep KEY', 'add -f -N .env'],
    ['ask', 'cd src && git grep KEY -- :/', 'add -f .env'],
    ['ask', 'git -C src grep KEY -- ":(top,icase).ENV"', 'add -f .env'],
    ['proceed', 'cd src && git grep KEY -- :/'],
    ['proceed', 'cd src && git grep KEY', 'add -f .env'],
  ])
    it(`gives ${decision} for ${[...setup, line].join(', then ')}`, async () => {
      const world = projectDenying(['Read(.env)'], {
        '.env': 'KEY=1',
        'sample.env': 'KEY=',
        'src/a.ts': 'KEY',
        '.gitignore': '.env',
      });
      const options = { cwd: world.folder, env: { PATH: process.env.PATH } };
      for (const args of ['init -q', ...setup]) execFileSync('git', args.split(' '), options);
      assert.equal((await world.fire(bash(line))).decision, decision);
    });
});
