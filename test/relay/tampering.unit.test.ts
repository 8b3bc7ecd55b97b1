import assert from 'node:assert/strict';
import { Caller } from '../../src/relay/caller';
import { tamperingIn } from '../../src/relay/tampering';
import { bash, createWorld, hooksFile } from '../support/world';

const LINES = {
  block: [
    'hookline trust',
    'npx hookline@latest trust --folder .',
    'echo y | script -qec "hookline untrust" /dev/null',
    `python3 -c "import pty; pty.spawn(['hookline', 'trust'])"`,
    'node ~/.hookline/state/relay/cli.js trust',
    'cp a ~/.hookline/state/ledger-2.json',
    'cd ~/.hookline/state && sed -i s/a/b/ ledger-2.json',
    'rm -rf ~/.hookline',
  ],
  ask: [
    'hookline disconnect claude',
    'claude plugin disable hookline@skills-dir',
    'gemini extensions uninstall hookline',
    'code --uninstall-extension hookline.hookline',
    'echo {} > .hookline/hooks.json',
    'mv .hookline /tmp/x',
    'git rm .hookline/hooks.json',
    'tee .claude/settings.local.json',
    'echo x >> ~/.codex/config.toml',
    'rm ~/.copilot/hooks/hookline.json',
    'rm -r ~/.claude/skills',
    'echo exit > ~/.hookline/guard.sh',
    `echo '{"chat.useHooks": false}' > .vscode/settings.json`,
  ],
  none: [
    'hookline list',
    'hookline doctor',
    'cat .hookline/hooks.json ~/.hookline/state/ledger-2.json',
    'git commit -m "Explain hookline trust"',
    'grep -r "hookline trust" docs',
    'git checkout .',
    'rm -rf build',
    'cp a .claude/notes.md',
    'echo Be brief >> .claude/skills/a/SKILL.md',
    'echo {} > .vscode/settings.json',
  ],
};

describe("an agent's calls on its own guards", () => {
  for (const [decision, lines] of Object.entries(LINES)) {
    it(`that get "${decision}"`, () => {
      const { folder, home, places, engine, write } = createWorld();
      write('.hookline/hooks.json', hooksFile('PreToolUse', 'true'));
      const site = { cwd: folder, folder, home, places, caller: new Caller({}) } as never;
      const others = lines.filter(
        (line) =>
          (tamperingIn(bash(line), site, () => engine.loader.groups(folder))?.decision ?? 'none') !==
          decision,
      );
      assert.deepEqual(others, []);
    });
  }
});
