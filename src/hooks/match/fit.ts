/** Yes, no, or cannot tell, with the reason as the end of a sentence. */
export type Fit = boolean | { doubt: string };

/** Yes if any item fits, else the first doubt, else no. */
export function anyFit<T>(items: Iterable<T>, test: (item: T) => Fit): Fit {
  let best: Fit = false;
  for (const item of items) {
    const fit = test(item);
    if (fit === true) return true;
    best ||= fit;
  }
  return best;
}
