import { commandLine, type Behaviour } from './hook';
import { parseWithNested } from './shell/hookLine';
import { startedBy } from './shell/interpreters';
import { programName } from './shell/line';
import { unwrap } from './shell/wrappers';
import { cut, visibleLine } from './text';
import { memoize } from './values';

const MASK = '[redacted]';
const MAX_SHOWN_CHARS = 400;

const SECRET_NAME = String.raw`(?:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|secret|auth)[_-]?key|_key|_pass|_pwd|_pat)`;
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
  new RegExp(
    String.raw`(${SECRET_NAME}(?:=|\\?['"]? ?: ?| = )\\?['"]?|--[\w-]{0,30}${SECRET_NAME} ['"]?(?!-))(${QUOTED_VALUE}|${BARE_VALUE})`,
    'gi',
  ),
];

/** Hides literal secrets in a program's output. */
export function redactOutput(text: string): string {
  return redact(text, () => false);
}

/** Hides literal secrets in a command, but nothing that the command would run. */
export function redactCommand(command: string): string {
  let executed: string[] | undefined;
  return redact(command, (secret, before) => {
    executed ??= executedText(command);
    const variable = /(\w+)=['"]?$/.exec(before)?.[1];
    const reference = variable && new RegExp(`\\$\\{?${variable}\\b`);
    const pieces = secret.split(' ');
    return executed.some(
      (code) => code.includes(secret) || pieces.includes(code) || (reference && reference.test(code)),
    );
  });
}

function redact(text: string, keep: (secret: string, before: string) => boolean): string {
  const mask = (whole: string, lead: string, secret: string, at: number, source: string): string =>
    keep(secret, source.slice(Math.max(0, at - 60), at) + lead) ? whole : lead + MASK;
  return SECRETS.reduce((result, pattern) => result.replace(pattern, mask), text);
}

/** The words that end up as code: programs, scripts, and whatever is echoed into an interpreter. */
function executedText(command: string): string[] {
  return parseWithNested(command).commands.flatMap((simple) => {
    const { scripts, inline, readsStdin } = startedBy(simple);
    const feeders = readsStdin || inline?.shell ? simple.fedBy : [];
    const echoed = feeders.flatMap(({ words }) =>
      /^(echo|printf)$/.test(programName(words[0])) ? words : [],
    );
    const programs = unwrap(simple.words).flatMap((words) => words.slice(0, 1));
    return [...programs, ...scripts, ...echoed].map((word) => word.value);
  });
}

/** A hook's command as it is shown, and stored, everywhere but in the trust review. */
export const shownCommand = memoize((hook: Pick<Behaviour, 'command' | 'args'>): string =>
  // Cutting after redacting keeps half a secret from showing; the first cut bounds the work.
  cut(visibleLine(redactCommand(commandLine(hook).slice(0, MAX_SHOWN_CHARS * 25))), MAX_SHOWN_CHARS),
);
