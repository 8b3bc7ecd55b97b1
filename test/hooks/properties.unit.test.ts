import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parseTree } from 'jsonc-parser';
import { atOnce } from '../../src/base/slices';
import { quoteWord } from '../../src/base/text';
import { importsIn } from '../../src/hooks/code/imports';
import { namedIn } from '../../src/hooks/code/named';
import { readHooksFile } from '../../src/hooks/formats/hooksFile';
import { JSON_OPTIONS, parseAhead, treeParsedAhead } from '../../src/hooks/formats/parseAhead';
import { Call } from '../../src/hooks/match/call';
import { testMatcher } from '../../src/hooks/match/matcher';
import { startedScripts } from '../../src/hooks/shell/scripts';
import { fileSignature } from '../../src/trust/fingerprint';
import { updateRoster } from '../../src/trust/roster';
import { hooksFile } from '../support/world';

const check = (property) => fc.assert(property, { seed: 7, numRuns: 300 });
const parse = (text) => readHooksFile('/f', { kind: 'read', bytes: Buffer.from(text) }, 'claude');
const fileOf = (handlers, indent = 0) =>
  parse(JSON.stringify(hooksFile('PreToolUse', ...handlers), null, indent));
const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 14 });
const word = fc.string({ minLength: 1 }).filter((text) => text.trim() !== '');
const handlers = fc.uniqueArray(word, { minLength: 1, maxLength: 6 });
const shellText = textOf(
  ...'$(){}[]<>|&;"\'`\\\n =*~#',
  'sh ',
  '-c ',
  'cd ',
  'eval ',
  'a',
  './g',
  '${',
  '<<',
);
const BASES = { cwd: '/nowhere/project', home: '/nowhere/home' };
const fits = (tool, pattern, input) => new Call(tool, input, BASES).fits({ tool, pattern });

