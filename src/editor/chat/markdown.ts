import { visibleLine, visibleText } from '../../base/text';

/** Markdown that shows `text` as it is. Every punctuation mark is escaped, which also stops automatic links. */
export function plain(text: string): string {
  return visibleText(text)
    .replace(/[!-/:-@[-`{-~]/g, '\\$&')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join('  \n');
}

/** Inline code, which wraps. A code block would let the end of a long command slide out of sight. */
export function code(text: string): string {
  const line = visibleLine(text);
  const fence = fenceFor(line, 1);
  return `${fence} ${line} ${fence}`;
}

export function codeLines(lines: string[]): string {
  return lines
    .filter((line) => line.trim())
    .map(code)
    .join('  \n');
}

export function codeBlock(text: string, language: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${visibleText(text)}\n${fence}`;
}

export function quote(markdown: string): string {
  return markdown.replace(/^/gm, '> ');
}

function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 0);
  return '`'.repeat(Math.max(shortest, longest + 1));
}
