import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { testMatcher } from '../../src/hooks/match/matcher';
import { Call } from '../../src/hooks/match/call';
import { parseRule } from '../../src/hooks/match/rule';
import { eventually, scratchDir } from '../support/scratch';
import { bash, createWorld, hooksFile } from '../support/world';

const BASES = { cwd: '/nowhere/project', home: '/nowhere/home' };
const fits = (rule, tool, input, bases = BASES) => new Call(tool, input, bases).fits(parseRule(rule));
const LONG_NAME = 'mcp__github__list_all_issues';

describe('matchers', () => {
  const cases: [string, string[], string[]][] = [
    ['*', ['Bash'], []],
    ['Edit|Write', ['Edit', 'Write'], ['NotebookEdit', 'Read']],
    ['edit , write', ['Edit', 'Write'], ['Bash']],
    ['^(bash|edit)$', ['Bash', 'Edit'], ['BashOutput']],
    ['mcp__a-b__.*', ['mcp__a-b__x'], ['mcp__a__x']],
    ['Edit.*', ['NotebookEdit'], ['Write']],
    ['Bash(', [], ['Bash']],
  ];
  for (const [matcher, yes, no] of cases) {
    it(matcher, () =>
      assert.deepEqual(
        [...yes, ...no].filter((name) => testMatcher(matcher, name)),
        yes,
      ),
    );
  }

  it('runs the hook of a regex that runs out of time, and says so', async () => {
    const world = createWorld();
    world.personal(hooksFile('PreToolUse', { matcher: '^(\\w+_?)+X$', command: 'exit 2' }));
    const outcome = await world.fire({ ...bash(), tool_name: LONG_NAME });
    assert.equal(outcome.decision, 'block');
    assert.match(outcome.warnings[0], /takes too long/);
  });

  it('does not go on blaming a quick regex for the slow ones before it', async () => {
    for (let index = 0; index < 300; index++)
      assert.equal(testMatcher(`^(\\w+_?)+X${index}$`, LONG_NAME), 'slow');
    await eventually(() => testMatcher('^(Edit|Write)+$', LONG_NAME) === false, 'a real answer', 5000);
  });
});

describe('if rules', () => {
  const commands: [string, string[], string[]][] = [
    [
      'Bash(git push *)',
      [
        ...[
          'git push',
          'git   push -f',
          '"git" \'push\'',
          '\\git push',
          'git \\\npush',
          'a\ngit push',
          'a & git push',
        ],
        ...[
          '(git push)',
          '{ git push; }',
          'echo "$(git push)"',
          'echo `git push`',
          'x=$(git push)',
          '! git push',
        ],
        ...['cat <(git push)', 'cat <<E\n$(git push)\nE', 'echo ${x:-$(git push)}', 'ls > $(git push)'],
        ...[
          'if a; then git push; fi',
          'case a in a) git push;; esac',
          'f() { git push; }',
          '[[ $(git push) ]]',
        ],
        ...[
          'time git push',
          'A=1 env -u B C=2 timeout -s 9 5 git push',
          'a | xargs -n 1 git push',
          'git push 2>&1',
        ],
        ...['$GIT push', 'echo "open', `${'env '.repeat(40)}git push`],
      ],
      [
        'git pushy',
        'git pull',
        '$GIT status',
        'echo git push',
        'ls # git push',
        "echo '$(git push)'",
        "cat <<'E'\ngit push\nE",
        '',
      ],
    ],
    ['Bash(npm test:*)', ['npm test', 'npm test -- a'], ['npm tests']],
    ['bash(ls)', ['ls', 'a; ls'], ['ls -l']],
    ['Bash(git * main)', ['git push origin main'], ['git main', 'git push main2']],
    ['Bash(curl * | sh)', ['curl x | sh'], ['curl x']],
    ['Edit', [], ['ls']],
  ];
  for (const [rule, yes, no] of commands) {
    it(rule, () =>
      assert.deepEqual(
        [...yes, ...no].filter((command) => fits(rule, 'Bash', { command })),
        yes,
      ),
    );
  }

  const files: [string, string[], string[]][] = [
    ['*.ts', ['a.ts', 'src/deep/a.ts'], ['a.tsx', '../a.ts']],
    ['src/**', ['src/a/b', 'lib/../src/a'], ['lib/src/a', 'src2/a']],
    ['./.env', ['.env'], ['sub/.env']],
    ['/docs/*.md', ['docs/a.md'], ['/docs/a.md']],
    ['//nowhere/etc/**', ['/nowhere/etc/a'], ['nowhere/etc/a']],
    ['~/.ssh/*', ['/nowhere/home/.ssh/id'], ['.ssh/id']],
    ['../shared/**', ['/nowhere/shared/a'], ['shared/a']],
    ['#*', ['#draft', '..a/#b'], ['draft']],
  ];
  for (const [pattern, yes, no] of files) {
    it(`Edit(${pattern})`, () =>
      assert.deepEqual(
        [...yes, ...no].filter((file_path) => fits(`Edit(${pattern})`, 'Edit', { file_path })),
        yes,
      ));
  }

  it('follows a link to the file that a rule names', () => {
    const cwd = scratchDir();
    symlinkSync('.env', path.join(cwd, 'alias'));
    assert.ok(fits('Read(.env)', 'Read', { file_path: 'alias' }, { ...BASES, cwd }));
  });

  for (const [rule, tool_name, tool_input] of [
    ['Bash(rm *)', 'Bash', { command: 'ls && rm x' }],
    ['Edit(.env)', 'Write', { file_path: '.env' }],
    ['edit(.env)', 'Write', { file_path: '.env' }],
    ['Read(secrets/**)', 'Grep', { pattern: 'x', path: 'secrets' }],
    ['mcp__db', 'mcp__db__drop', {}],
  ] as const) {
    it(`enforces the deny rule ${rule} on ${tool_name}`, async () => {
      const world = createWorld();
      world.project({ permissions: { deny: [rule] } });
      world.write('secrets/key', 'x');
      assert.match((await world.fire({ ...bash(), tool_name, tool_input })).reason, /permissions\.deny/);
      assert.equal((await world.fire()).decision, 'proceed');
    });
  }
});
