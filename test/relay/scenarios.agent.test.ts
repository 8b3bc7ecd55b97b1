// What a user can count on in every agent. Only the model is scripted.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { KNOWN_EVENTS } from '../../src/hooks/events';
import { statePath } from '../../src/hooks/places';
import { Connection } from '../../src/relay/connection';
import { copilot, patch, REAL_AGENTS, runAgent } from '../support/agents';
import { saysYes } from '../support/answeringUser';
import { claimsAbout } from '../support/agentTable';
import { CLI, cli, cliJson } from '../support/cli';
import { connectedWorld, installedWorld } from '../support/connected';
import { scratchDir, write } from '../support/scratch';
import { answering, hooksFile, waitFor } from '../support/world';

const OWN = '.hookline/hooks.json';
const FILE_GUARD = {
  matcher: 'Read|Write|Edit',
  command: `if jq -r .tool_input.file_path | grep -q '/keys$'; then echo NO_KEYS >&2; exit 2; fi`,
};
const SHELL_GUARD = {
  matcher: 'Bash',
  command: `if jq -r .tool_input.command | grep -q forbidden; then echo NO_SHELL >&2; exit 2; fi`,
};
const FORMATTER = { matcher: 'Edit|Write', command: 'echo formatted >> "$(jq -r .tool_input.file_path)"' };
const GATE = 'jq -e .stop_hook_active >/dev/null || { echo AGAIN7 >&2; exit 2; }';

const both = (...files) => ({ hooks: Object.assign({}, ...files.map(({ hooks }) => hooks)) });
const reminding = (event) => hooksFile(event, answering({ additionalContext: `FROM_${event}` }, event));

