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
for (const [name, text] of Object.entries({
  'g.sh': '#!/bin/sh\ngrep -q rm && { echo no >&2; exit 2; }\nexit 0',
  'json.sh': `#!/bin/sh\necho '{"decision": "block"}'; exit 2`,
  'crlf.py': '#!/usr/bin/env python3\r\npass\r\n',
  'crlf.sh': 'true\r\n',
  'bom.py': '\ufeff#!/usr/bin/env python3\n',
  'env.sh': 'case "$CLAUDE_TOOL_INPUT_COMMAND" in rm*) exit 2;; esac',
  'default.sh': 'TOOL_INPUT="${TOOL_INPUT:-}"\ntest "$TOOL_INPUT"',
  'env.py': 'path = os.environ.get("CLAUDE_FILE_PATH", "")',
  'env.js': 'check(process.env.CLAUDE_TOOL_INPUT)',
  'root.sh': 'cat "${PLUGIN_ROOT}/rules"',
  'own.sh':
    'PLUGIN_ROOT=$(dirname "$0")\nread -r TOOL_NAME\nls "$PLUGIN_ROOT/$TOOL_NAME" # x\n# $CLAUDE_FILE',
  'either.sh': 'in="${CLAUDE_TOOL_INPUT:-}"\n[ -z "$in" ] && in=$(cat)',
  'sourcing.sh': '. ./lib.sh\ntest "$TOOL_NAME"',
  'field.sh': `in=$(cat)\nc=$(echo "$in" | jq -r '.input.command // empty')`,
  'field.py': 'data = json.load(sys.stdin)\nc = data.get("params", {}).get("command", "")',
  'field.js': 'const e = JSON.parse(fs.readFileSync(0, "utf8"));\ncheck(e.toolInput?.command);',
  'inner.js': 'const { tool_input: input } = JSON.parse(fs.readFileSync(0));\ncheck(input.command);',
  'config.py': 'raw = sys.stdin.read()\nconfig = json.load(open("c"))\nrun(config["command"], raw)',
  'advice.py': 'if risky:\n    print("Warning: prefer rg")',
  'progress.sh': 'echo "Formatting"\necho "Warning: slow" >> log',
}))
  write(folder, name, text);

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
    [fileOf({ command: 'echo no >&2; exit 2', shell: 'powershell' }), /PowerShell, which cannot read ">&2"/],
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
    ...[
      './g.sh || true',
      './g.sh || :',
      './g.sh || exit 1',
      './g.sh; exit 0',
      './g.sh\necho',
      './g.sh 2>&1 | tee -a log',
      './g.sh | tee log; exit $?',
      './g.sh &',
      'test -x g.sh && sh g.sh || true',
      'G=./g.sh; "$G" || true',
      'if ./g.sh; then :; fi',
      'echo "$(./g.sh)"',
      `bash -c './g.sh || true'`,
      'cat | xargs ./g.sh',
      '(grep -q x && exit 2) || true',
      'cat | while read l; do exit 2; done; true',
      `python3 -c 'import sys; sys.exit(2)' || true`,
    ].map((command): [string, RegExp] => [fileOf(command), /is lost/]),
    [fileOf({ command: 'sh plain.sh || true', onFailure: 'block' }), /is lost/],
    [fileOf('./crlf.py'), /CRLF/],
    [fileOf('bash crlf.sh'), /CRLF/],
    [fileOf('./bom.py'), /byte order mark/],
    [fileOf('sh env.sh'), /env\.sh reads \$CLAUDE_TOOL_INPUT_COMMAND/],
    [fileOf('sh default.sh'), /reads \$TOOL_INPUT/],
    [fileOf('python3 env.py'), /reads \$CLAUDE_FILE_PATH/],
    [fileOf('node env.js'), /reads \$CLAUDE_TOOL_INPUT/],
    [fileOf('sh root.sh'), /mean \$CLAUDE_PLUGIN_ROOT/],
    [fileOf('sh field.sh'), /reads \.input\.command/],
    [fileOf('python3 field.py'), /reads \.params\.command/],
    [fileOf('node field.js'), /reads \.toolInput\.command/],
    [fileOf('jq -r .command | grep -q rm && exit 2'), /Look in \.tool_input/],
    [fileOf('jq -r .tool_input.path | xargs fmt', { matcher: 'Edit|Write' }), /file_path/],
    [fileOf('jq -r .user_prompt', {}, 'UserPromptSubmit'), /Look in \.prompt/],
    [fileOf('"${PLUGIN_ROOT}/x.sh"'), /mean \$CLAUDE_PLUGIN_ROOT/],
    [fileOf('"$CLAUDE_PLUGIN_DIR/x.sh"'), /mean \$CLAUDE_PLUGIN_ROOT/],
    [fileOf('"$CLAUDE_PROJECT_ROOT/x.sh"'), /mean \$CLAUDE_PROJECT_DIR/],
    [fileOf('"$CLAUDE_PROJET_DIR/x.sh"'), /mean \$CLAUDE_PROJECT_DIR/],
    [fileOf({ command: 'ls', args: ['${workspaceFolder}'] }), /mean \$CLAUDE_PROJECT_DIR/],
    [fileOf(`sh '\${CLAUDE_PROJECT_DIR}/ok.sh'`), /single quotes/, 'fixable'],
    [fileOf(`'$CLAUDE_PROJECT_DIR'/ok.sh`), /single quotes/, 'fixable'],
    [fileOf(`node -e 'require("\${CLAUDE_PLUGIN_ROOT}/x")'`), /single quotes/],
    [fileOf({ if: 'Edit(*.pem)' }, { matcher: 'Edit|Write' }), /never runs for Write/],
    [fileOf({ if: 'Read(.env)' }, { matcher: '^(Read|Bash)$' }), /never runs for Bash/],
    [fileOf({}, { matchers: 'Bash' }), /mean "matcher"/, 'fixable'],
    [fileOf({}, { matchers: ['Bash'] }), /mean "matcher"/],
    [fileOf({ iff: 'Bash(x)' }), /mean "if"/, 'fixable'],
    [fileOf({ when: 'Bash(x)' }), /mean "if"/],
    [fileOf({ timout: 5 }), /mean "timeout"/, 'fixable'],
    [fileOf({ timeoutMs: 5 }), /mean "timeout"/],
    [fileOf({ onfailure: 'block' }), /mean "onFailure"/, 'fixable'],
    [fileOf({ asnyc: true }), /mean "async"/, 'fixable'],
    [fileOf('echo "Remember the tests"'), /plain text/],
    [fileOf('grep -q rm && printf "%s\\n" Careful'), /plain text/],
    [fileOf('python3 advice.py'), /advice\.py prints plain text/],
    [fileOf({}, { matcher: 'tool == "Edit" || tool == "Write"' }), /matches every tool/],
    [fileOf({}, { matcher: 'mcp__.*|' }), /matches every tool/],
    [fileOf({}, { matcher: 'Bash|tool == "Edit"' }), /A part of/],
  ];
  for (const [text, message, fixable] of faults) {
    it(`finds the one fault in ${text}`, () => {
      const problems = check(text);
      assert.equal(problems.length, 1, JSON.stringify(problems));
      assert.match(problems[0].message, message);
      assert.deepEqual(problems[0].fix && check(problems[0].fix.apply()), fixable && []);
    });
  }

  it("repairs a group's matcher for all its hooks, where they stand", () => {
    const hooks = ['ls', 'pwd'].map((command) => ({ type: 'command', command }));
    const [{ fix }] = check(JSON.stringify({ hooks: { PreToolUse: [{ matcher: 'Bash(git *)', hooks }] } }));
    assert.deepEqual(JSON.parse(fix.apply()).hooks.PreToolUse, [
      { matcher: 'Bash', hooks: hooks.map((hook) => ({ ...hook, if: 'Bash(git *)' })) },
    ]);
  });

  const correct: [string, object?][] = [
    ...[600, 1800, 3600, 36000].map((timeout): [string] => [fileOf({ timeout })]),
    ...['Edit|Write|MultiEdit', 'mcp__.*', '^(Edit|Write)$', 'Notebook.*', 'Task', 'bash'].map(
      (matcher): [string] => [fileOf({}, { matcher })],
    ),
    [fileOf('ls $MY_TOKEN $CLAUDE_CODE_REMOTE $CLAUDE_ENV_FILE $TOOL_HOME')],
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
    ...[
      './ok.sh || true',
      './json.sh || true',
      './g.sh || exit 2',
      './g.sh || exit $?',
      './g.sh && true',
      'cat | ./g.sh',
      './g.sh; s=$?; date >> log; exit $s',
      'set -e; ./g.sh; true',
      'set -o pipefail; ./g.sh | tee log',
      './g.sh | tee log; exit ${PIPESTATUS[0]}',
      'exec ./g.sh; true',
      'if [ -x g.sh ]; then ./g.sh; fi',
      'if ! ./g.sh; then exit 2; fi',
      'out=$(./g.sh) || exit 2',
      'chmod +x g.sh; ./g.sh',
      'grep -q x && exit 2 || true',
      'grep -q x && { echo no; exit 2; }; exit 0',
      'python3 crlf.py',
      'sh own.sh; sh either.sh; sh sourcing.sh; node inner.js; python3 config.py; sh progress.sh',
      'CLAUDE_TOOL_INPUT=$(cat) node env.js',
      `jq -r '.tool_input.command // .input.command'`,
      'jq -r .command config.json',
      'ls "$PROJECT_ROOT" "${CLAUDE_PROJECT_DIR:-$PROJECT_DIR}"',
      `bash -c '"$CLAUDE_PROJECT_DIR"/ok.sh'`,
      `sh -c "ls '$CLAUDE_PROJECT_DIR/x'"`,
      `grep -r '$CLAUDE_PROJECT_DIR' .`,
      `echo '{"systemMessage": "hi"}'`,
      'echo ran >> log; echo a | wc; x=$(echo b)',
      '{ echo ran; date; } >> log',
      'echo Auditing...; audit',
    ].map((command): [string] => [fileOf(command)]),
    [fileOf('./g.sh || true', {}, 'PostToolUse')],
    [fileOf('echo Remember', {}, 'SessionStart')],
    [fileOf('jq -r .tool_input.path', { matcher: 'Grep' })],
    [fileOf({ id: 'a', description: 'b', comment: 'c', once: true, _timeout: 'd' }, { name: 'e' })],
    [
      fileOf({}, { matcher: 'Edit|Write' }).replace(
        '{"type"',
        '{"type":"command","command":"a","if":"Edit(x)"},{"if":"Write(x)","type"',
      ),
    ],
    [
      fileOf('grep "${user_config.word}" ${user_config.a_file}; ${user_config.tool}/x'),
      { pluginRoot: folder },
    ],
    [fileOf({ command: 'node', args: ['${user_config.script}'] }), { pluginRoot: folder }],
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
