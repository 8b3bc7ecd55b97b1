import assert from 'node:assert/strict';
import path from 'node:path';
import fc from 'fast-check';
import manifest from '../../package.json';
import { HookManager } from '../../src/agent/manage/manager';
import { manageHooks } from '../../src/agent/manage/tool';
import { OwnFiles } from '../../src/history/ownFiles';
import { Versions } from '../../src/history/versions';
import { addHook, changeHook, removeHook } from '../../src/hooks/edit';
import { readHooksFile } from '../../src/hooks/formats/hooksFile';
import { bash, createWorld, hooksFile } from '../support/world';

const OWN = '.hookline/hooks.json';
const GUARD = {
  action: 'add',
  event: 'PreToolUse',
  matcher: 'Bash',
  if: 'Bash(git push *--force*)',
  command: 'exit 2',
};
const read = (text) => readHooksFile('hooks.json', { kind: 'read', bytes: Buffer.from(text) }, 'hookline');
const outline = (text) =>
  read(text).hooks.map(({ event, matcher, command }) => `${event} ${matcher} ${command}`);

function setUp(answer: (proposal) => unknown = (proposal) => proposal.choices[0]) {
  const world = createWorld();
  const versions = new Versions(path.join(world.home, 'versions'));
  const ownFiles = new OwnFiles(world.places, versions, () => false);
  const proposals = [];
  const tool = manageHooks(new HookManager({ ...world, ownFiles }, world.folder), async (proposal) => {
    proposals.push(proposal);
    return answer(proposal);
  });
  const call = async (input) => {
    const action = tool.prepare(input, undefined);
    return (await action.confirm?.(undefined)) ?? (await action.run(undefined)).text;
  };
  return { world, versions, proposals, call, tool };
}

