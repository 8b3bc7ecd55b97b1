import assert from 'node:assert/strict';
import path from 'node:path';
import { cliJson } from '../support/cli';
import { write } from '../support/scratch';
import { createWorld, hooksFile } from '../support/world';

describe('hookline check', () => {
  it("takes installed plugins and the user's Claude Code settings", async () => {
    const world = createWorld();
    const root = path.join(world.home, '.claude/plugins/cache/market/guard/1.0.0');
    const hooks = write(
      root,
      'hooks/hooks.json',
      hooksFile('PreToolUse', `sh '\${CLAUDE_PLUGIN_ROOT}/g.sh'`),
    );
    write(world.home, '.claude/plugins/installed_plugins.json', {
      version: 2,
      plugins: { 'guard@market': [{ scope: 'user', installPath: root }] },
    });
    const settings = write(world.home, '.claude/settings.json', {
      enabledPlugins: { 'guard@market': true },
      ...hooksFile('PreToolUse', { command: 'true', timout: 5 }),
    });
    const { files } = await cliJson(world, ['check']);
    const messagesOf = (file) =>
      files.find((one) => one.path === file).problems.map(({ message }) => message);
    assert.match(messagesOf(hooks).join(), /single quotes/);
    assert.match(messagesOf(settings).join(), /"timout"/);
  });

  it('checks the folder that --folder names, and finds a named file from the working directory', async () => {
    const world = createWorld();
    const project = world.project(hooksFile('PreToolUse', 'true'));
    const named = write(world.home, 'x.json', hooksFile('Stop', 'true'));
    for (const [args, file] of [
      [[], project],
      [['x.json'], named],
    ] as const) {
      const { files } = await cliJson(world, ['check', '--folder', world.folder, ...args], '', world.home);
      assert.deepEqual(files, [{ path: file, hookCount: 1, problems: [] }]);
    }
  });
});
