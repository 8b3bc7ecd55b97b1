// Where an agent's tool does something else than its call seems to say.
import assert from 'node:assert/strict';
import { claude, codex, copilot, gemini, runAgent } from '../support/agents';
import { connectedWorld } from '../support/connected';
import { hooksFile, waitFor } from '../support/world';

async function guarded(agent, deny: string[], hooks = {}) {
  const world = await connectedWorld(agent.id);
  world.personal({ permissions: { deny }, ...hooks });
  world.write('config/keys', 'SECRET7\n');
  return Object.assign(world, { run: (steps, more?) => runAgent(agent, world, steps, more) });
}

describe('the file that a path means', () => {
  it('is the one that Gemini CLI corrects it to', async () => {
    const formatter = hooksFile('PostToolUse', 'jq -r .tool_input.file_path >> log');
    const world = await guarded(gemini, ['Read(/config/**)'], formatter);
    const edited = world.write('src/deep/a', 'old\n');
    const scoped = world.write('@scope/b', 'x');
    const { seen } = await world.run([
      gemini.read('@config/keys'),
      gemini.read('con%66ig/keys'),
      ['grep_search', { pattern: 'SECRET', dir_path: 'con%66ig' }],
      gemini.write('@config/new', 'x'),
      gemini.edit('keys', 'SECRET', 'EDITED'),
      gemini.edit('a', 'old', 'new'),
      gemini.read('@scope/b'),
    ]);
    assert.doesNotMatch(seen, /SECRET7/);
    assert.deepEqual([world.read('config/keys'), world.read('config/new')], ['SECRET7\n', undefined]);
    assert.equal(world.read('log'), `${edited}\n${scoped}\n`);
  });

  for (const agent of [codex, copilot, gemini]) {
    it(`is not in the home folder for a "~" in ${agent.name}`, async () => {
      const world = await guarded(agent, ['Edit(/config/**)']);
      await world.run([agent.write('~/../config/new', 'x'), agent.write('~/../harmless', 'x')]);
      assert.equal(world.read('config/new'), undefined);
      assert.match(world.read('harmless'), /x/);
    });
  }
});

describe("Claude Code's Monitor", () => {
  it('is held to the rules and guards on Bash, also those that Claude Code runs for Bash itself', async () => {
    const world = await guarded(claude, ['Bash(touch a)']);
    world.project(hooksFile('PreToolUse', { matcher: 'Bash', command: '! grep -q "touch b" || exit 2' }));
    await world.trust();
    const monitor = (name) => [
      'Monitor',
      { command: `touch ${name}`, description: 'watch', timeout_ms: 2000 },
    ];
    await world.run(
      [
        ['ToolSearch', { query: 'select:Monitor' }],
        ...['a', 'b', 'c'].map(monitor),
        claude.shell(waitFor('c')),
      ],
      { edit: (command) => [...command, 'Monitor'] },
    );
    assert.deepEqual(['a', 'b', 'c'].map(world.read), [undefined, undefined, '']);
  });
});
