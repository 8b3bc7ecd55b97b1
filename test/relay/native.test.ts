import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { hooksOf } from '../../src/hooks/sources/group';
import { copilot } from '../../src/relay/agents/copilot/copilot';
import { runsItselfIn } from '../../src/relay/coverage';
import { isAgentSettingsFile, nativeFiles, switchOffs } from '../../src/relay/native/index';
import { cli, cliJson } from '../support/cli';
import { write } from '../support/scratch';
import { bash, createWorld, hooksFile } from '../support/world';

const COPILOT = '.github/hooks/a.json';
const CODEX = '.codex/hooks.json';
const TOML = '.codex/config.toml';
const GEMINI = '.gemini/settings.json';
const CURSOR = '.cursor/hooks.json';
const SKILL = '.claude/skills/a/SKILL.md';

const flat = (event, hook, version = 1) => ({ version, hooks: { [event]: [hook] } });
const skill = (event, matcher = 'Bash') =>
  `---\nname: a\ndescription: Use when: asked\nhooks:\n  ${event}:\n    - matcher: ${matcher}\n      hooks:\n        - type: command\n          command: touch ran\n          timeout: 5\nmodel: a: b\n---\nhooks: no\n`;
const toml = (event) =>
  `model = "m"\n[hooks.state."a:b"]\nenabled = true\n[[hooks.${event}]]\nmatcher = "^Bash$"\n[[hooks.${event}.hooks]]\ntype = "command"\ncommand = 'touch ran'\n`;

const CORRECT = {
  [SKILL]: skill('PreToolUse'),
  [COPILOT]: flat('preToolUse', {
    bash: 'touch ran',
    powershell: './no.ps1',
    matcher: 'bash',
    timeoutSec: 30,
  }),
  [CODEX]: hooksFile('PreToolUse', { matcher: 'Edit|Write', command: 'touch ran', timeout: 30 }),
  [TOML]: toml('PreToolUse'),
  [GEMINI]: hooksFile('BeforeTool', { matcher: 'write_.*', command: 'touch ran', timeout: 5000 }),
  [CURSOR]: flat('beforeShellExecution', { command: 'touch ran', matcher: 'rm (-rf *)' }),
};

function setUp(files, env = {}) {
  const world = createWorld({ env });
  for (const [name, content] of Object.entries(files))
    write(name.startsWith('~') ? world.home : world.folder, name.replace('~/', ''), content);
  return { ...world, list: (folder = world.folder) => nativeFiles(world.places, world.env, [folder]) };
}

