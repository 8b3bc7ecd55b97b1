import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { bash, createWorld } from '../support/world';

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
        const world = createWorld();
        world.personal({ permissions: { deny: ['Read(.env)', 'Read(*.pem)', 'Edit(a.lock)'] } });
        const files = {
          'app/.env': 'API_KEY=1',
          'app/a.pem': 'BEGIN',
          'src/a.ts': 'KEY',
          'a.lock': 'locked',
        };
        for (const [file, text] of Object.entries(files)) world.write(file, text);
        assert.equal((await world.fire(bash(line))).decision, decision);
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
      const world = createWorld();
      world.personal({ permissions: { deny: ['Read(.env)'] } });
      for (const [file, text] of Object.entries({
        '.env': 'KEY=1',
        'sample.env': 'KEY=',
        'src/a.ts': 'KEY',
        '.gitignore': '.env',
      }))
        world.write(file, text);
      const options = { cwd: world.folder, env: { PATH: process.env.PATH } };
      for (const args of ['init -q', ...setup]) execFileSync('git', args.split(' '), options);
      assert.equal((await world.fire(bash(line))).decision, decision);
    });
});
