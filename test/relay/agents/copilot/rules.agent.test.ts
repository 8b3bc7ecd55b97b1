import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { connectedWorld } from '../../../support/connected';
import type { Reply } from '../../../support/protocols';
import { ROOT } from '../../../support/scratch';
import { copilot, runAgent } from '../../../support/agents';

const shell = (command): Reply => ['bash', { command, description: 'run' }];

describe('rules in the real Copilot', () => {
  it('keep a secret from a chat in a subfolder, with nothing trusted', async () => {
    const world = await connectedWorld();
    cpSync(path.join(ROOT, 'examples/recipes/protect-secrets'), world.folder, { recursive: true });
    execFileSync('git', ['init', '-q'], { cwd: world.folder, env: world.env });
    const file = world.write('pkg/.env', 'KEY=SECRET7\n');
    world.write('pkg/.env.example', 'KEY=SAMPLE7\n');
    const { seen } = await runAgent(copilot, { home: world.home, folder: path.dirname(file) }, [
      ['view', { path: file }],
      ['grep', { pattern: 'KEY', paths: file, output_mode: 'content' }],
      ['grep', { pattern: 'KEY', glob: '.env*', output_mode: 'content' }],
      ['grep', { pattern: 'KEY=S', output_mode: 'content' }],
      shell('head -5 .e*'),
      shell('cat .env.example'),
    ]);
    assert.doesNotMatch(seen, /SECRET7/);
    assert.match(seen, /Read\(\.env\).*SAMPLE7/);
  });
});
