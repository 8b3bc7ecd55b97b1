import { commandLine, type Behaviour } from './hook';
import { executionTest } from './shell/executed';
import { parseShell, toWord } from './shell/line';
import { cut, visibleLine } from '../base/text';
import { memoize } from '../base/values';

export const MASK = '[redacted]';
const COLOUR = new RegExp(String.raw`(?:\x1b|\\u001b)\[[\d;]{0,20}[mK]`, 'g');
const MAX_SHOWN_CHARS = 400;
const MAX_REDACTED_COMMAND_CHARS = 10_000;

type Span = [start: number, end: number];

/** How secrets are found in one kind of text. The last group of each regex is the secret, and ends the match. */
interface Reading {
  patterns: RegExp[];
  /** The value that follows a secret's name. */
  value: RegExp;
}

/** The backslashes are those of text that was put into JSON, perhaps more than once. */
const QUOTE = String.raw`\\{0,7}['"]`;
const SLASH = String.raw`\\{0,3}/`;
const BREAK = String.raw`(?:\s|\\{1,4}[nrt])`;
/** Also after an escaped line break, whose letter would pass for a part of the word. */
const WORD_START = String.raw`(?:(?<![\w-])|(?<=\\[nrt]))`;
const IS = String.raw`(?:${QUOTE})?\]?[ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:))[ \t]{0,40}`;
const KEY_LABEL = String.raw`[A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----`;
const KEY_CHAR = String.raw`[\w+/=\s\\]`;

/** Secrets that their form or their place gives away. `char` is what a word may hold, and `phrase` several. */
function patternsFor(char: string, phrase: string): RegExp[] {
  const word = `(?!\\$[A-Z_{])${char}{1,2000}`;
  const exact = [
    String.raw`(-----BEGIN ${KEY_LABEL})(?! [a-z]+ )((?:${BREAK}{1,40}[A-Z][\w-]{1,20}: ${phrase}{1,200}){0,5}${KEY_CHAR}+)`,
    // Lines from the middle of a key. Checksums are as long, but in one case.
    String.raw`(?<![\w+/])(?=[a-z\d+/]{0,63}[A-Z])(?=[A-Z\d+/]{0,63}[a-z])((?:[A-Za-z\d+/]{64,77}${BREAK}{1,20}){2,200}(?:[\w+/=]{16,77}|[\w+/]{0,15}=+)?)`,
    String.raw`(?:\b|(?<=\\[nrt]))((?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|xox[a-z]-|xapp-|[sr]k[-_]|whsec_|shpat_|dop_v1_|hvs\.|GOCSPX-|AGE-SECRET-KEY-|AIza|ya29\.|LS0tLS1CRUdJTi)(?=[\w-]{0,200}[\dA-Z])[\w-]{16,}|(?:AKIA|ASIA)[A-Z\d]{16}|SG\.[\w-]{16,40}\.[\w-]{16,})`,
    String.raw`${WORD_START}(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)`,
    String.raw`(?:hooks\.slack\.com/\w+/|discord(?:app)?\.com/api/webhooks/|api\.telegram\.org/bot)([\w:/-]{16,})`,
    // A long user name with a digit, and no password, is a token.
    String.raw`https?:${SLASH}${SLASH}(?=[\w-]{0,200}\d)([\w-]{20,200})(?=@)`,
    // After a host, digits are a port.
    String.raw`:${SLASH}${SLASH}[^\s/:'"]{0,100}:(?!\d+[/?#]|/|\$[A-Z_]+@)((?:(?!://)${char}){1,200}?)(?=@[^\s@/'"]{0,200}(?![^\s/'"]))`,
    String.raw`${WORD_START}curl\b[^\n;|&]{0,300} (?:-u|--user) +(?:${QUOTE})?[\w.@-]{0,100}:(${word})`,
    String.raw`${WORD_START}(?:sshpass -p ?|redis-cli\b[^\n;|&]{0,200} -a |(?:mysql\w{0,5}|mariadb)\b[^\n;|&]{0,200} -p|docker login\b[^\n;|&]{0,200} -p |login \S{1,100}\s{1,9}password )(?:${QUOTE})?(${word})`,
  ];
  const anyCase = [
    String.raw`Bearer +([\w.~+/=-]{8,})`,
    // An unknown scheme looks like the start of a sentence, so only a digit tells.
    String.raw`Authorization${IS}(?:${QUOTE})?(?:(?:Basic|Bearer|token) +|[\w-]{2,20} +(?=[\w.~+/=-]{0,99}\d))(${word})`,
    String.raw`Cookie${IS}(?:${QUOTE})?[\w.-]{1,100}=(?!\$)(${phrase}{1,4000})`,
    String.raw`"auth${IS}${QUOTE}([\w+/=]{12,})`,
    String.raw`[?&](?:key|sig|(?:x-\w{1,9}-)?signature|auth)=([\w.~+/=%-]{8,})`,
    String.raw`<(\w{0,30}(?:password|secret|token|apikey))>(${phrase}{1,500}?)(?=</\1>)`,
  ];
  return [
    ...exact.map((source) => new RegExp(source, 'g')),
    ...anyCase.map((source) => new RegExp(source, 'gi')),
  ];
}