describe("agents' own hooks", () => {
  it('are listed with their agent and line, and a correct file gets no warning', () => {
    const files = setUp(CORRECT).list();
    assert.deepEqual(
      files.flatMap(({ agentName, hooks }) =>
        hooks.map((hook) => [agentName, hook.event, hook.command, hook.line]),
      ),
      [
        ['Claude Code', 'PreToolUse', 'touch ran', 9],
        ['Copilot', 'preToolUse', 'touch ran', 6],
        ['Codex', 'PreToolUse', 'touch ran', 9],
        ['Codex', 'PreToolUse', 'touch ran', 8],
        ['Gemini CLI', 'BeforeTool', 'touch ran', 9],
        ['Cursor', 'beforeShellExecution', 'touch ran', 6],
      ],
    );
    assert.deepEqual(
      files.flatMap(({ problems }) => problems),
      [],
    );
  });

  it("are found in the home folder, where a variable moves it, and above a subfolder, without Hookline's own", () => {
    const world = setUp({
      '~/.copilot/hooks/hookline.json': CORRECT[COPILOT],
      '~/.copilot/hooks/more/b.json': CORRECT[COPILOT],
      '~/.claude/agents/team/a.md': CORRECT[SKILL],
      '~/moved/config.toml': CORRECT[TOML],
      '.git/HEAD': '',
      [CURSOR]: CORRECT[CURSOR],
    });
    const found = nativeFiles(world.places, { CODEX_HOME: `${world.home}/moved` }, [`${world.folder}/sub`]);
    assert.deepEqual(
      found.map((file) => [path.basename(file.path), file.folder]),
      [
        ['a.md', undefined],
        ['b.json', undefined],
        ['config.toml', undefined],
        ['hooks.json', world.folder],
      ],
    );
  });

  it('leave out files without hooks', () => {
    const world = setUp({
      [SKILL]: '---\ndescription: a: b\n---\nhooks:\n',
      [COPILOT]: '',
      '.github/hooks/data/words.json': ['a'],
      [TOML]: '[hooks.state.a]\ntrusted_hash = "1"',
      [GEMINI]: { hooks: { enabled: true, disabled: ['a'] } },
    });
    symlinkSync('.', `${world.folder}/.github/hooks/loop`);
    assert.deepEqual(world.list(), []);
  });

  it('keep their fingerprint through a byte-order mark, CRLF and comments, but not through an edit', () => {
    const prints = (files) =>
      setUp(files)
        .list()
        .map(({ fingerprint }) => fingerprint);
    const saved = Object.entries(CORRECT).map(([name, content]) => {
      const text = typeof content === 'string' ? content : `// note\n${JSON.stringify(content)}`;
      return [name, `\ufeff${text.replaceAll('\n', '\r\n')}`];
    });
    assert.deepEqual(prints(Object.fromEntries(saved)), prints(CORRECT));
    assert.notDeepEqual(
      prints({ [TOML]: `${CORRECT[TOML]}async = true` }),
      prints({ [TOML]: CORRECT[TOML] }),
    );
  });

  const FAULTS: [string, unknown, RegExp][] = [
    [GEMINI, hooksFile('PreToolUse', 'a'), /^error 3 Gemini CLI has no event.*"BeforeTool"/],
    [GEMINI, hooksFile('BeforeTool', { command: 'a', matcher: 'Bash' }), /"run_shell_command"/],
    [GEMINI, hooksFile('BeforeTool', { command: 'a', timeout: 30 }), /did you mean 30000/],
    [GEMINI, hooksFile('SessionStart', { command: 'a', matcher: 'startup|resume' }), /one exact value/],
    [GEMINI, hooksFile('AfterTool', '$GEMINI_PROJECT_DIR/no.sh'), /project\/no.sh does not exist/],
    [GEMINI, `\ufeff${JSON.stringify(CORRECT[GEMINI])}`, /byte-order mark/],
    [GEMINI, '{\n"hooks": {\n"a" 1}}', /^error 3 The file is not valid JSON/],
    [COPILOT, flat('preToolUs', { bash: 'a' }), /Did you mean "preToolUse"/],
    [COPILOT, flat('preToolUse', { bash: 'a', matcher: 'Bash' }), /Use "bash"/],
    [COPILOT, flat('PreToolUse', { bash: 'a', matcher: '' }), /Leave it out/],
    [COPILOT, flat('preToolUse', { bash: 'a' }, 2), /^error 2 Copilot needs "version": 1/],
    [COPILOT, flat('preToolUse', { bash: 'a', timeoutSec: 30000 }), /did you mean 30\?/],
    [COPILOT, flat('preToolUse', { bash: 'a', timeoutSec: '5' }), /as a number/],
    [COPILOT, flat('preToolUse', { bash: './no.sh', cwd: 'bin' }), /bin\/no.sh does not exist/],
    [COPILOT, flat('preToolUse', { type: 'command' }), /has no "bash"/],
    [CODEX, `// note\n${JSON.stringify(CORRECT[CODEX])}`, /a comment/],
    [CODEX, { version: 1, ...CORRECT[CODEX] }, /the key "version"/],
    [CODEX, hooksFile('PostToolUseFailure', 'a'), /never run\.$/],
    [CODEX, hooksFile('Stop', { type: 'constructor' }), /no hooks of type/],
    [CODEX, hooksFile('Stop', { type: undefined, command: 'a' }), /needs "type"/],
    [CODEX, hooksFile('PreToolUse', { command: 'a', matcher: 'Bash(git *)' }), /name alone/],
    [CODEX, hooksFile('PreToolUse', { command: 'a', matcher: '[' }), /not a valid regular/],
    [CODEX, { hooks: { Stop: [{ type: 'command', command: 'a' }] } }, /in a group/],
    [CODEX, hooksFile('Stop', ...Array(1001).fill('a')), /more than 1,000 hooks/],
    [TOML, toml('PreTooluse'), /^error 4 .*"PreToolUse"/],
    [TOML, 'a = 1\nb = \n', /^error 2 The file is not valid TOML/],
    [TOML, `a = ${'['.repeat(50_000)}${']'.repeat(50_000)}`, /nested/],
    [TOML, `[${'a.'.repeat(70)}a]`, /64 levels/],
    [TOML, '#'.repeat(2 ** 21 + 1), /larger than 2 MiB/],
    [CURSOR, { hooks: { stop: [{ command: 'a' }] } }, /needs "version": 1/],
    [CURSOR, flat('PreToolUse', { command: 'a' }), /Did you mean "preToolUse"/],
    [CURSOR, { version: 1, ...hooksFile('stop', 'a') }, /not in a group/],
    [CURSOR, { stop: [{ command: 'a' }] }, /belongs inside "hooks"/],
    [SKILL, skill('PreToolUs'), /^error 5 Claude Code has no event/],
    [SKILL, skill('PreToolUse', 'bash'), /Use "Bash"/],
    [SKILL, skill('PreToolUse', 'a: b'), /^error 6 The file is not valid YAML/],
  ];
  for (const [name, content, expected] of FAULTS)
    it(`report ${expected} in ${name}`, () => {
      const [{ problems }] = setUp({ [name]: content }).list();
      assert.equal(problems.length, 1, JSON.stringify(problems));
      assert.match(`${problems[0].severity} ${problems[0].line} ${problems[0].message}`, expected);
    });

  it('report what is no regular file, without waiting on it', () => {
    const world = setUp({});
    mkdirSync(`${world.folder}/.codex`);
    execFileSync('mkfifo', [`${world.folder}/${TOML}`]);
    assert.match(world.list()[0].problems[0].message, /not a regular file/);
  });

  it('are shown by list and check, redacted, and never run', async () => {
    const secret = `ghp_${'a1B2'.repeat(9)}`;
    const world = setUp({ ...CORRECT, [GEMINI]: hooksFile('Stop', `TOKEN=${secret} notify \u202e`) });
    const { stdout } = await cli(world, ['list']);
    assert.match(stdout, /Run by Codex \(.*config.toml\)\n {2}PreToolUse · \^Bash\$ · touch ran \(line 8\)/);
    assert.match(stdout, /\[redacted\] notify ⟨U\+202E⟩/);
    const listed = await cliJson(world, ['list']);
    assert.deepEqual([listed.native.length, listed.problems.length], [6, 1]);
    assert.deepEqual(
      listed.groups.flatMap(({ hooks }) => hooks),
      [],
    );
    assert.ok(!JSON.stringify(listed).includes(secret));
    const checked = await cliJson(world, ['check']);
    assert.deepEqual([checked.code, checked.files.length], [1, 6]);
    assert.deepEqual((await cliJson(world, ['fire', '--access', 'full'], bash())).runs, []);
    assert.equal(existsSync(`${world.folder}/ran`), false);
  });

  it('are checked by their own rules when named, in any project', async () => {
    const { folder } = setUp(CORRECT);
    const names = Object.keys(CORRECT).map((name) => path.join(folder, name));
    const { code, files } = await cliJson(createWorld(), ['check', ...names]);
    assert.deepEqual([code, files], [0, names.map((name) => ({ path: name, hookCount: 1, problems: [] }))]);
    assert.equal((await cli(createWorld(), ['check', CURSOR])).code, 1);
  });
});

