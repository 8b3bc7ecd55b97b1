import { parseRecord } from '../values';

/** Nested deeper than any answer is. Skipping such objects keeps the scan linear. */
const MAX_HEIGHT = 12;

/** The JSON objects that stand on lines of their own among other output, and that `wanted` finds a hint in. */
export function objectsOnOwnLines(output: string, wanted: RegExp): Record<string, unknown>[] {
  if (!wanted.test(output)) return [];
  const candidates: string[] = [];
  const open: { at: number; startsLine: boolean; height: number }[] = [];
  let offset = 0;

  for (const line of output.split('\n')) {
    const [first, last] = [line.length - line.trimStart().length, line.trimEnd().length - 1];
    let inString = false; // A JSON string cannot span lines, so a stray quote confuses only its own.
    for (let index = first; index <= last; index++) {
      const char = line[index];
      if (inString && char === '\\') index++;
      else if (char === '"') inString = !inString;
      else if (!inString && char === '{')
        open.push({ at: offset + index, startsLine: index === first, height: 1 });
      else if (!inString && char === '}') {
        const closed = open.pop();
        const parent = open.at(-1);
        if (closed && parent) parent.height = Math.max(parent.height, closed.height + 1);
        if (closed?.startsLine && index === last && closed.height <= MAX_HEIGHT) {
          const text = output.slice(closed.at, offset + index + 1);
          if (wanted.test(text)) candidates.push(text);
        }
      }
    }
    offset += line.length + 1;
  }
  return candidates.map(parseRecord).filter((json) => json !== undefined);
}
