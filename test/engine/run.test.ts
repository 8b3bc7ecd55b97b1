import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { eventually, scratchDir } from '../support/scratch';
import { answering, bash, createWorld, hooksFile, isRunning, waitFor } from '../support/world';

const decide = (permissionDecision) =>
  answering({ permissionDecision, permissionDecisionReason: permissionDecision });
const rewrite = (command, more = {}) => answering({ updatedInput: { command }, ...more });

function guardedBy(...handlers) {
  const world = createWorld();
  world.personal(hooksFile('PreToolUse', ...handlers));
  return world;
}

describe('an event with several hooks', () => {
  const cases: [string, unknown[], string, string?][] = [
    ['ask beats allow', [decide('ask'), decide('allow')], 'ask'],
    ['block beats ask', [decide('ask'), decide('deny'), decide('allow')], 'block'],
    [
      'an allow of the old input is void',
      [`grep -q '"ls"' && ${decide('allow')}`, rewrite('b')],
      'proceed',
      'b',
    ],
    ['an allow of the final input counts', [decide('allow'), rewrite('b')], 'allow', 'b'],
    ['a rewriter may allow its own input', [rewrite('b', { permissionDecision: 'allow' })], 'allow', 'b'],
    [
      'a later guard sees the rewrite',
      [rewrite('rm x'), { if: 'Bash(rm *)', command: 'exit 2' }],
      'block',
      'rm x',
    ],
    [
      'an earlier guard judges the rewrite',
      [{ if: 'Bash(rm *)', command: 'exit 2' }, rewrite('rm x')],
      'block',
      'rm x',
    ],
    ['rewriters that disagree block', [rewrite('a'), rewrite('b')], 'block', 'b'],
    ['rewriters that agree pass', [rewrite('a'), `:; ${rewrite('a')}`], 'proceed', 'a'],
    [
      'rewriters may build on each other',
      [{ if: 'Bash(ls)', command: rewrite('a') }, rewrite('b')],
      'proceed',
      'b',
    ],
  ];
  for (const [name, handlers, decision, command] of cases) {
    it(name, async () => {
      const outcome = await guardedBy(...handlers).fire();
      assert.deepEqual([outcome.decision, outcome.updatedInput?.command], [decision, command]);
    });
  }

  it('runs them all, with the first reason leading', async () => {
    const world = guardedBy('echo one; exit 2', 'echo two; exit 2', 'cat > audit');
    assert.equal((await world.fire()).reason, 'one\ntwo');
    assert.equal(JSON.parse(world.read('audit')).cwd, world.folder);
  });

  it('holds a rewrite against the deny rules', async () => {
    const world = guardedBy(rewrite('rm x'));
    world.project({ permissions: { deny: ['Bash(rm *)'] } });
    assert.equal((await world.fire()).decision, 'block');
  });

  it('asks about, and runs, the rewritten input', async () => {
    const world = guardedBy(decide('ask'), rewrite('b'));
    world.answer = true;
    const { response } = await world
      .unstarted()
      .runTool({ name: 'Bash', input: { command: 'a' }, run: async (input) => input });
    assert.deepEqual([world.questions[0].event.tool_input, response], [{ command: 'b' }, { command: 'b' }]);
  });
});

describe("an allow hook's if", () => {
  const decisionOn = async (rule, event, world = guardedBy()) => {
    world.personal(hooksFile('PreToolUse', { if: rule, command: decide('allow') }));
    return (await world.fire(event)).decision;
  };
  const lines = {
    allow: ['git status', 'git status -s "a b" 2>&1', 'git status && git status -s >/dev/null'],
    proceed: [
      ...['$HOME/bin/deploy', 'git status; touch b', 'git status | sh', 'git status $(touch b)'],
      ...['git status > ~/.bashrc', 'PATH=. git status', 'sudo git status', './git status', 'git status "'],
      ...['{ git status; } > b', 'for PATH in .; do git status; done', 'git status ${PATH:=.}'],
    ],
  };
  for (const [decision, commands] of Object.entries(lines)) {
    for (const command of commands)
      it(`gives ${decision} for ${command}`, async () =>
        assert.equal(await decisionOn('Bash(git status *)', bash(command)), decision));
  }

  it('does not approve a file that a link inside the pattern leads to', async () => {
    const world = guardedBy();
    symlinkSync('../run.sh', path.join(path.dirname(world.write('docs/a.md', '')), 'b.md'));
    const writing = (file_path) => ({ ...bash(), tool_name: 'Write', tool_input: { file_path } });
    assert.equal(await decisionOn('Write(docs/**)', writing('docs/a.md'), world), 'allow');
    assert.equal(await decisionOn('Write(docs/**)', writing('docs/b.md'), world), 'proceed');
  });
});

