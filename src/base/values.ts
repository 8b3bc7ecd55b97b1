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
    const known = results.get(key);
    if (known !== undefined) return known;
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

/** A set that may be kept somewhere else. */
export interface Marks<T = string> {
  has(item: T): boolean;
  add(item: T): unknown;
}

/** Adds the item, and says whether the set lacked it. */
export function addIfNew<T>(set: Marks<T>, item: T): boolean {
  if (set.has(item)) return false;
  set.add(item);
  return true;
}

export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const seen = new Set<unknown>();
  return items.filter((item) => addIfNew(seen, keyOf(item)));
}

/** Gives the same result for the same text, for as long as something else holds on to that result. */
export function memoizeText<V extends object>(compute: (text: string) => V): (text: string) => V {
  const results = new Map<string, WeakRef<V>>();
  const collected = new FinalizationRegistry<string>((text) => {
    if (!results.get(text)?.deref()) results.delete(text);
  });
  return (text) => {
    const known = results.get(text)?.deref();
    if (known) return known;
    const result = compute(text);
    results.set(text, new WeakRef(result));
    collected.register(result, text);
    return result;
  };
}

/** One value in VS Code's `globalState` or `workspaceState`. */
export interface Slot {
  get(): unknown;
  set(value: unknown): PromiseLike<void>;
}

/** The objects of a JSONL text. Other lines are passed over. */
export function parseLines(text: string): Record<string, unknown>[] {
  return text
    .split('\n')
    .filter(Boolean)
    .map(parseRecord)
    .filter((record) => record !== undefined);
}
