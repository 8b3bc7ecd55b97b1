import assert from 'node:assert/strict';
import path from 'node:path';
import fc from 'fast-check';
import manifest from '../../package.json';
import { HookManager } from '../../src/agent/manage/manager';
import { manageHooks, PORTABLE_DESCRIPTION } from '../../src/agent/manage/tool';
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
  const session = world.unstarted();
  const proposals = [];
  const tool = manageHooks(
    new HookManager({ ...world, ownFiles }, world.folder, session.chat),
    async (proposal) => {
      proposals.push(proposal);
      return answer(proposal);
    },
  );
  const call = async (input) => {
    const action = tool.prepare(input, undefined);
    return (await action.confirm?.(undefined)) ?? (await action.run(undefined)).text;
  };
  const ids = async () => [...(await call({ action: 'list' })).matchAll(/^id (\S+):/gm)].map(([, id]) => id);
  return { world, session, versions, proposals, call, ids, tool };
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
    '{"hooks":{"Stop":{"hooks":[/* inner */{"command":"a"}/* inner */,/* inner */{"command":"b"}/* inner */]}}}',
    '{"hooks":{"Stop":[ // note\n{"command":"a"} // note\n, // note\n{"command":"b"} // note\n],"PreToolUse":[{"command":"d"}]}}',
    '{"hooks":{"Stop":[{"hooks":[{"command":"a"} // inner\n, // inner\n{"command":"b"}]}]}}',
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
        assert.equal(text.split('inner').length, start.split('inner').length);
        if (start.includes('\r\n')) assert.doesNotMatch(text, /[^\r]\n/);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 1500 });
  });

  it("keeps the comments around a group's last hook when the group goes", () => {
    const group = '{"hooks": [\n/* above */\n{/* inside */ "command": "a // b"}, // beside\n]}';
    const text = `{"hooks": {"Stop": [\n\t${group}\n]}}`;
    assert.equal(
      removeHook(text, read(text).hooks[0]),
      '{"hooks": {"Stop": [\n\t/* above */\n\t// beside\n]}}',
    );
  });

  it('leaves the comment beside a removed hook at its indent', () => {
    const file = (first) => `{"hooks": {"Stop": [\n\t${first}// mine\n\t{"command": "b"}\n]}}`;
    const text = file('{"command": "a"}, ');
    assert.equal(removeHook(text, read(text).hooks[0]), file('').replace('mine\n', 'mine\n\n'));
  });

  describe('with comments as people write them', () => {
    const file = (...lines) => ['{"hooks": {"PreToolUse": [', ...lines, '], "Stop": [', ']}}'].join('\n');
    const GROUP = file(
      '// shell guards',
      '{"matcher": "Bash", // shell only',
      '"hooks": [',
      ...['a', 'b', 'c'].map((name) => `{"command": "${name}"}, // about ${name}`),
      '// more to come',
      ']} // end of them',
    );
    /** The events, matchers, commands, comments and empty lines, in order. */
    const gist = (text) =>
      [...text.matchAll(/\/\/ (.*)|\/\* ([^]*?) \*\/|"(Stop|Bash|Edit|[a-z])"|\n(?=\n)/g)]
        .map(([, ...found]) => found.find(Boolean) ?? '¶')
        .join('|');
    const changing = (index, fields) => (text) => changeHook(text, read(text).hooks[index], fields);
    const removing = (text) => removeHook(text, read(text).hooks[0]);
    const toStop = (index) => changing(index, { event: 'Stop', matcher: '' });
    const [HEAD, TAIL] = ['shell guards|Bash|shell only', 'more to come|end of them'];
    const [A, B, C] = ['a|about a', 'b|about b', 'c|about c'];

    for (const [name, text, edit, expected] of [
      ['moves the first of a group', GROUP, toStop(0), `${HEAD}|${B}|${C}|${TAIL}|Stop|${A}`],
      ['moves the middle of a group', GROUP, toStop(1), `${HEAD}|${A}|${C}|${TAIL}|Stop|${B}`],
      ['moves the last of a group', GROUP, toStop(2), `${HEAD}|${A}|${B}|${TAIL}|Stop|${C}`],
      [
        'gives the first another matcher',
        GROUP,
        changing(0, { matcher: 'Edit' }),
        `Edit|${A}|${HEAD}|${B}|${C}|${TAIL}|Stop`,
      ],
      [
        'gives the last another matcher',
        GROUP,
        changing(2, { matcher: 'Edit' }),
        `${HEAD}|${A}|${B}|${TAIL}|Edit|${C}|Stop`,
      ],
      [
        'leaves a heading behind',
        file('// Security', '', '/* two\n\nparts */', '{"command": "a"},', '{"command": "b"}'),
        toStop(0),
        'Security|¶|b|Stop|two\n  \n  parts|a',
      ],
      [
        'takes a comment before the comma along',
        file('{"command": "a"} /* about a */, {"command": "b"}'),
        toStop(0),
        `b|Stop|${A}`,
      ],
      [
        "sets a removed hook's comment apart from the next hook",
        file('// about a', '{"command": "a"},', '{"command": "b"}'),
        (text) => toStop(0)(removing(text)),
        'about a|¶|Stop|b',
      ],
      [
        'sets a new hook apart from a comment at the end',
        file('{"command": "a"}', '// switched off'),
        (text) => addHook(text, { event: 'PreToolUse', command: 'b' }),
        'a|switched off|¶|b|Stop',
      ],
      [
        'keeps a comment inside a field that goes',
        file('{"matcher": /* for now */ "Bash", "command": "a"}'),
        changing(0, { matcher: '' }),
        'for now|a|Stop',
      ],
    ] as const)
      it(name, () => assert.deepEqual([gist(edit(text)), read(edit(text)).problems], [expected, []]));
  });

  it('keeps a changed hook with its comments, and every hook in its order', () => {
    const event = fc.constantFrom('PreToolUse', 'PostToolUse', 'PostToolUseFailure');
    const matcher = fc.constantFrom('', 'Edit', 'Bash');
    const file = fc.record({
      sizes: fc.array(fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 1, maxLength: 2 }), {
        minLength: 1,
        maxLength: 2,
      }),
      eol: fc.constantFrom('\n', '\r\n'),
      gap: fc.constantFrom('', ' ', '\n  '),
      trailingComma: fc.boolean(),
      matcherLast: fc.boolean(),
    });
    const steps = fc.array(
      fc.tuple(fc.nat(), fc.record({ event, matcher, timeout: fc.constant(5) }, { requiredKeys: [] })),
      { minLength: 1, maxLength: 4 },
    );
    const property = fc.property(file, steps, ({ sizes, eol, gap, trailingComma, matcherLast }, changes) => {
      let count = 0;
      const comma = (index, length) => (trailingComma || index < length - 1 ? ',' : '');
      const handler = (name, end) =>
        `\n// above ${name}\n{ /* in ${name} */ "command": "${name}" }${end} // beside ${name}\n`;
      const group = (size, index, { length }) => {
        const first = `h${count}`;
        const list = Array.from({ length: size }, (_, at) => handler(`h${count++}`, comma(at, size)));
        const fields = ['"matcher": "Read"', `"hooks": [${list.join('')}]`];
        const body = `{${gap}${(matcherLast ? fields.reverse() : fields).join(`,${gap}`)}${gap}}${comma(index, length)}`;
        return size === 1 ? `\n// over ${first}\n${body} // after ${first}\n` : body;
      };
      const lists = sizes.map(
        (groups, index) => `"${index ? 'Post' : 'Pre'}ToolUse": [${groups.map(group).join(gap)}]`,
      );
      const start = `{"hooks": {${gap}${lists.join(`,${gap}`)}${gap}}}`.replaceAll('\n', eol);

      let text = start;
      const summary = (hooks) =>
        hooks
          .map(({ event, matcher, command }) => ({ event, matcher, command }))
          .sort((a, b) => a.event.localeCompare(b.event));
      for (const [pick, change] of changes) {
        const { hooks } = read(text);
        const hook = hooks[pick % hooks.length];
        const changed = { ...hook, ...change };
        const expected =
          changed.event === hook.event
            ? hooks.with(hooks.indexOf(hook), changed)
            : [...hooks.filter((other) => other !== hook), changed];
        text = changeHook(text, hook, change);
        assert.deepEqual([read(text).problems, summary(read(text).hooks)], [[], summary(expected)], text);
      }
      const words = text
        .replace(/"(matcher|timeout)":\s*[^,}\s]+|"hooks"|"command"/g, '')
        .replace(/\W+/g, ' ');
      for (const { command: name } of read(start).hooks) {
        const own = `above ${name} in ${name} ${name} beside ${name}`;
        assert.ok(
          words.includes(start.includes(`over ${name}${eol}`) ? `over ${name} ${own} after ${name}` : own),
          text,
        );
      }
      if (eol === '\r\n') assert.doesNotMatch(text, /[^\r]\n/);
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });

  it("splits a group in its own layout to change one hook's matcher", () => {
    const file = (...groups) =>
      JSON.stringify(
        {
          hooks: {
            PreToolUse: groups.map(([matcher, ...names]) => ({
              matcher,
              hooks: names.map((command) => ({ command })),
            })),
          },
        },
        null,
        2,
      );
    const before = file(['Bash', 'a', 'b', 'c']);
    assert.equal(
      changeHook(before, read(before).hooks[1], { matcher: 'Edit' }),
      file(['Bash', 'a'], ['Edit', 'b'], ['Bash', 'c']),
    );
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
    const { world, versions, proposals, call, ids } = setUp();
    assert.match(await call(GUARD), /applies from the next event/);
    assert.match(proposals[0].diff, /^\+.*git push \*--force\*/m);
    assert.equal((await world.fire(bash('git push --force'))).decision, 'block');
    assert.equal((await versions.list(path.join(world.folder, OWN)))[0].origin, 'chat');

    assert.match(await call({ action: 'list' }), /^id \w+: PreToolUse · Bash · if: Bash\(git push/m);
    await call({ action: 'change', id: (await ids())[0], if: '', timeout: 5 });
    assert.equal((await world.fire(bash('ls'))).decision, 'block');
    await call({ action: 'remove', id: (await ids())[0] });
    assert.deepEqual(await world.fire().then(({ decision, warnings }) => [decision, warnings]), [
      'proceed',
      [],
    ]);
  });

  it('removes the hooks that were listed, though each removal moves the rest', async () => {
    const { world, call, ids } = setUp();
    world.write(OWN, hooksFile('Stop', 'a', 'b', 'c', 'd', 'e', 'b', 'b'));
    const listed = await ids();
    for (const index of [2, 3, 5, 6]) await call({ action: 'remove', id: listed[index] });
    assert.deepEqual(outline(world.read(OWN)), ['Stop  a', 'Stop  b', 'Stop  e']);
    await assert.rejects(call({ action: 'remove', id: listed[2] }), /No hook has that id/);
    const [, id] = /id is now (\w+)/.exec(await call({ action: 'change', id: listed[0], command: 'z' }));
    assert.equal(id, (await ids())[0]);
  });

  it('leaves a file alone where a removal would take other hooks along', async () => {
    const { world, call, ids } = setUp();
    world.write(OWN, { hooks: { Stop: [{ command: 'a', hooks: [{ command: 'b' }] }] } });
    await assert.rejects(call({ action: 'remove', id: (await ids())[0] }), /other hooks/);
  });

  it('says that an untrusted hook runs in a Full access chat, as it does', async () => {
    const { world, session, proposals, call } = setUp(() => 'Apply');
    session.setAccess('full');
    assert.match(await call(GUARD), /applies in this chat/);
    assert.match(proposals[0].notes.join(), /even without trust/);
    assert.match(await call({ action: 'list' }), /Runs in Full access/);
    assert.equal((await session.fire(bash('git push --force'))).decision, 'block');
    assert.notEqual((await world.fire(bash('git push --force'))).decision, 'block');
  });

  it('names the shell that a command will get', async () => {
    const { call, tool } = setUp();
    assert.match(tool.description, /On this system, commands run in bash/);
    assert.match(await call({ action: 'list' }), /On this system, commands run in bash/);
    const { description, inputSchema } = manageHooks(undefined, undefined, true);
    assert.match(description, /On this system, commands run in PowerShell/);
    assert.doesNotMatch(description + JSON.stringify(inputSchema), />&2|bash command|in bash/);
  });

  it('does not offer to trust hooks that the user has not seen', async () => {
    const { world, proposals, call } = setUp();
    world.project(hooksFile('Stop', 'unseen'));
    assert.match(await call(GUARD), /withheld/);
    assert.deepEqual([proposals[0].choices, world.review().trust], [['Apply'], 'untrusted']);
  });

  it('trusts nothing that changed while the question was open, nor a script that was waiting', async () => {
    let meanwhile = () => undefined;
    const { world, call, ids } = setUp(() => (meanwhile(), 'Apply and trust'));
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
    await assert.rejects(call({ action: 'remove', id: (await ids())[0] }), /changed meanwhile/);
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
    [{ action: 'remove', id: '3' }, /No hook has that id/],
  ] as const) {
    it(`refuses ${JSON.stringify(input)} with its cause, without asking`, async () => {
      const { world, proposals, call } = setUp();
      await assert.rejects(call({ ...GUARD, ...input }), cause);
      assert.deepEqual([proposals, world.read(OWN)], [[], undefined]);
    });
  }

  it('is described to other agents as it is to @hookline', () => {
    const { inputSchema } = setUp().tool;
    const [registered] = manifest.contributes.languageModelTools;
    assert.deepEqual(
      [registered.modelDescription, registered.inputSchema],
      [PORTABLE_DESCRIPTION, inputSchema],
    );
  });
});
