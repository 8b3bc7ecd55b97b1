// What to show of a failed run's output. Programs bury the cause under logs, warnings and stack frames.
import { cut, cutMiddle } from '../base/text';
import { redactOutput } from '../hooks/redact';
import type { JobResult } from '../process/runner';

const SEARCHED_CHARS = 8000;
const MAX_CAUSE_CHARS = 300;
const MAX_END_CHARS = 320;

/** Likeliest first. */
const CAUSES = [
  /^\s*(?:Uncaught )?[\w.]*(?:Error|Exception)\b(?: \[\w+\])?(?::|$)|\bpanic(?:ked)?\b/,
  /not found|No such file|Permission denied|bad interpreter|cannot (?:execute|find|open)|can't open|unbound variable/i,
  /\b(?:error|fatal|failed|invalid)\b/i,
];
const NOISE = /^\s+at |^\s*File "|\bwarn(?:ing)?\b|Warning:|^\W*(?:debug|info)\b/i;

/** The end of each stream. With `leads`, the line that names the cause comes first. Secrets are hidden before any cut. */
export function outputOf({ stdout, stderr }: JobResult, leads: boolean): string {
  const streams = [stdout, stderr].map((text) => redactOutput(text.slice(-SEARCHED_CHARS)).trim());
  const lines = streams.flatMap((text) => text.split('\n')).filter((line) => line.trim());
  if (lines.length <= 1) return cutMiddle(lines.join(), MAX_CAUSE_CHARS + 2 * MAX_END_CHARS);

  const telling = lines.filter((line) => !NOISE.test(line));
  const cause =
    CAUSES.map((pattern) => telling.findLast((line) => pattern.test(line))).find(Boolean) ?? telling.at(-1);
  const ends = streams.flatMap((text, index) =>
    text ? `${index === 0 ? 'stdout' : 'stderr'}: ${endOf(text)}` : [],
  );
  return [leads && cause ? cut(cause.trim(), MAX_CAUSE_CHARS) : '', ...ends]
    .join('\n')
    .replace(/^\n/, leads ? '' : '\n');
}

function endOf(text: string): string {
  return text.length <= MAX_END_CHARS
    ? text
    : `…${text.slice(-MAX_END_CHARS).replace(/^[\udc00-\udfff]/, '')}`;
}
