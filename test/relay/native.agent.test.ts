// Each case runs the real agent with a stand-in for the relay, and holds `switchOffs` to what happened.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { findPlaces } from '../../src/hooks/places';
import { switchOffs } from '../../src/relay/native/index';
import { AGENTS_PATH, REAL_AGENTS, runAgent } from '../support/agents';
import { cleanEnv, scratchDir, write } from '../support/scratch';
import { hooksFile } from '../support/world';

const CONNECT = {
  claude(home, command) {
    write(home, '.claude/skills/hookline/.claude-plugin/plugin.json', { name: 'hookline' });
    write(home, '.claude/skills/hookline/hooks/hooks.json', hooksFile('SessionStart', command));
  },
  copilot(home, bash) {
    write(home, '.copilot/hooks/hookline.json', { version: 1, hooks: { SessionStart: [{ bash }] } });
  },
  codex(home, command) {
    const plugins = [{ name: 'hookline', source: { source: 'local', path: './plugin' } }];
    write(home, 'market/.agents/plugins/marketplace.json', { name: 'hookline', plugins });
    write(home, 'market/plugin/.codex-plugin/plugin.json', { name: 'hookline', version: '1.0.0' });
    write(home, 'market/plugin/hooks/hooks.json', hooksFile('SessionStart', command));
    const options = { cwd: home, env: cleanEnv(home, { PATH: AGENTS_PATH }), stdio: 'pipe' } as const;
    execFileSync('codex', ['plugin', 'marketplace', 'add', path.join(home, 'market')], options);
    execFileSync('codex', ['plugin', 'add', 'hookline@hookline'], options);
  },
  gemini(home, command) {
    const extension = path.join(home, '.gemini/extensions/hookline');
    write(extension, 'gemini-extension.json', { name: 'hookline', version: '1.0.0' });
    write(extension, 'hooks/hooks.json', hooksFile('SessionStart', { command, name: 'hookline' }));
  },
};

const [SHARED, LOCAL] = ['.claude/settings.json', '.claude/settings.local.json'];
const [GITHUB, CONFIG, GEMINI] = [
  '.github/copilot/settings.json',
  '.codex/config.toml',
  '.gemini/settings.json',
];
const ENABLEMENT = '~/.gemini/extensions/extension-enablement.json';
const [OFF, ON] = [{ disableAllHooks: true }, { disableAllHooks: false }];
const plugin = (on) => ({ enabledPlugins: { 'hookline@skills-dir': on } });
const feature = (line) => `[features]\n${line}\n`;
const TRUSTED = '[projects."ROOT"]\ntrust_level = "trusted"\n';
const HOOK_OFF = '[hooks.state."hookline@hookline:hooks/hooks.json:session_start:0:0"]\nenabled = false\n';

