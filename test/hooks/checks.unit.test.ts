import assert from 'node:assert/strict';
import path from 'node:path';
import { siteOf } from '../../src/cli/check';
import { problemsAt } from '../../src/hooks/checks/problems';
import { readHooksFile } from '../../src/hooks/formats/hooksFile';
import { scratchDir, write } from '../support/scratch';

const folder = scratchDir('my project');
write(folder, 'ok.sh', '#!/bin/sh\n# transcript_path\necho "no jq" >&2; exit 1');
write(folder, 'plain.sh', 'true');
write(folder, 'guard.py', 'print("Blocked: no", file=sys.stderr)\nsys.exit(1)');
write(folder, 'reader.py', 'open(data["transcript_path"])');

const fileOf = (handler, group = {}, event = 'PreToolUse') => {
  const fields = typeof handler === 'string' ? { command: handler } : handler;
  return JSON.stringify({
    hooks: { [event]: [{ ...group, hooks: [{ type: 'command', command: 'true', ...fields }] }] },
  });
};
const check = (text, site = {}) =>
  problemsAt(readHooksFile('/hooks.json', { kind: 'read', bytes: Buffer.from(text) }, 'claude'), {
    folders: [folder],
    home: folder,
    shareTranscript: false,
    ...site,
  });

describe('checking hooks', () => {
  const faults: [string, RegExp, 'fixable'?][] = [
    [fileOf({ timeout: 5000 }), /milliseconds/, 'fixable'],
    [fileOf({ timeout: 3000000 }), /mean 3000\?/],
    [fileOf('fmt $CLAUDE_FILE_PATHS'), /Nothing sets \$CLAUDE_FILE_PATHS/],
    [fileOf(`echo '$TOOL_INPUT' | grep x`), /Nothing sets/],
    [fileOf('node -e "f(process.env.CLAUDE_TOOL_INPUT)"'), /Nothing sets/],
    [fileOf('fmt {{file}}'), /Nothing fills in/],
    [fileOf('"${CLAUDE_PLUGIN_ROOT}/x"'), /outside a plugin/],
    [fileOf({ command: 'ls', args: ['$CLAUDE_PROJECT_DIR'] }), /no shell/],
    [fileOf('if true; then echo'), /syntax error/],
    [fileOf('echo "open'), /syntax error/],
    [fileOf('echo $(date'), /syntax error/],
    [fileOf('$CLAUDE_PROJECT_DIR/ok.sh'), /double quotes/, 'fixable'],
    [fileOf('python3 gone.py'), /does not exist/],
    [fileOf('./plain.sh'), /not executable/],
    [fileOf('grep -q x && { echo BLOCKED >&2; exit 1; }'), /exits with 1/, 'fixable'],
    [fileOf('python3 guard.py'), /guard\.py says that it blocks/],
    [fileOf('jq -r .transcript_path'), /shareTranscript/],
    [fileOf('python3 reader.py'), /reader\.py reads transcript_path/],
    [fileOf({ command: 'exit 2', async: true }), /decides nothing/, 'fixable'],
    [fileOf({ enabled: false }), /still runs/],
    [fileOf({}, { disabled: true }), /still runs/],
    [fileOf({ matcher: 'Bash' }), /ignored on a hook/],
    [fileOf({}, { if: 'Bash(git *)' }), /ignored on a group/],
    [fileOf({}, { timeout: 5 }), /ignored on a group/],
    [fileOf({}, {}, 'PreToolUze'), /not a hook event/, 'fixable'],
    [fileOf({}, { matcher: 'Bash(git *)' }), /belongs in "if"/, 'fixable'],
    [fileOf({}, { matcher: 'Bash:git commit' }), /never matches/],
    [fileOf({}, { matcher: 'tool == "Bash"' }), /not an expression/],
    [fileOf({}, { matcher: '*.ts' }), /not a valid regular/],
    [fileOf({}, { matcher: 'Edit Write' }), /separated by/, 'fixable'],
    [fileOf({}, { matcher: 'mcp__github' }), /whole name/, 'fixable'],
    [fileOf({}, { matcher: 'all' }), /No tool/, 'fixable'],
    [fileOf({}, { matcher: 'Bash' }, 'Stop'), /ignores the matcher/, 'fixable'],
    [fileOf({ if: 'Bash(x)' }, {}, 'Stop'), /has none/, 'fixable'],
    [fileOf({ if: 'Bash(x)' }, { matcher: 'Read' }), /leaves out/],
  ];
  for (const [text, message, fixable] of faults) {
    it(`finds the one fault in ${text}`, () => {
      const problems = check(text);
      assert.equal(problems.length, 1, JSON.stringify(problems));
      assert.match(problems[0].message, message);
      assert.deepEqual(problems[0].fix && check(problems[0].fix.apply()), fixable && []);
    });
  }

  const correct: [string, object?][] = [
    ...[600, 1800, 3600, 36000].map((timeout): [string] => [fileOf({ timeout })]),
    ...['Edit|Write|MultiEdit', 'mcp__.*', '^(Edit|Write)$', 'Notebook.*', 'Task', 'bash'].map(
      (matcher): [string] => [fileOf({}, { matcher })],
    ),
    [fileOf('echo $MY_TOKEN $CLAUDE_CODE_REMOTE $CLAUDE_ENV_FILE $TOOL_HOME')],
    [fileOf('TOOL_INPUT=$(cat); read -r TOOL_NAME; echo "$TOOL_INPUT $TOOL_NAME ${CLAUDE_FILE:-x}"')],
    [fileOf(`docker ps --format '{{.Names}}'`)],
    [fileOf('"$CLAUDE_PROJECT_DIR"/ok.sh; bash plain.sh')],
    [fileOf('[ -x ./gone.sh ] && ./gone.sh')],
    [fileOf('cd "$SOMEWHERE" && ./gone.sh')],
    [fileOf('./gone.sh'), { folders: [] }],
    [fileOf('"$CLAUDE_PLUGIN_ROOT"/ok.sh'), { pluginRoot: folder }],
    [fileOf('"$CLAUDE_PLUGIN_ROOT"/x.sh'), { unplaced: true }],
    [fileOf('python3 guard.py || exit 2')],
    [fileOf({ command: 'python3 guard.py', onFailure: 'block' })],
    [fileOf('python3 reader.py'), { shareTranscript: true }],
    [fileOf({ command: 'if ($x) { exit 0 }', shell: 'powershell' })],
    [fileOf({ command: 'exit 2', asyncRewake: true })],
  ];
  for (const [text, site] of correct) it(`accepts ${text}`, () => assert.deepEqual(check(text, site), []));

  it('sees a script appear', () => {
    assert.equal(check(fileOf('sh late.sh')).length, 1);
    write(folder, 'late.sh', 'true');
    assert.deepEqual(check(fileOf('sh late.sh')), []);
  });

  const sites: [string, object][] = [
    ['/a/.claude/settings.json', { folders: ['/a'] }],
    ['/a/.dynamo/hooks/x.yaml', { folders: ['/a'] }],
    ['/me/.claude/settings.json', { folders: ['/here'] }],
    ['/a/hooks/hooks.json', { folders: [], pluginRoot: '/a' }],
    ['/a/x.json', { folders: [], unplaced: true }],
  ];
  for (const [file, expected] of sites) {
    it(`places ${file}`, () => {
      const context = { folders: ['/here'], home: '/me', shareTranscript: false };
      assert.deepEqual(siteOf(path.normalize(file), context), { ...context, ...expected });
    });
  }
});
