/** `3 hooks`, `1 hook`. */
export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function cut(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

// Controls, format characters, fillers and every space but the plain one. U+FE0F after an emoji hides nothing.
const UNSEEN =
  /(?![ \n])(?!(?<=\p{Extended_Pictographic})\ufe0f)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** Spells out characters that cannot be seen or that reorder text. Keeps layout: for output and scripts. */
export function visibleText(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(UNSEEN, (char) => (char === '\t' ? char : spellOut(char)));
}

/** One line in which nothing hides: line breaks and long padding are spelt out too. For commands and paths. */
export function visibleLine(text: string): string {
  return text
    .replace(UNSEEN, spellOut)
    .replace(/\n{3,}/g, (breaks) => `⟨${breaks.length} line breaks⟩`)
    .replace(/\n/g, '↵')
    .replace(/ {9,}/g, (spaces) => ` ⟨${spaces.length} spaces⟩ `);
}

function spellOut(char: string): string {
  if (char === '\t') return '⇥';
  return `⟨U+${(char.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}⟩`;
}

const MAX_LINE = 120;

/** Keeps both ends, since that is where commands put what matters. */
export function cutMiddle(text: string, max: number): string {
  if (text.length <= max) return text;
  const half = Math.floor(max / 2);
  const tail = wholeCharacters(text.slice(text.length - half));
  return `${wholeCharacters(text.slice(0, half))}\n[... ${text.length - 2 * half} characters cut ...]\n${tail}`;
}

export function cutEnd(text: string, max: number): string {
  return text.length <= max ? text : `${wholeCharacters(text.slice(0, max))}... [cut]`;
}

export function shortLine(text: string): string {
  return cutEnd(text.trim().replace(/\s+/g, ' '), MAX_LINE);
}

/** Some providers reject a request that holds half of a surrogate pair. */
function wholeCharacters(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '');
}

let formats: Record<'today' | 'earlier', Intl.DateTimeFormat> | undefined;

/** The time alone for today; the date too for any other day. */
export function timeLabel(at: number): string {
  formats ??= {
    today: new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' }),
    earlier: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
  };
  return formats[new Date(at).toDateString() === new Date().toDateString() ? 'today' : 'earlier'].format(at);
}

/** One word for a POSIX shell. */
export function quoteWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function linesOf(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

export function listOf(names: Iterable<string>): string {
  return new Intl.ListFormat('en').format(names);
}
