import { cut } from '../../base/text';
import { memoize, uniqueBy } from '../../base/values';
import { kindOf } from '../events';
import type { Hook } from '../hook';
import { type Code, commandCode, readsStdin } from './code';
import { type Finding, warningOn } from './finding';

interface Mistake {
  /** The path as other tools have it, or as people guess it. */
  wrong: RegExp;
  right: string;
  /** It is only known to be wrong for these matchers, since an MCP tool names its input as it likes. */
  matchers?: RegExp;
}

const MISTAKES: Mistake[] = [
  {
    wrong:
      /^(?:tool\.)?(?:input|params|parameters|args|arguments)\.\w|^(?:toolInput|toolArgs|tool_(?:args|params|parameters))\b/,
    right: 'tool_input',
  },
  { wrong: /^(?:command|file_?path|new_string|old_string)$/i, right: 'tool_input' },
  { wrong: /^(?:toolName|tool|tool\.name)$/, right: 'tool_name' },
  { wrong: /^(?:tool_?(?:output|result)|toolResponse)\b/i, right: 'tool_response' },
  { wrong: /^(?:user_?(?:prompt|message|input)|message)$/i, right: 'prompt' },
  {
    wrong: /^tool_input\.(?:filepath|file_?name|file|path)$/i,
    right: 'tool_input.file_path',
    matchers: /^(?:\|?(?:Read|Write|Edit|MultiEdit))+$/,
  },
  { wrong: /^tool_input\.(?:cmd|script|commands)$/, right: 'tool_input.command', matchers: /^Bash$/ },
];

/** A jq filter that is given no file, and so reads stdin or what was kept of it. */
const JQ =
  /\bjq(?: +-[a-mo-zA-Z-]{1,20}){0,4} +(?:'([^']{1,500})'|"([^"]{1,500})"|(\.[\w.]{1,100}))(?= *(?:$|[)|;&`"]|<<<|\d?>))/gm;
/** JSON that is parsed from stdin or from text in a variable, with the name that it gets or the path that follows. */
const PARSED =
  /(?:\b(\w{1,40}) ?= ?)?\b(?:json\.load\(sys\.stdin\)|(?:json\.loads|JSON\.parse)\((?:\w{1,40}|.{0,60}?(?:stdin|\(0\b)[^()\n]{0,40}(?:\(\))?\)?)\))((?:\.\w+){0,5})/g;
const MAX_PARSES = 10;

function pathsInJq(text: string): string[] {
  // After a pipe, a path no longer starts at the top.
  const filters = [...text.matchAll(JQ)].map((match) => match.slice(1).join('').split('|', 1).join());
  return filters.flatMap((filter) => filter.match(/(?<=(?<![\w\])?])\.)\w[\w.]*/g) ?? []);
}

function pathsInParsedJson(text: string): string[] {
  if (!/json\.load|JSON\.parse/.test(text)) return [];
  // `a["b"]`, `a.get("b", {})` and `a?.b` all become `a.b`.
  const dotted = text
    .replace(/\[\\?['"](\w+)\\?['"]\]|\.get\(\\?['"](\w+)\\?['"](?:,[^()\n]{0,20})?\)/g, '.$1$2')
    .replaceAll('?.', '.');
  return [...dotted.matchAll(PARSED)].slice(0, MAX_PARSES).flatMap(([, variable, path]) => {
    if (path) return [path.slice(1)];
    return variable
      ? (dotted.match(new RegExp(`(?<![\\w.])${variable}\\.\\w[\\w.]*`, 'g')) ?? []).map((read) =>
          read.slice(variable.length + 1),
        )
      : [];
  });
}

/** The paths that code reads from the top of the event, as far as its text shows. A transcript has other fields. */
const pathsReadBy = memoize((code: Code): string[] =>
  readsStdin(code) && !code.text.includes('transcript')
    ? [...new Set([...pathsInJq(code.text), ...pathsInParsedJson(code.text)])]
    : [],
);

/** A field that the event does not have. It reads as empty, so a guard finds nothing to object to. */
export function checkEventFields(hook: Hook, scripts: Code[]): Finding[] {
  const all = [commandCode(hook), ...scripts];
  return all.flatMap((code) => {
    const mistaken = pathsReadBy(code).flatMap((path) => {
      const mistake = MISTAKES.find(({ wrong }) => wrong.test(path));
      return mistake && appliesTo(hook, mistake, path) ? [{ path, right: mistake.right }] : [];
    });
    // Beside the right name, it is a fallback for another agent or a read from an inner object.
    return uniqueBy(mistaken, ({ right }) => right)
      .filter(({ right }) => !all.some((other) => namesField(other, right)))
      .map(({ path, right }) =>
        warningOn(
          hook,
          'command',
          `${code.name} reads .${cut(path, 60)}, which the event on stdin does not have. Look in .${right}.`,
        ),
      );
  });
}

function appliesTo(hook: Hook, { right, matchers }: Mistake, path: string): boolean {
  if (hook.camelCaseInput && /^tool(?:Name|Input)\b/.test(path)) return false;
  const [top = ''] = right.split('.');
  return kindOf(hook.event).fields?.[top] !== undefined && matchers?.test(hook.matcher) !== false;
}

function namesField({ text }: Code, path: string): boolean {
  return new RegExp(`(?:[.'"]|[{,]\\s*)${path.split('.').at(-1)}\\b`).test(text);
}
