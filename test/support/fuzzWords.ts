// Inputs made of each language's own words, which get further into a reader than random bytes do.
import fc from 'fast-check';

const ODD = ['\n', '\r', '\t', ' ', ' ', '\0', '\ufeff', '\u202e', '\ud800', 'é', '__proto__', 'constructor'];

/** Words in any order. Now and then one is repeated thousands of times, to find recursion and backtracking. */
function soup(vocabulary: string, ...phrases: string[]) {
  const word = fc.constantFrom(...vocabulary.split(' '), ...phrases, ...ODD);
  const flood = fc.tuple(word, word, fc.constantFrom(30, 3000)).map(([a, b, times]) => (a + b).repeat(times));
  const part = fc.oneof({ weight: 40, arbitrary: word }, { weight: 1, arbitrary: flood });
  return fc.array(part, { maxLength: 14 }).map((parts) => parts.join(''));
}

/** A sound text with stretches replaced. */
function mutated(sound: fc.Arbitrary<string>, filler: fc.Arbitrary<string>) {
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(8), filler), { maxLength: 2 });
  return fc.tuple(sound, edits).map(([start, changes]) =>
    changes.reduce((text, [place, length, added]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + added + text.slice(at + length);
    }, start),
  );
}

export const shell = soup(
  '$( ) ( ` " \' \\ ${ } { $(( )) [[ ]] | && ; & < > <( <<E <<< 2>&1 # * ~ = $x ${x:- $CLAUDE_PROJECT_DIR ./a.sh ../ TOKEN= ghp_abcdefghij https://u:p@h a',
  ...'bash -c,sh,eval,env,sudo,cd,node,curl,rm -rf,if,then,fi,case,for,exit 1,xargs,Bearer,--password,uv run'
    .split(',')
    .map((word) => `${word} `),
);

export const pattern = soup(
  '( ) [ ] { } , * ** + ? | ^ $ \\ . / // ~/ ! @( +( :* (a+)+ \\w (?< {1..9} a Bash',
);

const punctuation = soup('{ } [ ] , : " \\ \\u // /* */ null 1e999 -1 "hooks": "command":');
const anything = fc.jsonValue({ maxDepth: 2 });
const or = (...likely: unknown[]) =>
  fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...likely) }, { weight: 1, arbitrary: anything });
const some = (fields) => fc.record(fields, { requiredKeys: Object.keys(fields).slice(0, 1) });
const asText = (value: fc.Arbitrary<unknown>) => value.map((given) => JSON.stringify(given, null, 1));

const event = fc.constantFrom('PreToolUse', 'stop', 'SessionStart', 'PreTool', '__proto__', 'toString');
const handler = some({
  command: or('true', './a.sh', ''),
  type: or('command', 'prompt', 'constructor'),
  args: or([], ['a']),
  if: or('Bash(git *)', 'constructor'),
  timeout: or(5, '5', 0, 1e308, 1e-9),
  shell: or('bash', 'toString'),
  async: or(true),
  onFailure: or('block'),
});
const group = some({ hooks: fc.array(handler, { maxLength: 3 }), matcher: or('Bash', '(', 'constructor') });
const events = fc.dictionary(event, fc.oneof(fc.array(fc.oneof(group, handler), { maxLength: 3 }), anything));

export const hooksJson = mutated(
  asText(some({ hooks: events, permissions: or({ deny: ['Read(.env)', 7] }), enabledPlugins: anything })),
  punctuation,
);

const declared = fc.oneof(events, or('./h.json', ['../h.json', '/h', 'a/../..', '..\\h', {}]));
const install = some({
  installPath: or('/nowhere', '/\0', 'x'),
  projectPath: or('/nowhere', '\0'),
  entryDeclarations: some({ hooks: declared }),
});
export const pluginJson = mutated(
  asText(some({ hooks: declared, plugins: some({ 'a@b': fc.array(install, { maxLength: 2 }) }) })),
  punctuation,
);

export const hooksYaml = mutated(
  fc.constantFrom(
    'hooks:\n  - &a\n    event: PreToolUse\n    matcher: run_command\n    command: |\n      true\n  - <<: *a\n    if: x\n',
    'a: &a [1, 1]\nb: &b [*a, *a]\nhooks: [{event: Stop, command: "true", timeout: 30000, x: *b}]\n',
  ),
  soup(
    '[ ] { } , " \' | > # ! !!binary !!set --- ... %YAML ~ .inf \\',
    '- ',
    ': ',
    '? ',
    '&a ',
    '*a ',
    '*b ',
    '<<: ',
  ),
);

const answer = fc.record(
  {
    decision: or('block', 'approve', 'deny', 'constructor'),
    reason: or('why', 'x'.repeat(20_000)),
    continue: or(false),
    stopReason: anything,
    systemMessage: anything,
    hookSpecificOutput: some({
      hookEventName: or('PreToolUse'),
      permissionDecision: or('allow', 'ask', 'deny', 'toString'),
      updatedInput: anything,
      additionalContext: or('x'.repeat(20_000)),
    }),
  },
  { requiredKeys: [] },
);
export const output = fc.oneof(mutated(asText(answer), punctuation), punctuation);