const BARE_END = String.raw`[&,;]\w{1,40}=|\\{1,7}[nr"]|"|[',;)}\]]{0,9}(?:\s|$)`;

/** Nothing in output runs, so a secret may hold any character. A quote that a cut left open ends with its line. */
const OUTPUT: Reading = {
  patterns: patternsFor(String.raw`[^\s'"\\]`, String.raw`[^\n'"\\]`),
  value: new RegExp(
    String.raw`(?:[|>]-?\r?\n +)?(?:b?("""|${QUOTE})(?!\s|\1)|(?!${QUOTE}|[{[](?:[\s'"\\{}\]]|\w{1,40}[:=])|\[redacted))` +
      String.raw`((?<=['"]).+?(?=(?<!\\)\1|$)|\S+?(?=${BARE_END}))`,
    'my',
  ),
};

/** In a command, a secret ends at the first character that could make a shell run something. */
const INERT = String.raw`(?:[^\s'"\\$\x60;|&<>(){}]|\$(?![({[]))`;
const COMMAND: Reading = {
  patterns: patternsFor(INERT, `(?:${INERT}| )`),
  value: new RegExp(
    String.raw`(?:${QUOTE})?(?![$ ]|\[redacted)((?<=['"])(?:${INERT}| ){1,4000}|(?:(?!,)${INERT}){1,4000})`,
    'y',
  ),
};

/** A parser's "unexpected token:" and a test's "PASS:" name no secret. */
const NAMED = new RegExp(
  String.raw`${WORD_START}(?<![Uu]nexpected )(?!PASS:)(?:([\w-]{3,100})${IS}|(--[\w-]{3,60}) +(?!-))`,
  'g',
);
const SECRET_NAME =
  /(?:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|secret|auth|encryption|signing|master)key|dbpass|(?<!primary|foreign|public|cache|sort|partition|duplicate)_key|_pass|_pwd|_pat)\d*(?:_|$)|(?:authorization|_auth)$/;
/** `TOKEN_URL` and `TokenError` are about a secret, and hold none. */
const ABOUT_A_SECRET =
  /_(?:ur[il]|endpoint|file|path|dir|name|type|count|limit|usage|length|size|ttl|expir\w+|at|error|exception|env|stdin|helper|policy|enabled|required)$/;