describe('editing a hooks file', () => {
  const LAYOUTS = [
    '',
    '// only a note',
    '{}',
    '{"hooks": []}',
    '{"hooks":{"Stop":[{"hooks":[{"command":"a"},{"command":"b"}]}]}} // note',
    '{\r\n\t// note\r\n\t"hooks": {\r\n\t\t"stop": [\r\n\t\t\t{ "command": "a" }, // note\r\n\t\t],\r\n\t},\r\n}\r\n',
    '{\n  "PreToolUse": {"matcher": "Edit", "hooks": {"command": "a"}},\n  "hooks": {\n    "Stop": {"command": "b"} // note\n  }\n}',
    '{\n  "hooks": {\n    "PreToolUse": [\n      // note\n    ]\n  }\n}',
  ];

  it('makes exactly the change asked for and keeps every comment, in any layout', () => {
    const fields = fc.record({
      event: fc.constantFrom('Stop', 'PreToolUse'),
      matcher: fc.constantFrom('', 'Edit', 'Bash'),
      command: fc.constantFrom('c', 'echo "$&" \\ é'),
    });
    const step = fc.tuple(fc.constantFrom('add', 'change', 'remove'), fc.nat(), fields);
    const property = fc.property(
      fc.constantFrom(...LAYOUTS),
      fc.array(step, { maxLength: 6 }),
      (start, steps) => {
        let text = start;
        for (const [action, pick, wanted] of steps) {
          const { hooks } = read(text);
          const expected = outline(text);
          const index = pick % hooks.length;
          if (action !== 'add' && hooks.length === 0) continue;
          if (action !== 'add') expected.splice(index, 1);
          if (action !== 'remove') expected.push(`${wanted.event} ${wanted.matcher} ${wanted.command}`);
          if (action === 'add') text = addHook(text, wanted);
          else
            text =
              action === 'remove' ? removeHook(text, hooks[index]) : changeHook(text, hooks[index], wanted);
          assert.deepEqual([read(text).problems, outline(text).sort()], [[], expected.sort()], text);
        }
        assert.equal(text.split('note').length, start.split('note').length);
        if (start.includes('\r\n')) assert.doesNotMatch(text, /[^\r]\n/);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 1500 });
  });

  it('follows the indentation, and removing gives the old text back', () => {
    const before = '{\n\t"hooks": {\n\t\t"Stop": [\n\t\t\t{ "command": "a" } // mine\n\t\t]\n\t}\n}\n';
    const after = addHook(before, { event: 'Stop', command: 'b' });
    assert.match(after, /"a" }, \/\/ mine\n\t{3}\{\n\t{4}"hooks": \[\n/);
    assert.equal(removeHook(after, read(after).hooks[1]), before);
  });
});

describe('the hook-management tool', () => {
  it('adds a guard and trusts it in one step, keeping a version', async () => {
    const { world, versions, proposals, call } = setUp();
    assert.match(await call(GUARD), /applies from the next event/);
    assert.match(proposals[0].diff, /^\+.*git push \*--force\*/m);
    assert.equal((await world.fire(bash('git push --force'))).decision, 'block');
    assert.equal((await versions.list(path.join(world.folder, OWN)))[0].origin, 'chat');

    assert.match(await call({ action: 'list' }), /1\. PreToolUse · Bash · if: Bash\(git push/);
    await call({ action: 'change', number: 1, if: '', timeout: 5 });
    assert.equal((await world.fire(bash('ls'))).decision, 'block');
    await call({ action: 'remove', number: 1 });
    assert.deepEqual(await world.fire().then(({ decision, warnings }) => [decision, warnings]), [
      'proceed',
      [],
    ]);
  });

  it('does not offer to trust hooks that the user has not seen', async () => {
    const { world, proposals, call } = setUp();
    world.project(hooksFile('Stop', 'unseen'));
    assert.match(await call(GUARD), /withheld/);
    assert.deepEqual([proposals[0].choices, world.review().trust], [['Apply'], 'untrusted']);
  });

  it('trusts nothing that changed while the question was open, nor a script that was waiting', async () => {
    let meanwhile = () => undefined;
    const { world, call } = setUp(() => (meanwhile(), 'Apply and trust'));
    world.project(hooksFile('Stop', './gate.sh'));
    world.write('gate.sh', '#!/bin/sh\n');
    await world.trust();
    world.write('gate.sh', '#!/bin/sh\nswapped\n');
    await call(GUARD);
    assert.deepEqual([world.review().trust, world.review().scripts[0].approved], ['trusted', false]);

    meanwhile = () => void world.project(hooksFile('Stop', 'sneaked'));
    await call({ ...GUARD, command: 'exit 2 # again' });
    assert.equal(world.review().trust, 'changed');
    meanwhile = () => void world.write(OWN, '// mine');
    await assert.rejects(call({ action: 'remove', number: 1 }), /changed meanwhile/);
    assert.equal(world.read(OWN), '// mine');
  });

  it('leaves the file alone on a refusal, and keeps a byte-order mark otherwise', async () => {
    const answers = [undefined, 'Apply'];
    const { world, call } = setUp(() => answers.shift());
    world.write(OWN, '\uFEFF{ }');
    assert.match(await call(GUARD), /refused/);
    assert.equal(world.read(OWN), '\uFEFF{ }');
    await call(GUARD);
    assert.match(world.read(OWN), /^\uFEFF\{\n/);
  });

  for (const [input, cause] of [
    [{ event: 'BeforeTool' }, /event must be one of/],
    [{ command: ' ' }, /needs a "command"/],
    [{ matcher: 'Bash(git *)', if: '' }, /belongs in "if"/],
    [{ matcher: '(' }, /not a valid regular expression/],
    [{ event: 'Stop' }, /Stop has none/],
    [{ timeout: -1 }, /timeout/],
    [{ action: 'remove', number: 3 }, /no hook with that number/],
  ] as const) {
    it(`refuses ${JSON.stringify(input)} with its cause, without asking`, async () => {
      const { world, proposals, call } = setUp();
      await assert.rejects(call({ ...GUARD, ...input }), cause);
      assert.deepEqual([proposals, world.read(OWN)], [[], undefined]);
    });
  }

  it('is described to other agents as it is to @hookline', () => {
    const { description, inputSchema } = setUp().tool;
    const [registered] = manifest.contributes.languageModelTools;
    assert.deepEqual([registered.modelDescription, registered.inputSchema], [description, inputSchema]);
  });
});
