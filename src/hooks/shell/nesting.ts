const MAX_SUBSTITUTION_DEPTH = 32;

/**
 * The text up to where its substitutions nest too deeply. The parser reads the rest anew at each level,
 * which takes seconds for a few pages. This only counts brackets, and knows nothing of quotes.
 */
export function shallowPart(source: string): string {
  const open: { closer: string; depth: number }[] = [];
  for (const { 0: token, index } of source.matchAll(/[$<>]?\(|\$\{|[)}]/g)) {
    const inner = open.at(-1);
    if (token === inner?.closer) open.pop();
    if (token === ')' || token === '}') continue;
    const depth = (inner?.depth ?? 0) + (token === '(' ? 0 : 1);
    if (depth > MAX_SUBSTITUTION_DEPTH) return source.slice(0, index);
    open.push({ closer: token === '${' ? '}' : ')', depth });
  }
  return source;
}
