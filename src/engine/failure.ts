// What to show of a failed run's output. Programs bury the cause under logs, warnings and stack frames.
import { cut, cutMiddle } from '../base/text';
import { redactOutput } from '../hooks/redact';
import type { JobResult } from '../process/runner';

const SEARCHED_CHARS = 8000;
const MAX_CAUSE_CHARS = 300;
const MAX_END_CHARS = 320;

/** What Python and Node say was thrown, whatever its name. */
const THROWN = /^ {2}File ".*\n(?: .*\n)*(\S.*)|^(.+)\n\(Use `node --trace-uncaught/gm;
const NAMED_ERROR = /^\s*(?:Uncaught )?[\w.]*(?:Error|Exception)\b(?: \[\w+\])?(?::|$)/;
/** Likeliest first. */
const CAUSES = [
  NAMED_ERROR,
  /\bpanic(?:ked)?\b/,
  /not found|No such file|Permission denied|bad interpreter|cannot (?:execute|find|open)|can't open|unbound variable/i,
  /\b(?:error|fatal):/i,
  /(?<!\b(?:0|no) )\b(?:error|fatal|failed|invalid)\b/i,
];
const NOISE = /^\s+at |^\s*File "|\bwarn(?:ing)?\b|Warning:|^\W*(?:debug|info)\b|^Node\.js v\d/i;

/** The end of each stream. With `leads`, the line that names the cause comes first. Secrets are hidden before any cut. */
export function outputOf({ stdout, stderr }: JobResult, leads: boolean): string {
  const streams = [stdout, stderr].map((text) => searchedIn(text).map(redactOutput).join('\n').trim());
  // A progress bar ends its lines with a carriage return alone.
  const lines = streams.flatMap((text) => text.split(/[\r\n]/)).filter((line) => line.trim());
  if (lines.length <= 1) return cutMiddle(lines.join(), MAX_CAUSE_CHARS + 2 * MAX_END_CHARS);

  const cause = causeIn(lines);
  const ends = streams.flatMap((text, index) =>
    text ? `${index === 0 ? 'stdout' : 'stderr'}: ${endOf(text)}` : [],
  );
  return [leads && cause ? cut(cause.trim(), MAX_CAUSE_CHARS) : '', ...ends]
    .join('\n')
    .replace(/^\n/, leads ? '' : '\n');
}

/** Both ends of a long text, without the lines that the cuts go through. */
function searchedIn(text: string): string[] {
  if (text.length <= 2 * SEARCHED_CHARS) return [text];
  const start = text.slice(0, text.lastIndexOf('\n', SEARCHED_CHARS) + 1);
  return [start, text.slice(-SEARCHED_CHARS).replace(/^.*\n(?=\s*\S)/, '')];
}

function causeIn(lines: string[]): string | undefined {
  const thrown = [...lines.join('\n').matchAll(THROWN)].at(-1);
  if (thrown) return thrown[1] ?? thrown[2];
  const telling = lines.filter((line) => NAMED_ERROR.test(line) || !NOISE.test(line));
  return (
    CAUSES.map((pattern) => telling.findLast((line) => pattern.test(line))).find(Boolean) ?? telling.at(-1)
  );
}

function endOf(text: string): string {
  return text.length <= MAX_END_CHARS
    ? text
    : `…${text.slice(-MAX_END_CHARS).replace(/^[\udc00-\udfff]/, '')}`;
}
