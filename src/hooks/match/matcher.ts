import { messageOf } from '../../base/errors';
import { getOrAdd } from '../../base/values';
import { isOutOfTime, withinTimeLimit } from '../../base/timeLimit';

/** The tools of `@hookline`, which Copilot's are translated to as well. */
export const CORE_TOOLS = ['Bash', 'Read', 'Write', 'Edit', 'Glob', 'Grep'];

type Matcher =
  | { kind: 'all' }
  | { kind: 'names'; names: string[] }
  | { kind: 'regex'; patterns: RegExp[]; simple: boolean; results: Map<string, boolean>; slowOn?: string }
  | { kind: 'invalid'; cause: string };

const CACHE_LIMIT = 5000;
const compiled = new Map<string, Matcher>();

export function compileMatcher(text: string): Matcher {
  return getOrAdd(compiled, text, () => compile(text), CACHE_LIMIT);
}

function compile(text: string): Matcher {
  if (text === '' || text === '*') return { kind: 'all' };
  if (/^[\w\s|,-]+$/.test(text)) {
    return {
      kind: 'names',
      names: text
        .split(/[|,]/)
        .map((name) => name.trim())
        .filter(Boolean),
    };
  }
  try {
    const spellings = new Set([text, text.replace(/(?<!\\)\b[a-z]+\b/gi, properToolName)]);
    const patterns = [...spellings].map((source) => new RegExp(source));
    // With so little repetition, and none of it around a group, a match on a short name cannot take long.
    const simple = text.length < 200 && !/\)[*+?{]/.test(text) && (text.match(/[*+?{(]/g) ?? []).length <= 3;
    return { kind: 'regex', patterns, simple, results: new Map() };
  } catch (error) {
    return { kind: 'invalid', cause: messageOf(error).replace(/^.*: /s, '') };
  }
}

export function properToolName(name: string): string {
  return CORE_TOOLS.find((tool) => sameName(tool, name)) ?? name;
}

export function sameName(a: string, b: string): boolean {
  return a.length === b.length && a.toLowerCase() === b.toLowerCase();
}

/** `slow` is a regex that ran out of time. It counts as a match, since the hook may be a guard. */
export function testMatcher(text: string, subject: string): boolean | 'slow' {
  const matcher = compileMatcher(text);
  if (matcher.kind === 'names') return matcher.names.some((name) => sameName(name, subject));
  if (matcher.kind !== 'regex') return matcher.kind === 'all';

  if (matcher.slowOn === subject) return 'slow';
  const test = (): boolean => matcher.patterns.some((pattern) => pattern.test(subject));
  const getsItsTurn = !isOutOfTime();
  const result =
    matcher.results.get(subject) ?? (matcher.simple && subject.length <= 64 ? test() : withinTimeLimit(test));
  if (result !== undefined) return getOrAdd(matcher.results, subject, () => result, 200);
  if (getsItsTurn) matcher.slowOn = subject;
  return 'slow';
}

/** Whether a matcher that fits also does so for a reader that minds letter case. */
export function fitsAsWritten(text: string, subject: string): boolean {
  const matcher = compileMatcher(text);
  if (matcher.kind === 'names') return matcher.names.includes(subject);
  return matcher.kind === 'all' || (matcher.kind === 'regex' && matcher.patterns.length === 1);
}

export function slowMatcherMessage(subject: string): string {
  return `The matcher takes too long on "${subject}", so it counts as matching. Avoid repeating a group that itself repeats.`;
}
