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