/** Names of a password that also mean something else, and how the value then starts: a count, or a folder. */
const OTHER_MEANINGS = new Map([
  ['pass', /^[\\'"]*(?:\d{1,5}(?:[./]\d+)?(?:%|m?s)?|ok)\.?(?![^\s,;|'"\\)}\]])/i],
  ['pwd', /^[\\'"]*(?:[/~$]|\.\.?(?![^\s/'"\\])|[a-z]:[\\/])|^\\\\+\w/i],
]);
/** What messages, schemas and references put where a secret would stand. */
const NO_SECRET =
  /^(?:(?:is|must|required|missing|expired|invalid|incorrect|denied|failed|empty|unset|not set|none|null|nil|undefined|true|false|yes|no|string|str|basic|bearer|token|authentication)[.!]?|\W{0,3}|\$[A-Z_]+|\$[({].*)$/i;
/** After a colon or a spaced `=`: the start of a sentence, or code in a stack trace. */
const PROSE_OR_CODE = /^(?:[A-Z]?[a-z']{1,12} [a-z]+\b(?![:=])|[a-z_][A-Za-z_.]{1,60}[([])/;

/** Hides literal secrets in a program's output, a status message or a rule. */
export function redactOutput(text: string): string {
  // Colours may stand between a name and its value, or in the middle of either.
  const plain = text.replace(COLOUR, '');
  const secrets = [...keysBeforeTheirEnd(plain), ...secretsIn(plain, OUTPUT)];
  return secrets.length > 0 ? masked(plain, secrets) : text;
}

/** Hides literal secrets in a command, but nothing that the command would run. */
export function redactCommand(command: string): string {
  const secrets = [...secretsIn(command, COMMAND), ...literalAssignments(command)];
  if (secrets.length === 0) return command;
  const executes = executionTest(command);
  return masked(
    command,
    secrets.filter(([start, end]) => {
      const variable = /(\w+)=['"]?$/.exec(command.slice(Math.max(0, start - 60), start))?.[1];
      return !executes(command.slice(start, end).replaceAll('\\', ''), variable);
    }),
  );
}

function secretsIn(text: string, { patterns, value }: Reading): Span[] {
  const byForm = patterns.flatMap((pattern) => [...text.matchAll(pattern)].map(secretOf));
  return [...byForm, ...namedValues(text, value)].filter(
    (span) => !NO_SECRET.test(text.slice(...span).trim()),
  );
}

function secretOf(match: RegExpExecArray): Span {
  const end = match.index + match[0].length;
  return [end - (match.at(-1)?.length ?? 0), end];
}

function namedValues(text: string, value: RegExp): Span[] {
  const spans: Span[] = [];
  for (const { 0: lead, 1: name, 2: flag, index } of text.matchAll(NAMED)) {
    const start = index + lead.length;
    const next = text.slice(start, start + 80);
    if (index < (spans.at(-1)?.[1] ?? 0) || !namesSecret(name ?? flag ?? '', next)) continue;
    if (!flag && lead.endsWith(' ') && PROSE_OR_CODE.test(next)) continue;
    value.lastIndex = start;
    const match = value.exec(text);
    if (match) spans.push(secretOf(match));
  }
  return spans;
}

/** `value` need only be its start. */
function namesSecret(name: string, value = ''): boolean {
  const words = name
    .replace(/^-+/, '')
    .replace(/(?<=[a-z])(?=[A-Z])|-/g, '_')
    .toLowerCase();
  const otherMeaning = OTHER_MEANINGS.get(words);
  if (otherMeaning) return !otherMeaning.test(value);
  return SECRET_NAME.test(words) && !ABOUT_A_SECRET.test(words);
}

const KEY_MARKER = new RegExp(`-----(BEGIN|END) ${KEY_LABEL}`, 'g');
const IN_KEY = new RegExp(KEY_CHAR);

/** All that stands between a key's markers, or what is left before the last one when the start was cut off. */
function keysBeforeTheirEnd(text: string): Span[] {
  return [...text.matchAll(KEY_MARKER)].flatMap(({ 1: kind, index: end }, position, markers): Span[] => {
    if (kind === 'BEGIN') return [];
    const before = markers[position - 1];
    if (before?.[1] === 'BEGIN') return [[before.index + before[0].length, end]];
    let start = end;
    while (IN_KEY.test(text.charAt(start - 1))) start--;
    return /[\w+/]{16}|(?:\n|\\n)$/.test(text.slice(start, end)) ? [[start, end]] : [];
  });
}

/** In `PASSWORD='a;b'` the shell runs nothing, but only a parser can tell that the quote opens there. */
function literalAssignments(command: string): Span[] {
  const quoted = [...command.matchAll(/\b(\w+)=['"]/g)];
  if (!quoted.some(([, name = '']) => namesSecret(name))) return [];
  return parseShell(command).nodes.flatMap((node): Span[] => {
    if (node.type !== 'Assignment' || node.value.type !== 'Word') return [];
    const { pos, end, text, value } = node.value;
    if (!namesSecret(node.name, value)) return [];
    const isOneString = toWord(node.value).literal && text.slice(1, -1) === value;
    return isOneString && command.slice(pos, end) === text && !NO_SECRET.test(value)
      ? [[pos + 1, end - 1]]
      : [];
  });
}

function masked(text: string, spans: Span[]): string {
  let result = '';
  let done = 0;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    // Spans that touch share one mask.
    if (start > done || result === '') result += text.slice(done, start) + MASK;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}

/** Gives a hook's command as one redacted line of at most `maxChars`. */
export function commandShownIn(maxChars: number): (hook: Pick<Behaviour, 'command' | 'args'>) => string {
  // Cutting after redacting keeps half a secret from showing; the first cut bounds the work.
  return memoize((hook) =>
    cut(visibleLine(redactCommand(commandLine(hook).slice(0, MAX_REDACTED_COMMAND_CHARS))), maxChars),
  );
}

/** A hook's command as it is shown, and stored, everywhere but in the trust review and the panel's list. */
export const shownCommand = commandShownIn(MAX_SHOWN_CHARS);
