// Feeds one reader with hostile input. It runs as a child, so that a stall or a leak cannot take the tests along.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { atOnce } from '../../src/base/slices';
import { problemsAt } from '../../src/hooks/checks/problems';
import { risksOf } from '../../src/hooks/checks/risks';
import { MAX_REMINDER_CHARS } from '../../src/hooks/limits';
import { rulingsOn } from '../../src/hooks/match/rules';
import { matchAgainst } from '../../src/hooks/match/trigger';
import type { Format } from '../../src/hooks/formats/table';
import { readHooksFile } from '../../src/hooks/formats/hooksFile';
import { readInstalls } from '../../src/hooks/sources/plugins';
import { redactCommand, redactOutput, shownCommand } from '../../src/hooks/redact';
import { readAnswer } from '../../src/engine/answer';
import { notRun } from '../../src/process/runner';
import { startedScripts } from '../../src/hooks/shell/scripts';
import * as words from './fuzzWords';

const [target, folder, lastInputFile] = process.argv.slice(2);
const site = { folders: [folder], home: folder, shareTranscript: false };
const content = (text: string) => ({ kind: 'read', bytes: Buffer.from(text) }) as const;

function load(text: string, format: Format) {
  const file = readHooksFile(format === 'dynamo' ? 'dynamo.yaml' : 'hooks.json', content(text), format);
  assert.ok(file.readable || (file.hooks.length === 0 && file.problems.length > 0), 'a refusal has a cause');
  for (const { command, timeoutMs } of file.hooks) assert.ok(command && timeoutMs > 0);
  for (const { line, message } of problemsAt(file, site)) assert.ok(line >= 1 && message);
  for (const name of file.includes ?? []) assert.doesNotMatch(name, /^\/|^\.\.(\/|$)/);
  return file;
}

const hookWith = (fields: object) =>
  load(JSON.stringify({ hooks: { PreToolUse: [{ command: 'true', ...fields }] } }), 'hookline').hooks[0];

const TARGETS: Record<string, [fc.Arbitrary<unknown>, (input) => void]> = {
  json: [
    fc.tuple(words.hooksJson, fc.constantFrom('hookline', 'claude', 'craft', 'stray')),
    ([text, format]) => load(text, format),
  ],
  yaml: [words.hooksYaml, (text) => load(text, 'dynamo')],
  plugins: [
    words.pluginJson,
    (text) => {
      load(text, 'manifest');
      load(text, 'plugin');
      const { installs, fault } = readInstalls(content(text), 'installed_plugins.json');
      assert.ok(!fault || installs.length === 0);
    },
  ],
  answers: [
    fc.tuple(words.output, words.output, fc.constantFrom(0, 1, 2), fc.constantFrom('full', 'limited')),
    ([stdout, stderr, exitCode, powers]) => {
      const read = (text) =>
        readAnswer(hookWith({}), { ...notRun(stderr), end: 'exited', stdout: text, exitCode }, powers);
      const { decision, reason, context = '' } = read(stdout);
      assert.ok(exitCode !== 2 || decision === 'block' || decision === 'halt');
      if (decision === 'allow') assert.ok(JSON.parse(stdout.trim()));
      for (const text of [reason, context]) assert.ok(text.length < MAX_REMINDER_CHARS + 500);
      const refused = read(`${stdout}\n{"decision": "block", "reason": "no"}\n`).decision;
      assert.ok(refused === 'block' || refused === 'halt', 'a refusal on its own line counts');
    },
  ],
  shell: [
    words.shell,
    (command) => {
      for (const redact of [redactCommand, redactOutput]) assert.equal(typeof redact(command), 'string');
      for (const hook of [hookWith({ command }), hookWith({ command: 'bash', args: ['-c', command] })]) {
        if (!hook) continue;
        assert.ok(Array.isArray(risksOf(hook)));
        assert.doesNotMatch(shownCommand(hook), /[\p{Cc}\u202e]/u);
        for (const { path } of startedScripts(hook, { cwd: folder, home: folder })) assert.match(path, /^\//);
      }
    },
  ],
  matchers: [
    fc.tuple(words.pattern, words.pattern, words.shell, fc.constantFrom('Bash', 'Edit', 'a'.repeat(40))),
    ([matcher, pattern, value, tool_name]) => {
      const tool_input = { command: value, file_path: value };
      const event = { hook_event_name: 'PreToolUse', tool_name, tool_input } as const;
      const match = matchAgainst(event, { cwd: folder, home: folder });
      for (const hook of [hookWith({ matcher }), hookWith({ if: `${tool_name}(${pattern})` })])
        if (hook) assert.ok(['match', 'slow', 'matcher', 'if'].includes(match(hook)));
      assert.equal(match(hookWith({ matcher: tool_name, if: tool_name })), 'match');
      const texts = [`Read(${pattern})`, `Bash(${pattern})`, pattern, 'Read(.env)', 'Bash(rm -rf *)'];
      const rules = texts.map((text) => ({ kind: 'deny' as const, text, file: 'f', line: 1 }));
      atOnce(rulingsOn({ rules, roots: [folder], anchors: [folder] }, event, { cwd: folder, home: folder }));
    },
  ],
};

const [inputs, check] = TARGETS[target];
const property = fc.asyncProperty(inputs, async (input) => {
  writeFileSync(lastInputFile, JSON.stringify(input));
  check(input);
  // What a weak reference points to can be collected only between tasks.
  await setImmediate();
});
const { HOOKLINE_SEED = 1, HOOKLINE_FUZZ_RUNS = 400 } = process.env;
void fc.assert(property, {
  seed: Number(HOOKLINE_SEED),
  numRuns: Number(HOOKLINE_FUZZ_RUNS),
  endOnFailure: true,
});
