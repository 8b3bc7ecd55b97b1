import { closest, distance } from 'fastest-levenshtein';

/** The one of `names` that `name` is probably a typo of. */
export function nearest(name: string, names: readonly string[]): string | undefined {
  const lowered = names.map((known) => known.toLowerCase());
  const best = closest(name.toLowerCase(), lowered);
  return distance(name.toLowerCase(), best) <= best.length / 3 ? names[lowered.indexOf(best)] : undefined;
}