describe('a hook that goes wrong', () => {
  const HANGS = "trap '' TERM; sleep 60 & echo $! > pid; wait";
  const cases: [unknown, RegExp][] = [
    [`echo '{"decision": '`, /not valid JSON/],
    [{ type: 'prompt' }, /PreToolUse hook of type "prompt" is not supported/],
    ['no-such-program', /no-such-program.*not found/],
    [{ command: 'no-such-program', args: [] }, /Could not run.*no-such-program/],
  ];
  for (const [handler, cause] of cases) {
    it(`says ${cause} while the next hook runs`, async () => {
      const world = guardedBy(handler, 'echo > next');
      assert.equal((await world.fire()).decision, 'proceed');
      assert.match(world.notices[0].text, cause);
      assert.ok(world.read('next'));
    });
  }

  it('is ended at its timeout while the next hook runs', async () => {
    const world = guardedBy({ command: HANGS, timeout: 1 }, 'true');
    assert.deepEqual(
      (await world.fire()).runs.map((run) => run.result),
      ['timed-out', 'ran'],
    );
    assert.match(world.notices[0].text, /Timed out after 1 s/);
    await eventually(() => !isRunning(Number(world.read('pid'))));
  });

  it('is ended with its chat, and the step does not pass', async () => {
    const world = guardedBy(HANGS, 'true');
    const chat = new AbortController();
    const fired = world.unstarted().fire(bash(), chat.signal);
    const pid = Number(await eventually(() => world.read('pid')));
    chat.abort();
    const { decision, runs } = await fired;
    assert.deepEqual([decision, runs.map((run) => run.result)], ['halt', ['cancelled']]);
    assert.match(world.notices[0].text, /cancelled/);
    await eventually(() => !isRunning(pid));
  });

  it('points at a missing script that blocks by accident', async () => {
    assert.match((await guardedBy('awk -f nope.awk').fire()).reason, /nope\.awk does not exist.*switch/);
  });

  it('does not take the folder of a hook outside a plugin for a plugin root', async () => {
    const { decision, reason } = await guardedBy('awk -f "$CLAUDE_PLUGIN_ROOT/nope.awk"').fire();
    assert.equal(decision, 'block');
    assert.doesNotMatch(reason, /Restore it/);
  });

  it('names a folder that was deleted', async () => {
    const world = guardedBy('true');
    rmSync(world.folder, { recursive: true });
    const { runs, warnings } = await world.fire();
    assert.equal(runs[0].result, 'could-not-run');
    assert.ok(warnings[0].includes(world.folder));
  });

  it('asks about an event too large to check', async () => {
    assert.equal((await guardedBy('true').fire(bash('x'.repeat(2 ** 25)))).decision, 'ask');
  });
});

describe('a session', () => {
  it('runs hooks in its own folder, whatever that is called', async () => {
    const world = guardedBy('pwd; echo "$CLAUDE_PROJECT_DIR"; exit 2');
    const folder = scratchDir("a b$x'é");
    assert.equal((await world.fire(bash(), { folder })).reason, `${folder}\n${folder}`);
  });

  it('lets an async hook decide nothing, and passes on what it says', async () => {
    const world = guardedBy({ command: `${waitFor('go')}; echo late >&2; exit 2`, asyncRewake: true });
    const session = world.unstarted();
    assert.equal((await session.fire(bash())).decision, 'proceed');
    world.write('go', '');
    await world.engine.asyncHooks.onIdle();
    assert.deepEqual([session.takeReminders(), world.notices[0].text], [['late'], 'late']);
  });

  it('runs 16 async hooks at once, and starts no queued one after hooks are turned off', async () => {
    const command = (index) => `echo ${index} >> started; ${waitFor('go')}`;
    const world = guardedBy(
      ...Array.from({ length: 18 }, (_, index) => ({ command: command(index), async: true })),
    );
    const started = () => world.read('started')?.trim().split('\n').length;
    await world.fire();
    await eventually(() => started() >= 16);
    await world.approvals.setRunHooks(false);
    world.write('go', '');
    await world.engine.asyncHooks.onIdle();
    assert.equal(started(), 16);
  });

  it("keeps a quick SessionStart hook's reminder when a slow one outlasts the wait", async () => {
    const world = createWorld();
    world.personal(hooksFile('SessionStart', 'echo quick', `${waitFor('go')}; echo slow`));
    const session = await world.session();
    await eventually(() => world.notices.length > 0);
    assert.deepEqual(session.takeReminders(), ['quick']);
    world.write('go', '');
    await eventually(() => world.notices.length > 1);
    await session.end();
    assert.deepEqual(session.takeReminders(), ['slow']);
  });

  for (const [hookPowers, reminders] of [
    ['full', ['hi']],
    ['limited', []],
  ] as const) {
    it(`starts with ${reminders.length} reminders under ${hookPowers} powers`, async () => {
      const world = createWorld({ settings: { hookPowers } });
      world.personal(hooksFile('SessionStart', 'echo hi'));
      assert.deepEqual((await world.session()).takeReminders(), reminders);
    });
  }
});
