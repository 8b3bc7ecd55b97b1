import { UNKNOWN } from '../shell/expand';

/** Wildcard matching without backtracking: `pieces` is the pattern split at each `*`. */
export function fits(pieces: string[], text: string): boolean {
  const first = pieces[0] ?? '';
  if (pieces.length < 2) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of pieces.slice(1, -1)) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  const last = pieces.at(-1) ?? '';
  return text.length - last.length >= position && text.endsWith(last);
}

/**
 * Whether the text fits for some value of each `UNKNOWN` in it. A value is taken to stay within its word,
 * except that with `openEnded` the last may be several. It never supplies a `+`, which works like an option.
 */
export function mayFit(pieces: string[], text: string, openEnded: boolean): boolean {
  const pattern = pieces.join('*');
  // Every place in the pattern that the text so far can lead to. A set also visits what is added on the way.
  let places = new Set([0]);
  const passOver = (passes: (char: string) => boolean): void => {
    for (const at of places) if (at < pattern.length && passes(pattern.charAt(at))) places.add(at + 1);
  };
  for (let index = 0; index < text.length && places.size > 0; index++) {
    const char = text.charAt(index);
    const spans = openEnded && index === text.length - 1;
    passOver((next) => next === '*' || (char === UNKNOWN && next !== '+' && (next !== ' ' || spans)));
    if (char === UNKNOWN) continue;
    places = new Set(
      [...places].flatMap((at) => (pattern[at] === '*' ? at : pattern[at] === char ? at + 1 : [])),
    );
  }
  passOver((next) => next === '*');
  return places.has(pattern.length);
}