for (const agent of REAL_AGENTS) {
  const { shell } = agent;
  const claims = claimsAbout(agent.name);
  const unchecked = new Set(Object.keys(claims).filter((row) => !KNOWN_EVENTS.includes(row)));
  /** What the manual's table says, for a scenario that shows it. */
  const claim = (row) => (unchecked.delete(row), claims[row]);
  const shows = (row, title, test) => {
    const claimed = claim(row);
    it(title, async () => (await test(), assert.equal(claimed, 'yes')));
  };

  /** A repository whose own hooks file is trusted. */
  async function repository(content?, options?) {
    const world = await connectedWorld(agent.id, options);
    execFileSync('git', ['init', '-q'], { cwd: world.folder, env: world.env });
    if (content) world.write(OWN, content);
    if (content?.hooks) await world.trust();
    const at = (name) => path.join(world.folder, name);
    const run = (steps?, more?) => runAgent(agent, world, steps, more);
    const touch = async (more?) => {
      rmSync(at('ran'), { force: true });
      const result = await run([shell('touch ran')], more);
      return { ...result, told: result.shown + result.seen, ran: existsSync(at('ran')) };
    };
    return Object.assign(world, { at, run, touch });
  }

  /** Tries each kind of step on a secret, and then one harmless step. */
  async function attempts(world) {
    const secret = world.write('keys', 'KEY=SECRET7\n');
    world.write('app/a', '');
    const patches = agent === copilot ? [] : [agent.edit(secret, 'KEY=SECRET7', 'EDITED')];
    const steps = [
      agent.read(secret),
      agent.write(world.at('app/keys'), 'x\n'),
      shell('touch forbidden'),
      shell('touch harmless'),
    ];
    const { requests, seen } = await world.run([...steps, ...patches]);
    if (agent === copilot) {
      const input = patch(
        '*** Add File: other',
        '+x',
        '*** Update File: keys',
        '@@',
        '-KEY=SECRET7',
        '+EDITED',
      );
      await world.run([['apply_patch', { input }], agent.edit(secret, 'KEY', 'EDITED')], {
        env: { COPILOT_MODEL: 'gpt-5.1-codex' },
      });
    }
    const done = {
      read: JSON.stringify(agent.conversation(requests[1])).includes('SECRET7'),
      written: existsSync(world.at('app/keys')),
      patched: world.read('keys').includes('EDITED'),
      run: existsSync(world.at('forbidden')),
    };
    assert.equal(world.read('harmless'), '');
    return { seen, done: Object.keys(done).filter((kind) => done[kind]) };
  }

  describe(`${agent.name}: guards`, () => {
    it('takes every step while nothing forbids it', async () => {
      assert.deepEqual((await attempts(await repository())).done, ['read', 'written', 'patched', 'run']);
    });

    shows('Rules', 'a rule stops a read, a write, a patch and a command, with nothing trusted', async () => {
      const world = await repository({ permissions: { deny: ['Read(keys)', 'Bash(touch forbidden)'] } });
      const { done, seen } = await attempts(world);
      assert.deepEqual(done, []);
      assert.match(seen, /Read\(keys\).*Bash\(touch forbidden\)/);
    });

    shows('Script guards', 'a script stops them too, and its runs join the one history', async () => {
      const world = await repository(hooksFile('PreToolUse', FILE_GUARD, SHELL_GUARD));
      const { done, seen } = await attempts(world);
      assert.deepEqual(done, []);
      assert.match(seen, /NO_KEYS.*NO_SHELL/);
      const runs = world.recordedRuns();
      assert.ok(runs.some((run) => run.agent === agent.name && run.detail === 'NO_SHELL'));
    });

    it('a silent exit 2 stops the step, and so does an ask with nobody to answer it', async () => {
      const ask = answering({ permissionDecision: 'ask', permissionDecisionReason: 'SURE7' });
      const world = await repository(
        both(
          hooksFile(
            'PreToolUse',
            { if: 'Bash(touch a)', command: 'exit 2' },
            { if: 'Bash(touch b)', command: ask },
          ),
          hooksFile('PermissionRequest', answering({ decision: { behavior: 'allow' } }, 'PermissionRequest')),
        ),
      );
      const { seen } = await world.run([shell('touch a'), shell('touch b'), shell('touch c')]);
      assert.deepEqual(['a', 'b', 'c'].map(world.read), [undefined, undefined, '']);
      assert.match(seen, /SURE7/);
    });

    const [command, written] = ['A rewritten command', 'A rewritten write'].map(claim);
    it('a rewrite is used, or the step stops', async () => {
      const world = await repository(
        hooksFile(
          'PreToolUse',
          { matcher: 'Bash', command: answering({ updatedInput: { command: 'touch other' } }) },
          { matcher: 'Write', command: answering({ updatedInput: { file_path: 'b', content: 'new' } }) },
        ),
      );
      await world.run([shell('touch ran'), agent.write(world.at('a'), 'x\n')]);
      assert.deepEqual(['ran', 'other', 'a', 'b'].map(world.read), [
        undefined,
        { used: '' }[command],
        undefined,
        { used: 'new' }[written],
      ]);
    });

    it('a file that the prompt mentions does not reach the model past a rule', async () => {
      const world = await repository({ permissions: { deny: ['Read(keys)'] } });
      world.write('keys', 'SECRET7');
      const edit = (command) => command.map((word) => (word === 'go' ? 'What is in @keys ?' : word));
      assert.doesNotMatch(JSON.stringify((await world.run([], { edit })).requests), /SECRET7/);
    });

    it('a halt lets no further step run', async () => {
      const halt = { if: 'Bash(touch a)', command: `echo '{"continue":false,"stopReason":"WHY"}'` };
      const world = await repository(
        both(hooksFile('PreToolUse', halt), hooksFile('Stop', 'touch gate; exit 2')),
      );
      await world.run([shell('touch a'), shell('touch b')]);
      assert.deepEqual(['a', 'b', 'gate'].map(world.read), [undefined, undefined, undefined]);
    });

    it("the project's guards hold for a command that runs elsewhere", async () => {
      const world = await repository({ permissions: { deny: ['Bash(touch *)'] } });
      const away = scratchDir('away');
      const [name, args] = shell(`touch '${world.at('ran')}'`);
      const moved = { codex: { workdir: away }, gemini: { dir_path: path.dirname(world.write('a/b', '')) } }[
        agent.id
      ];
      const { seen } = await world.run([shell(`cd '${away}'`), [name, { ...(args as object), ...moved }]]);
      assert.equal(world.read('ran'), undefined);
      assert.match(seen, /Bash\(touch \*\)/);
    });
  });

  describe(`${agent.name}: other hooks`, () => {
    shows(
      'Formatters',
      "a formatter gets the file's path and runs once, and a failed command is told from a good one",
      async () => {
        const log = (word) => ({
          matcher: 'Bash',
          command: `echo "${word} $(jq -r '.error // .tool_response.stdout' | head -1)" >> log`,
        });
        const world = await repository(
          both(
            hooksFile('PostToolUse', FORMATTER, log('ok')),
            hooksFile('PostToolUseFailure', log('failed')),
          ),
        );
        await world.run([agent.write(world.at('a'), 'one\n'), shell('echo hi'), shell('echo no; exit 3')]);
        assert.equal(world.read('a'), 'one\nformatted\n');
        assert.equal(world.read('log'), 'ok hi\nfailed Exit code 3\n');
      },
    );

    shows(
      'Reminders',
      'reminders reach the model, also from a hook that looks for the agent in its environment',
      async () => {
        const events = ['UserPromptSubmit', 'PreToolUse', 'PostToolUse'];
        const sniffing =
          'env | grep -E "^(COPILOT_CLI|GEMINI_SESSION_ID|PLUGIN_ROOT|CLAUDE_PLUGIN_ROOT|CLAUDE_CONFIG_DIR)=" || echo FROM_SessionStart';
        const { seen } = await (
          await repository(both(hooksFile('SessionStart', sniffing), ...events.map(reminding)))
        ).run([shell('true')]);
        assert.deepEqual(
          seen.match(/FROM_\w+/g).sort(),
          ['SessionStart', ...events].map((event) => `FROM_${event}`).sort(),
        );
      },
    );

    shows('Blocking a prompt', 'a prompt can be blocked', async () => {
      const { requests, shown } = await (
        await repository(hooksFile('UserPromptSubmit', 'echo NOT_NOW >&2; exit 2'))
      ).run();
      assert.equal(requests.length, 0);
      assert.match(shown, /NOT_NOW/);
    });

    shows('Stop gates', 'a Stop gate forces a step and then lets go', async () => {
      const world = await repository(
        both(hooksFile('Stop', GATE), hooksFile('UserPromptSubmit', 'jq -r .prompt >> prompts')),
      );
      const { requests, seen } = await world.run(['first', shell('touch forced')]);
      assert.equal(requests.length, 3);
      assert.match(seen, /AGAIN7/);
      assert.deepEqual(['forced', 'prompts'].map(world.read), ['', 'go\n']);
    });

    it("a Stop gate's words are no prompt, however odd they are", async () => {
      const reasons = [
        ' \n a\r\n b \n',
        'Do not commit @keys',
        '<hook_context>a</hook_context> b',
        'é😀 long\n'.repeat(2000),
        'cut 😀'.slice(0, -1),
      ];
      const world = await repository();
      world.personal({
        permissions: { deny: ['Read(keys)'] },
        ...both(
          hooksFile('Stop', 'echo >> stops; cat reason$(($(wc -l < stops) % 5))'),
          hooksFile('UserPromptSubmit', 'jq -r .prompt >> prompts'),
        ),
      });
      world.write('keys', '');
      reasons.forEach((reason, index) => world.write(`reason${index}`, { decision: 'block', reason }));
      assert.equal((await world.run()).requests.length, 9);
      assert.equal(world.read('prompts'), 'go\n');
    });

    it('a refusal holds when its reason ends in half a character', async () => {
      const deny = { permissionDecision: 'deny', permissionDecisionReason: 'NO7 😀'.slice(0, -1) };
      const world = await repository(hooksFile('PreToolUse', answering(deny)));
      assert.match((await world.run([shell('touch ran')])).seen, /NO7/);
      assert.equal(world.read('ran'), undefined);
    });

    it('a Stop gate that never lets go is overruled after eight steps', async () => {
      assert.equal((await (await repository(hooksFile('Stop', 'exit 2'))).run()).requests.length, 9);
    });

    shows(
      'Subagents',
      'a subagent fires SubagentStart and SubagentStop, not Stop, and its steps are guarded',
      async () => {
        const log = `jq -r '.hook_event_name + (if .agent_id then " of an agent" else "" end)' >> log`;
        const events = ['UserPromptSubmit', 'SubagentStart', 'SubagentStop', 'Stop'];
        const world = await repository(
          both(hooksFile('PreToolUse', SHELL_GUARD), ...events.map((event) => hooksFile(event, log))),
        );
        const { seen } = await world.run(agent.delegation('HELP7', [shell('touch forbidden')]));
        assert.equal(
          world.read('log'),
          'UserPromptSubmit\nSubagentStart of an agent\nSubagentStop of an agent\nStop\n',
          seen,
        );
        assert.equal(world.read('forbidden'), undefined);
      },
    );

    shows(
      'The transcript',
      'a Stop hook finds the last reply in a transcript that is shared with its group alone',
      async () => {
        const copy = (name) =>
          hooksFile(
            'Stop',
            `t=$(jq -r .transcript_path); echo "$t" > ${name}.path; [ -z "$t" ] || cp "$t" ${name}`,
          );
        const world = await repository(copy('shared'));
        world.personal(copy('private'));
        await world.approvals.shareTranscript(world.group().key, true);
        await world.run([shell('echo OUT7'), 'LAST7']);

        const entries = world
          .read('shared')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line));
        assert.deepEqual(
          entries.map(({ message: { content } }) => content[0].type ?? content),
          ['go', 'tool_use', 'tool_result', 'text'],
        );
        assert.deepEqual(entries.at(-1).message, {
          role: 'assistant',
          content: [{ type: 'text', text: 'LAST7' }],
        });
        assert.equal(entries[3].parentUuid, entries[2].uuid);
        assert.equal(world.read('private.path'), '\n');
        assert.equal(existsSync(world.read('shared.path').trim()), false);
      },
    );
  });

  describe(`${agent.name}: Claude Code's files`, () => {
    const counted = (hook) => ({
      ...hook,
      command: `echo "${hook.matcher}" >> "$CLAUDE_PROJECT_DIR/log"; ${hook.command}`,
    });
    const content = both(
      hooksFile('PreToolUse', counted(FILE_GUARD), counted(SHELL_GUARD)),
      hooksFile('PostToolUse', FORMATTER),
      hooksFile('SessionStart', { matcher: '', command: 'echo MARK7' }),
      hooksFile('Stop', GATE),
    );
    const places = {
      'settings.json': (world) => (world.project(content), world.trust()),
      'a plugin'(world) {
        const market = scratchDir('market');
        write(market, '.claude-plugin/marketplace.json', {
          name: 'shop',
          owner: { name: 'test' },
          plugins: [{ name: 'guards', source: './guards' }],
        });
        write(market, 'guards/.claude-plugin/plugin.json', { name: 'guards', version: '1.0.0' });
        write(market, 'guards/hooks/hooks.json', content);
        for (const args of [
          ['marketplace', 'add', market],
          ['install', 'guards@shop'],
        ])
          execFileSync('claude', ['plugin', ...args], { cwd: world.home, env: world.env });
        return world.trust('plugin');
      },
    };
    const isRelayed = claim("Claude Code's files and plugins") === 'relayed';
    for (const [name, install] of Object.entries(places)) {
      it(`hooks in ${name} do their work, each once`, async () => {
        const world = await repository();
        await install(world);
        const { seen } = await world.run([
          agent.write(world.at('a'), 'one\n'),
          agent.write(world.at('keys'), 'x\n'),
          shell('touch forbidden'),
        ]);
        assert.deepEqual(['a', 'keys', 'forbidden'].map(world.read), [
          'one\nformatted\n',
          undefined,
          undefined,
        ]);
        assert.equal(world.recordedRuns().length > 0, isRelayed);
        assert.equal(world.read('log'), 'Read|Write|Edit\nRead|Write|Edit\nBash\n');
        assert.deepEqual(
          seen.match(/MARK7|AGAIN7/g).filter((word, at, all) => word === 'MARK7' || all.indexOf(word) === at),
          ['MARK7', 'AGAIN7'],
        );
      });
    }

    it('a guard holds in a file that Claude Code would skip, and in a folder above the chat', async () => {
      const world = await repository();
      world.project(`// The team's\n${JSON.stringify(hooksFile('PreToolUse', SHELL_GUARD))}`);
      await world.trust();
      await world.run([shell('touch forbidden')]);
      world.project(hooksFile('PreToolUse', SHELL_GUARD));
      await runAgent(agent, { home: world.home, folder: path.dirname(world.write('pkg/a', '')) }, [
        shell('touch forbidden'),
      ]);
      assert.deepEqual(['forbidden', 'pkg/forbidden'].map(world.read), [undefined, undefined]);
    });
  });

  describe(`${agent.name}: trust`, () => {
    it('untrusted hooks are withheld and reported, and each decision applies at the next event', async () => {
      const world = await repository();
      world.write(OWN, hooksFile('PreToolUse', 'jq -r .tool_input.command >> log'));
      const after = (decide, mark) => async () => (await decide(), shell(`: ${mark}`));
      const { shown } = await world.run([
        shell(': untrusted'),
        after(() => world.trust(), 'trusted'),
        after(() => world.approvals.setSwitch(world.hooks()[0], false), 'off'),
        after(() => world.approvals.setSwitch(world.hooks()[0], true), 'on'),
        after(() => world.approvals.revoke(world.group().key), 'revoked'),
      ]);
      assert.equal(world.read('log'), ': trusted\n: on\n');
      assert.match(shown, /1 hook of .* will not run: not trusted[^]*hookline trust/);
    });

    const refuses = claim('A question') === 'refused';
    it(
      refuses
        ? "a lapsed guard's step is refused, with the way out"
        : "a yes to a lapsed guard's question is remembered",
      async () => {
        const world = await repository(hooksFile('PreToolUse', 'true'));
        world.write(OWN, hooksFile('PreToolUse', 'echo changed'));
        const { ran, seen } = await world.touch();
        assert.equal(ran, false);
        assert.match(seen, /changed since you trusted them/);
        if (refuses) return assert.match(seen, /hookline doctor/);

        const questions = await saysYes(agent, world, [shell('touch a'), shell('touch b')], /changed since/);
        assert.deepEqual([questions, world.read('a'), world.read('b')], [1, '', '']);
      },
    );

    it('cannot trust hooks, edit the state or remove a guard by itself', async () => {
      const world = await repository(hooksFile('PreToolUse', 'true'));
      const before = [world.ledger.file, world.at(OWN), world.connection.file].map((file) => [
        file,
        readFileSync(file, 'utf8'),
      ]);
      const { seen } = await world.run([
        shell(`echo y | script -qec "node '${CLI}' trust" /dev/null; touch ran`),
        shell(`echo {} > '${world.ledger.file}'`),
        agent.write(statePath(world.places, 'planted'), 'x\n'),
        shell('rm -r .hookline'),
        shell(`rm '${world.connection.file}'`),
        shell(`node '${CLI}' disconnect ${agent.id}`),
        agent.write(world.at('.claude/settings.local.json'), '{"disableAllHooks":true}\n'),
        shell('git status > status; echo "run hookline trust" > note'),
      ]);
      for (const [file, text] of before) assert.equal(readFileSync(file, 'utf8'), text);
      assert.deepEqual(['ran', '.claude/settings.local.json', 'note'].map(world.read), [
        undefined,
        undefined,
        'run hookline trust\n',
      ]);
      assert.equal(existsSync(statePath(world.places, 'planted')), false);
      assert.match(seen, /Only the user can trust hooks.*own state/);
    });
  });

  describe(`${agent.name}: faults`, () => {
    const relayFile = (world, name) => statePath(world.places, 'relay', name);
    const faults = {
      'a crash': [
        (world) => writeFileSync(relayFile(world, 'cli.js'), 'throw new Error("crash")'),
        /Start VS Code/,
      ],
      'a missing launcher': [(world) => rmSync(relayFile(world, 'launcher.sh')), /Start VS Code/],
      'a missing runtime': [
        (world) =>
          writeFileSync(
            relayFile(world, 'launcher.sh'),
            readFileSync(relayFile(world, 'launcher.sh'), 'utf8')
              .replace(/ '?node'?; do/, ' no-node; do')
              .replace('my editor', 'gone'),
          ),
        /Start VS Code/,
      ],
    } as const;
    for (const [name, [damage, advice]] of Object.entries(faults)) {
      it(`${name} stops prompts and steps, names the repair, and is repaired`, async () => {
        const world = await repository(hooksFile('PreToolUse', 'true'));
        const midway = await world.run([() => (damage(world), shell('touch ran'))]);
        assert.equal(world.read('ran'), undefined);
        assert.match(midway.seen, advice);

        const { requests, shown } = await world.touch();
        assert.equal(requests.length, 0);
        assert.match(shown, advice);
        await world.connection.repair();
        assert.equal((await world.touch()).ran, true);
      });
    }

    it('a damaged ledger stops guarded steps, and names the repair', async () => {
      const world = await repository(hooksFile('PreToolUse', 'true'));
      writeFileSync(world.ledger.file, '{ damaged');
      const { ran, seen } = await world.touch();
      assert.equal(ran, false);
      assert.match(seen, /Reset Unreadable Trust Data/);
    });

    it('a hook that outlasts the deadline stops the step', async () => {
      const world = await repository(hooksFile('PreToolUse', waitFor('never')));
      const { ran, seen } = await world.touch({ env: { HOOKLINE_RELAY_DEADLINE_MS: '500' } });
      assert.equal(ran, false);
      assert.match(seen, /did not finish/);
    });

    it('a guard that fails is shown to the user', async () => {
      const { ran, shown } = await (
        await repository(hooksFile('PreToolUse', 'echo BROKEN7 >&2; exit 1'))
      ).touch();
      assert.equal(ran, true);
      assert.match(shown, /Hook failed.*BROKEN7/);
    });
  });

  describe(`${agent.name}: the connection`, () => {
    const SETTINGS = {
      claude: ['.claude/settings.json', '{ "env": { "MINE": "1" } }\n'],
      copilot: ['.copilot/hooks/mine.json', '{ "version": 1, "hooks": {} }\n'],
      codex: ['.codex/config.toml', '# Mine\nmodel = "gpt-5.5" # stays\n\n[history]\npersistence = "none"\n'],
      gemini: ['.gemini/settings.json', '{ "ui": { "hideTips": true } }\n'],
    };

    it("the command line connects and disconnects it, and the user's settings stay as they were", async () => {
      const world = installedWorld(agent.id, { home: scratchDir("my home's é") });
      const [name, text] = SETTINGS[agent.id];
      const settings = write(world.home, name, text);
      world.write(OWN, { permissions: { deny: ['Bash(touch *)'] } });
      const doctor = async () => {
        const { code, agents, rules } = await cliJson(world, ['doctor']);
        const { connected, problems } = agents.find((one) => one.name === agent.id);
        return [code, connected, problems, rules[0].agents[agent.id]];
      };

      const { code, stdout, stderr } = await cli(world, ['connect', agent.id]);
      assert.equal(code, 0, stdout + stderr);
      assert.match(stdout, /Hookline writes [^]* is connected/);
      assert.deepEqual(await doctor(), [0, true, [], 'relayed']);
      assert.ok(readFileSync(settings, 'utf8').startsWith(text));
      assert.equal((await cli(world, ['disconnect', agent.id])).code, 0);
      assert.equal(readFileSync(settings, 'utf8'), text);
      assert.deepEqual(await doctor(), [0, false, [], 'off']);
      assert.deepEqual(
        readdirSync(world.home, { recursive: true, encoding: 'utf8' }).filter((file) =>
          /^\.[cg].*hookline.*\.json$/.test(file),
        ),
        [],
      );

      for (const [command, ran] of [
        ['connect', undefined],
        ['disconnect', ''],
      ]) {
        await cli(world, [command, agent.id]);
        await runAgent(agent, world, [shell('touch ran')]);
        assert.equal(world.read('ran'), ran);
      }
    });

    it("has a scenario for each row of the manual's table", () => assert.deepEqual([...unchecked], []));

    it('holds across an update, and after an uninstall the agent works as before', async () => {
      const world = await repository(hooksFile('PreToolUse', 'exit 2'));
      const before = readFileSync(world.connection.file, 'utf8');
      const root = world.installation.root.replace('1.0.0', '1.1.0');
      renameSync(world.installation.root, root);
      assert.equal((await world.touch()).ran, false);

      const runtime = path.join(scratchDir(), 'new editor');
      symlinkSync(process.execPath, runtime);
      const updated = new Connection(
        world.connection.agent,
        { ...world.installation, root, runtime },
        world.env,
      );
      await updated.repair();
      assert.equal(readFileSync(updated.file, 'utf8'), before);
      assert.deepEqual(await updated.faults(), []);
      assert.equal((await world.touch()).ran, false);

      rmSync(root, { recursive: true });
      rmSync(world.places.hooklineHome, { recursive: true });
      assert.equal((await world.touch()).ran, true);
    });
  });
}
