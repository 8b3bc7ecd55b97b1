import { commandLine, type Behaviour } from './hook';
import { executionTest } from './shell/executed';
import { cut, visibleLine } from '../base/text';
import { memoize } from '../base/values';

const MASK = '[redacted]';
const MAX_SHOWN_CHARS = 400;

const SECRET_NAME = String.raw`(?:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|secret|auth)[_-]?key|[_-]key|_pass|_pwd|_pat)`;
// No value may hold a character that makes a shell do something.
const BARE_VALUE = String.raw`[^\s'"\\$\x60;|&<>(){},]{4,}`;
const QUOTED_VALUE = String.raw`(?<=['"])[^\n'"\\$\x60;|&<>(){}]{4,}(?=\\?['"])`;

/** Each pattern's last group is the secret, and ends the match. */
const SECRETS = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)([\w+/=\s]+)/g,
  /\b()((?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|xox[a-z]-|[sr]k[-_]|AIza|ya29\.)(?=[\w-]{0,200}[\dA-Z])[\w-]{16,}|(?:AKIA|ASIA)[A-Z\d]{16})/g,
  /(?<![\w-])()(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)/g,
  /(hooks\.slack\.com\/\w+\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot)([\w:/-]{16,})/g,
  /\b(Bearer +|Authorization: *(?:Basic|token) +)([\w.~+/=-]{8,})/gi,
  /(:\/\/[^\s/:@]{0,100}:)([^\s/@$`;|&<>()]+)(?=@)/g,
  /(\bcurl\b[^\n;|&]{0,300} (?:-u|--user) +['"]?[\w.@-]{0,100}:)([^\s'"$`;|&<>()]+)/g,
  /(\bCookie: ?[\w.-]{1,100}=|[?&](?:key|sig|signature|auth)=)([\w.~+/=%-]{8,})/gi,
  /(\bsshpass -p ?['"]?|\b(?:mysql\w{0,5}|mariadb)\b[^\n;|&]{0,200} -p['"]?|\bdocker login\b[^\n;|&]{0,200} -p ['"]?)([^\s'"$`;|&<>()]{4,})/g,
  new RegExp(
    String.raw`(${SECRET_NAME}(?:=|\\?['"]? ?: ?| = )\\?['"]?|--[\w-]{0,30}${SECRET_NAME} ['"]?(?!-))(${QUOTED_VALUE}|${BARE_VALUE})`,
    'gi',
  ),
];

/** Nothing in output runs, so a quoted value may hold any character. */
const QUOTED_IN_OUTPUT = new RegExp(
  String.raw`(${SECRET_NAME}['"]? ?[:=] ?['"])((?<=")(?:[^"\\\n]|\\.){4,500}(?=")|(?<=')[^'\n]{4,500}(?='))`,
  'gi',
);

/** Hides literal secrets in a program's output, a status message or a rule. */
export function redactOutput(text: string): string {
  return redact(text.replace(QUOTED_IN_OUTPUT, `$1${MASK}`), () => false);
}

/** Hides literal secrets in a command, but nothing that the command would run. */
export function redactCommand(command: string): string {
  let executes: ReturnType<typeof executionTest> | undefined;
  return redact(command, (secret, before) => {
    executes ??= executionTest(command);
    return executes(secret, /(\w+)=['"]?$/.exec(before)?.[1]);
  });
}

function redact(text: string, keep: (secret: string, before: string) => boolean): string {
  const mask = (whole: string, lead: string, secret: string, at: number, source: string): string =>
    keep(secret, source.slice(Math.max(0, at - 60), at) + lead.slice(-60)) ? whole : lead + MASK;
  return SECRETS.reduce((result, pattern) => result.replace(pattern, mask), text);
}

/** A hook's command as it is shown, and stored, everywhere but in the trust review. */
export const shownCommand = memoize((hook: Pick<Behaviour, 'command' | 'args'>): string =>
  // Cutting after redacting keeps half a secret from showing; the first cut bounds the work.
  cut(visibleLine(redactCommand(commandLine(hook).slice(0, MAX_SHOWN_CHARS * 25))), MAX_SHOWN_CHARS),
);