describe('for any input', () => {
  it('a damaged file gives hooks or problems on its own lines', () => {
    const text = JSON.stringify(hooksFile('Stop', 'a', { command: 'b', timeout: 1, args: ['c'] }), null, 1);
    check(
      fc.property(fc.nat(text.length), fc.nat(9), fc.string(), (at, length, insert) => {
        const damaged = text.slice(0, at) + insert + text.slice(at + length);
        const { readable, hooks, problems } = parse(damaged);
        assert.ok(readable || (hooks.length === 0 && problems.length === 1));
        for (const { line } of [...hooks, ...problems])
          assert.ok(line >= 1 && line <= damaged.split('\n').length);
      }),
    );
  });

  it('an odd entry loads or is reported, and spares its neighbour', () => {
    const name = fc.constantFrom(
      'type',
      'command',
      'matcher',
      'args',
      'if',
      'shell',
      'timeout',
      'onFailure',
      'async',
    );
    check(
      fc.property(name, fc.jsonValue({ maxDepth: 2 }), (key, value) => {
        const { hooks, problems } = fileOf(['good', { command: 'odd', [key]: value }]);
        assert.equal(hooks[0].command, 'good');
        assert.equal(hooks.length + problems.filter((problem) => problem.dropsHooks).length, 2);
      }),
    );
  });

  it('a list of names matches those names only', () => {
    const name = fc.stringMatching(/^[a-c_-]{1,3}$/);
    check(
      fc.property(
        fc.array(name, { minLength: 1 }),
        name,
        (names, tool) => testMatcher(names.join('|'), tool) === names.includes(tool),
      ),
    );
  });

  it('a guarded command is found among others, and not inside quotes', () => {
    check(
      fc.property(shellText, fc.constantFrom(';', '&&', '||', '|', '\n'), (text, operator) => {
        const echo = `echo ${quoteWord(`git push ${text}`)}`;
        assert.ok(!fits('Bash', 'git push *', { command: echo }));
        assert.ok(fits('Bash', 'git push *', { command: `${echo} ${operator} git push` }));
      }),
    );
  });

  it('a path pattern from the project matches nothing outside it', () => {
    check(
      fc.property(textOf(...'a*?[]\\!-^(/'), (glob) => {
        assert.equal(typeof fits('Edit', `x${glob}`, { file_path: 'xa' }), 'boolean');
        assert.equal(fits('Edit', `x${glob}`, { file_path: '/elsewhere/xa' }), false);
      }),
    );
  });

  it('a script is found whatever follows it', () => {
    check(
      fc.property(
        shellText,
        (text) =>
          startedScripts(fileOf([`./first\n${text}`]).hooks[0], BASES)[0].path === `${BASES.cwd}/first`,
      ),
    );
  });

  it('what a script loads is found whatever follows it', () => {
    const code = textOf(
      ...'\'"`(){}[],+/\\\n ;=.$',
      'require',
      'import ',
      'from ',
      'exec(',
      'sys.path',
      'a',
      './g',
    );
    const namesOf = (mentions) => mentions.flatMap(({ names }) => names);
    const loadedBy = (text, file) => namesOf(importsIn(text, file, [], (line) => namedIn(line, BASES)));
    check(
      fc.property(code, shellText, (text, line) => {
        assert.ok(loadedBy(`require('./first');\n${text}`, 'a.js').includes('./first.js'));
        assert.ok(loadedBy(`import first\n${text}`, 'a.py').includes('first.py'));
        assert.ok(namesOf(namedIn(`. ./first.sh\n${line}`, BASES)).includes('./first.sh'));
      }),
    );
  });

  it('a signature depends on the hooks and their order, not on layout', () => {
    check(
      fc.property(handlers, fc.nat(8), (list, indent) => {
        assert.equal(fileSignature(fileOf(list, indent)), fileSignature(fileOf(list)));
        assert.equal(
          fileSignature(fileOf([...list].reverse())) === fileSignature(fileOf(list)),
          list.length === 1,
        );
        assert.notEqual(fileSignature(fileOf([...list, list[0]])), fileSignature(fileOf(list)));
      }),
    );
  });

  it('ids are unique and stay with unchanged hooks', () => {
    check(
      fc.property(handlers, handlers, (old, added) => {
        const before = atOnce(updateRoster('key', fileOf(old).hooks));
        const now = [...added.filter((command) => !old.includes(command)), ...[...old].reverse()];
        const ids = atOnce(updateRoster('key', fileOf(now).hooks, before)).present.map(({ id }) => id);
        assert.equal(new Set(ids).size, now.length);
        assert.deepEqual(
          ids.slice(-old.length).reverse(),
          before.present.map(({ id }) => id),
        );
      }),
    );
  });
});

describe('a large file that is parsed ahead', () => {
  const plain = ({ parent, children, ...node }) => ({
    ...node,
    at: parent?.offset,
    children: children?.map(plain),
  });
  const damage = fc.option(
    fc.tuple(fc.nat(), fc.constantFrom(...'{}[]",:', '/* } */', '// ]\n', '{}', '[]')),
  );

  it('gives the tree of a plain parse, or none if that has errors', () => {
    check(
      fc.property(fc.array(fc.jsonValue({ maxDepth: 3 }), { maxLength: 4 }), damage, (entries, change) => {
        let text = JSON.stringify(
          { hooks: { Stop: entries, A: [{}, [1], { a: 1 }] } },
          null,
          entries.length % 2,
        );
        if (change)
          text = text.slice(0, change[0] % text.length) + change[1] + text.slice(change[0] % text.length);
        text = `/*${' '.repeat(33_000)}*/${text}`;
        const errors = [];
        const whole = parseTree(text, errors, JSON_OPTIONS);
        atOnce(parseAhead(text));
        const ahead = treeParsedAhead(text);
        assert.deepEqual(
          ahead && plain(ahead as never),
          errors.length > 0 ? undefined : plain(whole as never),
        );
      }),
    );
  });
});
