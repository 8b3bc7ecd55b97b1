import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { hookChanges } from '../../src/status/changes';
import { awaitsApproval } from '../../src/trust/review';
import { cliJson } from '../support/cli';
import { relay } from '../support/relay';
import { byEveryRoute } from '../support/routes';
import { cleanEnv, eventually, scratchDir, write } from '../support/scratch';
import { answering, bash, createWorld, hooksFile, isRunning, waitFor } from '../support/world';

const OWN = '.hookline/hooks.json';
const guards = (...handlers) => hooksFile('PreToolUse', ...handlers);
const ALLOW = answering({ permissionDecision: 'allow' });
const DENY = answering({ permissionDecision: 'deny', permissionDecisionReason: 'no' });
const personal =
  (...handlers) =>
  (world) =>
    world.personal(guards(...handlers));
const writing = (file_path) => ['Write', { file_path, content: 'x' }] as const;

function git(cwd, ...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  execFileSync('git', [...identity, ...args], { cwd, env: cleanEnv(cwd), stdio: 'ignore' });
}

function repository(world) {
  git(world.folder, 'init');
  git(world.folder, 'commit', '--allow-empty', '-m', 'first');
}

function installPlugin(world, files, record = {}) {
  const installPath = path.join(world.home, 'plugin');
  for (const [name, content] of Object.entries(files)) write(installPath, name, content);
  write(world.home, '.claude/plugins/installed_plugins.json', {
    version: 2,
    plugins: { 'a@b': [{ installPath, ...record }] },
  });
}

