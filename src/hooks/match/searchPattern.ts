// Tries the pattern of another program's search with JavaScript's regular expressions.
import { hasOption } from '../shell/options';
import type { Invocation } from '../shell/steps';

const CLASSES = {
  alnum: 'a-z\\d',
  alpha: 'a-z',
  blank: ' \\t',
  digit: '\\d',
  lower: 'a-z',
  space: '\\s',
  upper: 'a-z',
  xdigit: 'a-f\\d',
};
/** What JavaScript spells in another way. Case is ignored in any event. */
const SPELLINGS = new Map([
  ...Object.entries(CLASSES).map(([name, members]) => [`[:${name}:]`, members] as const),
  ...Object.entries({ '\\<': '(?:\\b|<)', '\\>': '(?:\\b|>)', '\\K': '', '{,': '{0,' }),
]);
/** What would mean something else there, without an error. */
const FOREIGN = /^(\\(?![bBdDsSwWnrt])[a-zA-Z`']|\[.+)$/;

/** The pattern as an extended regular expression. */
export function asRegex(pattern: string, grep: Invocation): string {
  const syntax = hasOption(grep, '-E -P --extended-regexp --perl-regexp') ? undefined : grep.program.syntax;
  if (syntax === 'fixed' || hasOption(grep, '-F -Q --fixed-strings --literal'))
    return pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const flags = hasOption(grep, '-z --null-data --multiline-dotall') ? '(?s)' : '';
  if (syntax !== 'basic') return flags + pattern;
  // There these characters are operators with a backslash, and stand for themselves without one.
  return (
    flags +
    pattern.replace(/\\([(){}+?|])|\\.|([(){}+?|])/g, (whole, operator?: string, plain?: string) =>
      plain ? `\\${plain}` : (operator ?? whole),
    )
  );
}

/** Throws if the pattern cannot be read. */
export function mayFind(pattern: string, text: string): boolean {
  const flags = /^(\(\?[ims]+\))*/.exec(pattern)?.[0] ?? '';
  let isForeign = false;
  const source = pattern.slice(flags.length).replace(/\\.|\[([:=.])\w+\1\]|\[\^?\]|\{,/g, (token) => {
    isForeign ||= !SPELLINGS.has(token) && FOREIGN.test(token);
    return SPELLINGS.get(token) ?? token;
  });
  if (isForeign || text.toLowerCase().includes(pattern.toLowerCase())) return true;
  const regex = new RegExp(source, flags.includes('s') ? 'ims' : 'im');
  // Elsewhere `\w` and the classes take the letters of any language.
  return regex.test(text) || (/\\w|\[:/.test(pattern) && regex.test(text.replace(/(?![a-z])\p{L}/giu, 'a')));
}
