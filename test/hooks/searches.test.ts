import assert from 'node:assert/strict';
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
    ],
    proceed: [
      ...['grep -r nothing .', 'grep -rl KEY .', 'grep -r KEY src', 'grep KEY .', 'rg KEY', 'rg -c BEGIN'],
      ...[
        'grep -r KEY --include="*.ts" .',
        'grep -r KEY --exclude=".env*" .',
        'grep -r KEY --exclude-dir={app,b} .',
      ],
      ...['rg BEGIN -g "!*.pem"', 'grep -r locked .'],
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
