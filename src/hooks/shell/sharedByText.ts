/** Gives the same result for the same text, for as long as something else holds on to that result. */
export function sharedByText<V extends object>(compute: (text: string) => V): (text: string) => V {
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
