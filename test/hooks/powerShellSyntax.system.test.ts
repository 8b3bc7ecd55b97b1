import assert from 'node:assert/strict';
import { homedir } from 'node:os';
import path from 'node:path';
import { powerShellFault } from '../../src/hooks/shell/powerShellSyntax';
import { LocalRunner } from '../../src/process/localRunner';
import { cleanEnv, scratchDir } from '../support/scratch';

const REFUSED = String.raw`
echo 'No force pushes' >&2; exit 2
echo no 1>&2
>&2 echo no
echo "no">&2
jq . < event.json
grep -q rm <<< "$x"
cat <<EOF
diff <(ls) a
if grep -q rm; then exit 2; fi
if [ -f a ]; then exit 2; fi
for f in *.sh; do sh $f; done
while read -r x; do echo $x; done
[ -f a ] && echo yes
[[ $x == a ]] || echo no
case $x in rm*) exit 2;; esac
f() { echo a; }; f
"$CLAUDE_PROJECT_DIR"/hooks/guard.sh
"C:\Program Files\nodejs\node.exe" guard.js
$CLAUDE_PROJECT_DIR/hooks/guard.sh
$PYTHON guard.py
echo "open
echo it's
echo "a \" b"
echo "$x: refused"
echo "$(date"
if ($x) { exit 2
if ($x) { exit 2 } }
if (
cat a |
`;

const ACCEPTED = String.raw`
[Console]::Error.WriteLine('echo >&2; if x'); exit 2
node guard.js 2>&1
node guard.js *>&1 > $null
bash -c 'echo no >&2; exit 2'
cmd /c "echo no 1>&2"
cmd /c --% echo it's < a
echo a # it's >&2
echo a <# it's #> b
echo a#b
echo 'it''s'; echo "a ""b"" c"
echo "$(Get-Item "a b") it's {"
echo "$($a.b) and $(1) more"
"$env:TEMP $(1)text"
& "$env:CLAUDE_PROJECT_DIR/guard.ps1" strict
. "$PSScriptRoot\lib.ps1"
& 'C:\Program Files\a.exe' b
node "C:\dir\" b
$e = $input | ConvertFrom-Json; if ($e.tool_input.command -match 'rm') { exit 2 }
foreach ($f in $all) { $f }
do { $i++ } while ($i -lt 3)
@{ if = 1; for = 2; 'a' = 3 } | ConvertTo-Json
$total/2
$a -eq 1
'{"decision":"block"}'
[ int ]'3'
$x.Trim(); function f() { 1 }
switch ($x) { 'a' { 1 } default { 2 } }
git diff --quiet && echo same || echo changed
if($x){exit 2}else{exit 0}
`;

const lines = (text) => text.trim().split('\n');
const SEVERAL_LINES = [
  "$t = @'\nit's <a>\n'@\n$t",
  '$t = @"\n"a" >&2\n"@',
  'echo `"a `\n  b',
  'if\n($x) { 1 }',
];

describe('the reading of PowerShell syntax', () => {
  const commands = [...lines(REFUSED), ...lines(ACCEPTED), ...SEVERAL_LINES];
  let errors;
  before(async () => {
    const PATH = [process.env.PATH, path.join(homedir(), '.cache/hookline/powershell/bin')].join(
      path.delimiter,
    );
    const quiet = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
    const script = `[Console]::In.ReadToEnd() | ConvertFrom-Json | ForEach-Object { $e = $null
      [void][Management.Automation.Language.Parser]::ParseInput($_, [ref]$null, [ref]$e); $e.Count } | ConvertTo-Json`;
    const { stdout, stderr, exitCode } = await new LocalRunner(
      cleanEnv(scratchDir(), { PATH, ...quiet }),
    ).run({
      launch: { shell: 'powershell', script },
      cwd: scratchDir(),
      env: {},
      stdin: JSON.stringify(commands),
      timeoutMs: 25_000,
    });
    assert.equal(exitCode, 0, stderr);
    errors = JSON.parse(stdout);
  });

  commands.forEach((command, index) => {
    const refused = index < lines(REFUSED).length;
    it(`${refused ? 'refuses' : 'accepts'} ${JSON.stringify(command)}, as PowerShell does`, () => {
      assert.deepEqual(
        [powerShellFault(command, false) !== undefined, errors[index] > 0],
        [refused, refused],
      );
    });
  });
});
