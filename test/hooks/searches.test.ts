import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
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
      'grep -r KEY --exclude-dir=project .',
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
      ...['rg BEGIN -g "!*.pem"', 'grep -r locked .', 'grep -d skip KEY .'],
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