describe("agents' settings", () => {
  it('that switch the relay off are errors with a place', () => {
    const world = setUp({
      '~/managed/managed-settings.d/a.json': { allowManagedHooksOnly: true },
      [TOML]: '[features]\nhooks = false',
    });
    const found = (agent) => switchOffs(agent, world.places, world.env, world.folder);
    const [{ severity, file, line, message }] = found('codex');
    assert.deepEqual([severity, file, line], ['error', path.join(world.folder, TOML), 2]);
    assert.match(message, /"features.hooks" makes Codex skip/);
    assert.match(found('claude')[0].message, /"allowManagedHooksOnly" makes Claude Code skip/);
    assert.deepEqual(found('cursor'), []);
  });

  it("stop Copilot's own run of a hook in the repository's settings, but not in the relay's file", () => {
    const runsWith = (name) => {
      const { places, env, folder, engine } = setUp({
        '.claude/settings.json': hooksFile('Stop', 'true'),
        [name]: { disableAllHooks: true },
      });
      const found = switchOffs('copilot', places, env, folder);
      assert.equal(found.length, 1);
      const [placed] = engine.loader.groups(folder).flatMap(hooksOf);
      const state = { agent: copilot, installed: true, connected: true, switchOffs: found };
      return runsItselfIn(state, placed, folder);
    };
    assert.equal(runsWith('.github/copilot/settings.json'), undefined);
    assert.equal(runsWith('~/.copilot/hooks/hookline.json'), 'maybe');
  });

  it('are told by name', () => {
    const others = ['.claude/settings.local.json', '.github/copilot/settings.json', '.copilot/hooks/a.json'];
    const plain = ['config.toml', '.vscode/settings.json', '.github/hooks/a.sh', '.claude/skills/a/b.md'];
    const names = [...Object.keys(CORRECT), ...others];
    assert.deepEqual(
      [...names, ...plain].filter((name) => isAgentSettingsFile(`/a/${name}`)),
      names,
    );
  });
});
