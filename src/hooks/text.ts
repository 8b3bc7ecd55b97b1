/** `3 hooks`, `1 hook`. */
export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function cut(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

// Controls, format characters, fillers and every space but the plain one. U+FE0F after an emoji hides nothing.
// A function, since making the pattern costs the relay's start half a millisecond.
const unseen = (): RegExp =>
  /(?![ \n])(?!(?<=\p{Extended_Pictographic})\ufe0f)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** Spells out characters that cannot be seen or that reorder text. Keeps layout: for output and scripts. */
export function visibleText(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(unseen(), (char) => (char === '\t' ? char : spellOut(char)));
}

/** One line in which nothing hides: line breaks and long padding are spelt out too. For commands and paths. */
export function visibleLine(text: string): string {
  return text
    .replace(unseen(), spellOut)
    .replace(/\n{3,}/g, (breaks) => `⟨${breaks.length} line breaks⟩`)
    .replace(/\n/g, '↵')
    .replace(/ {9,}/g, (spaces) => ` ⟨${spaces.length} spaces⟩ `);
}

function spellOut(char: string): string {
  if (char === '\t') return '⇥';
  return `⟨U+${(char.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}⟩`;
}
