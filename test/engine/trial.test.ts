import assert from 'node:assert/strict';
import schema from '../../schemas/hooks.schema.json';
import { EVENTS } from '../../src/hooks/events';
import { sampleEventFor } from '../../src/engine/sample';
import { tryHook } from '../../src/engine/trial';
import { answering, bash, createWorld, hooksFile } from '../support/world';

function trial(world, kind, { event = undefined, approve = async () => false } = {}) {
  const [placed] = world.hooks(kind);
  return tryHook(
    world.engine,
    placed,
    event ?? sampleEventFor(placed.hook, { cwd: world.folder, home: world.home }),
    {
      folder: world.folder,
      approve,
    },
  );
}

describe('testing a hook', () => {
  for (const [event, handler, effect] of [
    [
      'PreToolUse',
      { if: 'Bash(git push *--force*)', command: 'echo no >&2; exit 2' },
      /block the call and tell the model: no/,
    ],
    [
      'PreToolUse',
      { if: 'Write(src/**/*.ts)', command: answering({ permissionDecision: 'ask' }) },
      /ask you first/,
    ],
    [
      'PreToolUse',
      { matcher: 'mcp__a__b', command: answering({ updatedInput: { a: 1 } }) },
      /use this input instead/,
    ],
    ['PostToolUse', { matcher: '^Ed', command: 'exit 3' }, /warn you and go on. Failed with exit code 3/],
    ['PostToolUseFailure', { command: 'exit 2', async: true }, /pass this to the model later/],
    ['SessionStart', { matcher: 'resume', command: 'echo hello' }, /remind the model: hello/],
    ['UserPromptSubmit', 'exit 2', /drop the prompt/],
    ['Stop', 'exit 2', /back to work/],
    ['SessionEnd', 'true', /as if there were no hook/],
  ] as const) {
    it(`gives a fitting sample for ${event}, and says ${effect}`, async () => {
      const world = createWorld();
      world.personal(hooksFile(event, handler));
      assert.match((await trial(world, 'personal')).run.effects[0], effect);
    });
  }

  for (const trigger of [
    ...[
      'Bash(git * main)',
      'Bash(npm run test:*)',
      'Bash(* --force)',
      'Read(~/.ssh/**)',
      'Read(//etc/**)',
    ].map((text) => ({ if: text })),
    ...['Edit(/src/**/*.{ts,js})', 'Write(docs/)', 'WebFetch(domain:*.example.org)', 'mcp__github'].map(
      (text) => ({ if: text }),
    ),
    ...['mcp__github__.*', 'mcp__.*', 'mcp__(a|b)__delete_\\w+', '^Notebook.*$'].map((matcher) => ({
      matcher,
    })),
  ])
    it(`gives a sample that fits ${Object.values(trigger)}`, async () => {
      const world = createWorld();
      world.personal(hooksFile('PreToolUse', { ...trigger, command: 'exit 2' }));
      assert.equal((await trial(world, 'personal')).run?.decision, 'block');
    });

  it('does not run a hook that does not apply, or with "Run hooks" off', async () => {
    const world = createWorld();
    world.personal(hooksFile('PreToolUse', { if: 'Bash(git *)', command: 'touch ran' }));
    assert.deepEqual(await trial(world, 'personal', { event: bash('ls') }), { match: 'if' });
    await world.approvals.setRunHooks(false);
    await assert.rejects(trial(world, 'personal', { approve: async () => true }), /is off/);
    assert.equal(world.read('ran'), undefined);
  });

  it('runs an untrusted hook once, only as it was approved', async () => {
    const world = createWorld();
    world.project(hooksFile('Stop', 'sh gate.sh'));
    world.write('gate.sh', 'touch ran');
    await assert.rejects(trial(world, 'folder'), /did not approve/);
    await assert.rejects(
      trial(world, 'folder', { approve: async () => !!world.write('gate.sh', 'touch ran # 2') }),
      /script changed/,
    );
    assert.equal(world.read('ran'), undefined);
    await trial(world, 'folder', { approve: async () => true });
    assert.deepEqual([world.read('ran'), world.review().trust], ['', 'untrusted']);
  });
});

describe('the JSON schema', () => {
  it('offers the events that Hookline fires', () => {
    assert.deepEqual(Object.keys(schema.properties.hooks.properties).sort(), EVENTS.toSorted());
  });
});