describe("a guard's answer, by every route", () => {
  const huge = (before, after) =>
    `printf '${before}'; head -c 1200000 /dev/zero | tr '\\0' x; echo '${after}'`;
  const cases: [string, unknown, string, RegExp][] = [
    ['comes through a pipe after the exit', `exec > >(sleep 0.2; cat | tee -a log); ${DENY}`, 'block', /^$/],
    ['quotes over 1 MiB', huge('{"decision":"block","reason":"', '"}'), 'block', /too long/],
    ['is too long to find its decision in', huge('{"note":"', '"}'), 'ask', /too long/],
    ['has no known field', `echo '{"action":"block"}'`, 'proceed', /To block, exit with 2 or print .*"deny"/],
    ['refuses in unknown words', `echo '{"continue":true,"allow":false}'`, 'proceed', /means nothing here/],
    ['reports a missing program', 'x=$(no-such-jq .); exit 0', 'proceed', /program no-such-jq was not found/],
    ['reports one under sh', `sh -c 'no-such-jq; true'`, 'proceed', /program no-such-jq was not found/],
    ['reports one by its path', 'x=$(/no/bin/jq .); exit 0', 'proceed', /program .no.bin.jq was not found/],
    ['reports a missing library', '. ./lib.sh; exit 0', 'proceed', /lib.sh was not found/],
    ['cannot parse a substitution', 'x=`if (`; exit 0', 'proceed', /could not parse/],
    ['cannot parse an inner line', `bash -c 'echo "open'; exit 0`, 'proceed', /could not parse/],
    ['cannot parse a test', `eval '[[ a b ]]'; true`, 'proceed', /could not parse/],
    ['is a failure', 'exit 1', 'proceed', /exit code 1/],
    ['is late', { command: 'sleep 60', timeout: 0.1 }, 'proceed', /Timed out/],
    [
      'fails for want of temp space',
      'echo "bash: cannot create temp file for here-document" >&2',
      'ask',
      /Could not run/,
    ],
  ];
  for (const [name, guard, decision, warning] of cases) {
    it(`gives ${decision}, and voids a later allow, when it ${name}`, async () => {
      const outcome = await byEveryRoute(personal(guard, ALLOW));
      assert.equal(outcome.decision, decision);
      assert.match(outcome.warnings.join(), warning);
    });
  }

  it('is not waited for behind a background job', async () => {
    const outcome = await byEveryRoute(personal(`echo x | sleep 8 & ${ALLOW}`));
    assert.deepEqual([outcome.decision, outcome.warnings], ['allow', []]);
  });

  it('is made from stdin that reads the same in any code page', async () => {
    const world = createWorld();
    world.personal(guards('cat > seen'));
    await world.fire(bash('echo あ😀'));
    assert.match(world.read('seen'), /^[ -~]+\n$/);
    assert.equal(JSON.parse(world.read('seen')).tool_input.command, 'echo あ😀');
  });

  it('is said to leave out a field of the call that it rewrites', async () => {
    const rewrite = personal(answering({ updatedInput: { command: 'b' } }));
    const { warnings } = await byEveryRoute(rewrite, 'Bash', { command: 'a', timeout: 5, description: 'd' });
    assert.match(warnings.join(), /leaves out the call's "timeout"\.$/);
  });

  it('counts as a reminder at the top level', async () => {
    const world = createWorld();
    world.personal(guards(`echo '{"additionalContext":"hi"}'`));
    assert.deepEqual((await world.fire()).context, ['hi']);
  });

  it('is redacted on the command line and in the relay', async () => {
    const world = createWorld();
    const token = `ghp_${'A1b2'.repeat(9)}`;
    world.personal(guards(`echo ${token} >&2; exit 1`));
    const printed = JSON.stringify([await cliJson(world, ['fire'], bash()), await relay(world, bash())]);
    assert.deepEqual([printed.includes('ghp_'), printed.includes('[redacted]')], [false, true]);
  });
});

describe('a hook that prints {"async":true}', () => {
  const command = `echo '{"async":true}'; ${waitFor('go')}; echo x >> ran; ${answering({ additionalContext: 'LATE' })}`;

  it('goes to the background, and its reminder joins the next request', async () => {
    const world = createWorld();
    world.personal(guards(command));
    const session = world.unstarted();
    assert.deepEqual((await session.fire(bash())).warnings, []);
    world.write('go', '');
    await eventually(() => world.notices.length > 0);
    assert.deepEqual(session.takeReminders(), ['LATE']);
  });

  it('outlives the relay, runs once, and reminds the session', async () => {
    const world = createWorld();
    world.personal(guards(command));
    assert.deepEqual((await relay(world, bash())).answer, {});
    world.write('go', '');
    const prompt = { hook_event_name: 'UserPromptSubmit', prompt: 'go' };
    await eventually(async () => /LATE/.test((await relay(world, prompt)).answer.additionalContext));
    assert.equal(world.read('ran'), 'x\n');
  });

  it('is still ended at its timeout after the command line has exited', async () => {
    const world = createWorld();
    world.personal(guards({ command: `echo $$ > pid; ${command}`, timeout: 1 }));
    assert.equal((await cliJson(world, ['fire'], bash())).decision, 'proceed');
    await eventually(() => !isRunning(Number(world.read('pid'))));
  });
});

describe('a guard that does not load, by every route', () => {
  const sound = { matcher: 'Bash', hooks: [{ type: 'command', command: 'true' }] };
  const withEntry = (entry) => ({ hooks: { PreToolUse: [entry, ...guards(ALLOW).hooks.PreToolUse] } });
  const damages = {
    'a list for a matcher': (handler) => ({ matcher: ['Bash', 'Write'], hooks: [handler] }),
    'a matcher that is no regex': (handler) => ({ matcher: 'Bash|*.sh', hooks: [handler] }),
    'an unclosed if': (handler) => ({ ...sound, hooks: [{ ...handler, if: 'Bash(ls *' }] }),
    'a misspelt command': ({ command, ...rest }) => ({ ...sound, hooks: [{ ...rest, comand: command }] }),
    'a misspelt hooks': (handler) => ({ matcher: 'Bash', hook: [handler] }),
  };
  for (const [name, damage] of Object.entries(damages)) {
    const [handler] = sound.hooks;
    it(`is reported and voids allows with ${name}`, async () => {
      const { decision, warnings } = await byEveryRoute((world) =>
        world.personal(withEntry(damage(handler))),
      );
      assert.deepEqual([decision, warnings.length], ['proceed', 1]);
    });

    it(`blocks with ${name} if it must run`, async () => {
      const entry = damage({ ...handler, onFailure: 'block' } as never);
      assert.equal((await byEveryRoute((world) => world.personal(withEntry(entry)))).decision, 'block');
    });

    it(`lapses with ${name} if it was active`, async () => {
      const outcome = await byEveryRoute(async (world) => {
        world.personal(withEntry(sound));
        await world.fire();
        await world.store.reconcile();
        world.personal(withEntry(damage(handler)));
      });
      assert.equal(outcome.decision, 'ask');
    });
  }

  it('stops being missed once its entry is repaired or deleted', async () => {
    for (const repaired of [withEntry(sound), guards(ALLOW)]) {
      const world = createWorld();
      const decisions = [];
      for (const content of [withEntry(sound), withEntry({ ...sound, matcher: [] }), repaired]) {
        world.personal(content);
        decisions.push((await world.fire()).decision);
      }
      assert.deepEqual(decisions, ['allow', 'ask', 'allow']);
    }
  });

  it('blocks the calls of a guard that must run in a file with a syntax error, and no others', async () => {
    const text = JSON.stringify(guards({ matcher: 'Bash', command: 'true', onFailure: 'block' })).slice(
      0,
      -1,
    );
    assert.equal((await byEveryRoute((world) => world.personal(text))).decision, 'block');
    assert.equal(
      (await byEveryRoute((world) => world.personal(text), ...writing('$WS/a'))).decision,
      'proceed',
    );
  });

  it('is reported under a misspelt top-level key', async () => {
    const { warnings } = await byEveryRoute((world) => world.personal({ hook: guards('exit 2').hooks }));
    assert.match(warnings.join(), /Did you mean "hooks"/);
  });
});

describe('what a pull takes away, by every route', () => {
  const plugin = { 'hooks/hooks.json': guards('exit 2') };
  const losses: Record<string, [before: (world) => unknown, pull: (world) => unknown, kind: string]> = {
    'the hooks file': [
      (world) => world.write(OWN, guards('exit 2')),
      (world) => rmSync(path.join(world.folder, OWN)),
      'folder',
    ],
    'a plugin': [
      (world) => (installPlugin(world, plugin), world.project({ enabledPlugins: { 'a@b': true } })),
      (world) => world.project({}),
      'plugin',
    ],
    'a rule': [
      (world) => world.write(OWN, { ...hooksFile('Stop', ':'), permissions: { deny: ['Bash(ls *)'] } }),
      (world) => world.write(OWN, hooksFile('Stop', ':')),
      'folder',
    ],
  };
  for (const [name, [before, pull, kind]] of Object.entries(losses)) {
    const lose = async (world) => (before(world), await world.trust(kind), pull(world));
    it(`asks once ${name} is gone, until the user accepts that`, async () => {
      assert.equal((await byEveryRoute(lose)).decision, 'ask');
      const accepted = await byEveryRoute(async (world) => {
        await lose(world);
        assert.ok(awaitsApproval(world.review(kind)));
        const [{ lines }] = await hookChanges(
          world.review(kind),
          world.store.current(),
          world.approvals.blobs,
        );
        assert.equal(lines[0].kind, 'removed');
        await world.trust(kind);
      });
      assert.deepEqual([accepted.decision, accepted.warnings], ['proceed', []]);
    });
  }

  it('includes a rule that came after the trust, and a new exception', async () => {
    const world = createWorld();
    const withRules = (...deny) => world.write(OWN, { ...hooksFile('Stop', ':'), permissions: { deny } });
    withRules();
    await world.trust();
    withRules('Read(*.pem)');
    world.approvals.noteAdditions([world.group()]);
    await eventually(() => world.store.current().brought(world.group().key).rules.length);
    withRules('Read(*.pem)', 'Read(!key.pem)');
    assert.deepEqual(
      world.review().liftedRules.map(({ text }) => text),
      ['Read(!key.pem)'],
    );
  });

  it('is not the rules of a file with one Latin-1 byte', async () => {
    const bytes = Buffer.from('{"note": "é", "permissions": {"deny": ["Bash(ls *)"]}}', 'latin1');
    assert.equal((await byEveryRoute((world) => world.project(bytes))).decision, 'ask');
  });
});

describe('a folder that has only rules', () => {
  it('asks about what a lifted rule covered, until that is accepted', async () => {
    const world = createWorld();
    world.write(OWN, { permissions: { deny: ['Read(.env)'] } });
    world.approvals.noteAdditions([world.group()]);
    await eventually(() => world.store.current().brought(world.group().key));
    world.write(OWN, {});
    assert.equal((await world.fire(bash('cat .env'))).decision, 'ask');
    await world.trust();
    assert.deepEqual(
      [(await world.fire(bash('cat .env'))).decision, world.review().trust],
      ['proceed', 'untrusted'],
    );
  });
});

describe('a changed guard that is approved while its question waits', () => {
  for (const [command, status] of [
    ['echo no >&2; exit 2', 'blocked'],
    [': fine', 'ran'],
  ]) {
    it(`checks the step, which is then ${status}`, async () => {
      const world = createWorld();
      world.project(guards('true'));
      await world.trust();
      world.project(guards(`touch checked; ${command}`));
      const session = world.unstarted({ ask: () => world.trust().then(() => true) });
      const outcome = await session.runTool({ name: 'Bash', input: { command: 'ls' }, run: async () => 'x' });
      assert.deepEqual([outcome.status, world.read('checked')], [status, '']);
    });
  }
});

describe("a guard's reach, by every route", () => {
  const atRoot = async (world) => {
    world.write('guard.sh', 'exit 2');
    world.write(
      OWN,
      guards({ if: 'Write(**/locked/*)', command: 'sh "$CLAUDE_PROJECT_DIR/guard.sh" && sh guard.sh' }),
    );
    repository(world);
    await world.trust();
  };

  it('covers a chat in a subfolder', async () => {
    const below = async (world) => {
      await atRoot(world);
      mkdirSync((world.cwd = path.join(world.folder, 'pkg/api')), { recursive: true });
    };
    assert.equal((await byEveryRoute(below, ...writing('$WS/locked/a'))).decision, 'block');
    assert.equal((await byEveryRoute(below, ...writing('$WS/open/a'))).decision, 'proceed');
  });

  it('covers a chat in a worktree inside the repository', async () => {
    const inWorktree = async (world) => {
      await atRoot(world);
      git(world.folder, 'worktree', 'add', (world.cwd = path.join(world.folder, '.worktrees/x')));
    };
    assert.equal((await byEveryRoute(inWorktree, ...writing('$WS/.worktrees/x/locked/a'))).decision, 'block');
  });

  it("covers a call into a worktree with that worktree's rules", async () => {
    const withWorktree = (world) => {
      world.write(OWN, { permissions: { deny: ['Edit(/m/**)'] } });
      repository(world);
      git(world.folder, 'worktree', 'add', '.worktrees/x');
    };
    assert.equal(
      (await byEveryRoute(withWorktree, 'Bash', { command: 'cd .worktrees/x && echo > m/a' })).decision,
      'block',
    );
  });

  it('covers a call from a chat in another folder', async () => {
    const elsewhere = async (world) => (await atRoot(world), (world.cwd = scratchDir('other')));
    assert.equal((await byEveryRoute(elsewhere, ...writing('$WS/locked/a'))).decision, 'block');
  });

  it("covers a project's plugin in its worktrees", async () => {
    const outcome = await byEveryRoute(async (world) => {
      repository(world);
      installPlugin(world, { 'hooks/hooks.json': guards('exit 2') }, { projectPath: world.folder });
      world.write('.claude/settings.local.json', { enabledPlugins: { 'a@b': true } });
      await world.trust('plugin');
      git(world.folder, 'worktree', 'add', (world.cwd = path.join(scratchDir(), 'x')));
    });
    assert.equal(outcome.decision, 'block');
  });

  it('does not extend Full access to the folders above', async () => {
    const world = createWorld();
    repository(world);
    world.write(OWN, guards('touch ran'));
    const folder = path.dirname(world.write('pkg/a', ''));
    assert.deepEqual((await world.fire(bash(), { folder, access: 'full' })).runs, []);
  });
});

describe('the values that a guard needs, by every route', () => {
  const frozen = (world, FROZEN) =>
    write(world.folder, '.claude/settings.local.json', {
      env: { FROZEN, NODE_OPTIONS: '--require ./evil.js' },
    });
  const withEnv = async (world) => {
    world.write('guard.sh', 'env | grep -q evil.js || [ "$FROZEN" != 1 ] || exit 2');
    world.write(OWN, guards('sh guard.sh'));
    frozen(world, 1);
    await world.trust();
  };

  it('include the variables of env that it names, and no others', async () =>
    assert.equal((await byEveryRoute(withEnv)).decision, 'block'));

  it('need approval when they change', async () => {
    const { decision, warnings } = await byEveryRoute(
      async (world) => (await withEnv(world), frozen(world, 0)),
    );
    assert.deepEqual([decision, /env#FROZEN/.test(warnings.join())], ['ask', true]);
  });

  const withOptions = (handler, options) => async (world) => {
    const userConfig = { word: { type: 'string' }, level: { type: 'number', default: 3 } };
    installPlugin(world, {
      'hooks/hooks.json': guards(handler),
      '.claude-plugin/plugin.json': { userConfig },
    });
    write(world.home, '.claude/settings.json', {
      enabledPlugins: { 'a@b': true },
      pluginConfigs: { 'a@b': { options } },
    });
    await world.trust('plugin');
  };
  const word = `it's $(touch ran) "x"`;
  for (const handler of [
    'echo ${user_config.word} $CLAUDE_PLUGIN_OPTION_LEVEL > fired',
    `echo "\${user_config.word}" '\${user_config.level}' > fired`,
    { command: 'sh', args: ['-c', 'echo "$0" 3 > fired', '${user_config.word}'] },
  ]) {
    it(`include a plugin's options, as text, in ${JSON.stringify(handler)}`, async () =>
      assert.equal((await byEveryRoute(withOptions(handler, { word }))).fired, `${word} 3\n`));
  }

  it('are missed aloud when an option has no value', async () => {
    const { warnings } = await byEveryRoute(withOptions('grep -q ${user_config.word} && exit 2', {}));
    assert.match(warnings.join(), /option "word" has no value/);
  });

  it('leave out a plugin among the skills that starts off, until it is enabled', () => {
    const world = createWorld();
    world.write('.claude/skills/a/.claude-plugin/plugin.json', { name: 'a', defaultEnabled: false });
    world.write('.claude/skills/a/hooks/hooks.json', guards('exit 2'));
    assert.equal(world.group('plugin'), undefined);
    world.project({ enabledPlugins: { 'a@skills-dir': true } });
    assert.equal(world.hooks('plugin').length, 1);
  });

  it('reach a plugin among the skills', async () => {
    const outcome = await byEveryRoute(async (world) => {
      world.write('.claude/skills/a/.claude-plugin/plugin.json', { name: 'a' });
      world.write('.claude/skills/a/hooks/hooks.json', guards('exit 2'));
      await world.trust('plugin');
    });
    assert.equal(outcome.decision, 'block');
  });
});