/** Whether the relay runs, with these files, from the repository's root or from its folder `sub`. */
const CASES: Record<string, ['runs' | 'skips', object, 'sub'?][]> = {
  claude: [
    ['skips', { [`~/${SHARED}`]: OFF, [SHARED]: ON }],
    ['runs', { [`~/${SHARED}`]: OFF, [SHARED]: OFF, [LOCAL]: ON }],
    ['runs', { [SHARED]: { ...OFF, ...plugin(false) } }, 'sub'],
    ['skips', { [LOCAL]: OFF, [`sub/${LOCAL}`]: ON }, 'sub'],
    ['skips', { [SHARED]: plugin(false) }],
    ['runs', { [`~/${SHARED}`]: plugin(false), [SHARED]: plugin(true) }],
    ['runs', { [SHARED]: { allowManagedHooksOnly: true, env: { CLAUDE_CODE_SIMPLE: '1' } } }],
    ['skips', { [`~/${SHARED}`]: { env: { CLAUDE_CODE_SAFE_MODE: '1' } } }],
    ['runs', { [SHARED]: `// note\n${JSON.stringify(OFF)}` }],
    ['skips', { [SHARED]: `\ufeff${JSON.stringify(OFF)}` }],
  ],
  copilot: [
    ['runs', { '~/.copilot/settings.json': OFF, [`~/${SHARED}`]: OFF, [`sub/${SHARED}`]: OFF }, 'sub'],
    ['skips', { [SHARED]: OFF }, 'sub'],
    ['runs', { [LOCAL]: OFF, [GITHUB]: ON }],
    ['skips', { [GITHUB]: ON, '.github/copilot/settings.local.json': OFF }],
    ['runs', { [GITHUB]: `\ufeff${JSON.stringify(OFF)}` }],
  ],
  codex: [
    ['skips', { [`~/${CONFIG}`]: feature('codex_hooks = false') }],
    ['skips', { [`~/${CONFIG}`]: feature('hooks = false'), [CONFIG]: feature('hooks = true') }],
    ['runs', { [`~/${CONFIG}`]: TRUSTED + feature('hooks = false'), [CONFIG]: feature('hooks = true') }],
    ['skips', { [`~/${CONFIG}`]: TRUSTED, [CONFIG]: feature('plugins = false') }, 'sub'],
    ['skips', { [`~/${CONFIG}`]: TRUSTED, [CONFIG]: 'plugins."hookline@hookline".enabled = false' }],
    ['skips', { [`~/${CONFIG}`]: HOOK_OFF }],
    ['runs', { [`~/${CONFIG}`]: TRUSTED, [CONFIG]: HOOK_OFF }],
  ],
  gemini: [
    ['skips', { [GEMINI]: '// note\n{"hooksConfig": {"enabled": false}}' }],
    ['runs', { [GEMINI]: { hooksConfig: { enabled: false } } }, 'sub'],
    [
      'runs',
      { [`~/${GEMINI}`]: { hooksConfig: { enabled: false } }, [GEMINI]: { hooksConfig: { enabled: true } } },
    ],
    [
      'skips',
      {
        [`~/${GEMINI}`]: { hooksConfig: { disabled: ['hookline'] } },
        [GEMINI]: { hooksConfig: { disabled: [] } },
      },
    ],
    ['skips', { [ENABLEMENT]: { hookline: { overrides: ['!ROOT/*'] } } }, 'sub'],
    ['runs', { [ENABLEMENT]: { hookline: { overrides: ['!ROOT/*', 'ROOT/sub/*'] } } }, 'sub'],
  ],
};

for (const agent of REAL_AGENTS)
  describe(`the relay in ${agent.name}`, () => {
    for (const [outcome, files, start = '.'] of CASES[agent.id])
      it(`${outcome === 'runs' ? 'runs' : 'is skipped'} from ${start} with ${JSON.stringify(files)}`, async () => {
        const [home, root] = [scratchDir('home'), scratchDir('project')];
        const [folder, mark] = [path.join(root, start), path.join(home, 'ran')];
        execFileSync('git', ['init', '-q', root], { env: cleanEnv(home) });
        mkdirSync(folder, { recursive: true });
        CONNECT[agent.id](home, `touch '${mark}'`);
        for (const [name, content] of Object.entries(files)) {
          const file = name.startsWith('~') ? home + name.slice(1) : path.join(root, name);
          const text = typeof content === 'string' ? content : JSON.stringify(content);
          write(
            '/',
            file,
            (existsSync(file) ? readFileSync(file, 'utf8') : '') + text.replaceAll('ROOT', root),
          );
        }
        const { requests, shown } = await runAgent(agent, { home, folder }, [], {
          // Stands for the user's trust in the folder.
          env: { GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: 'true' },
          edit: (command) =>
            agent.id === 'codex' ? [...command, '--dangerously-bypass-hook-trust'] : command,
        });
        assert.ok(requests.length > 0, shown);
        assert.equal(existsSync(mark), outcome === 'runs');
        assert.equal(
          switchOffs(agent.id, findPlaces({}, home), {}, folder).length,
          outcome === 'runs' ? 0 : 1,
        );
      });
  });
