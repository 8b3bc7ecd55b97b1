export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The object that `text` spells, or undefined if it is anything else. */
export function parseRecord(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Remembers the result for each object for as long as that object lives. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as V;
  };
}

/** Gets a map's value, making it first if need be. A map that reaches `limit` starts afresh. */
export function getOrAdd<K, V>(map: Map<K, V>, key: K, make: () => V, limit = Infinity): V {
  if (!map.has(key)) {
    if (map.size >= limit) map.clear();
    map.set(key, make());
  }
  return map.get(key) as V;
}

/** Adds the item, and says whether the set lacked it. */
export function addIfNew<T>(set: Set<T>, item: T): boolean {
  if (set.has(item)) return false;
  set.add(item);
  return true;
}

export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const seen = new Set<unknown>();
  return items.filter((item) => addIfNew(seen, keyOf(item)));
}
