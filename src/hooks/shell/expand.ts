import type { WordPart } from 'unbash';
import { toWord, type Word } from './line';

/** Each variable's possible values, likeliest first. */
export type Variables = Map<string, string[]>;

/** In a value, stands for text that is only known when the line runs. */
export const UNKNOWN = '\0';
/** In a value, stands on both sides of a wildcard that the shell will fill in. */
export const WILD = '\x01';

export const MAX_PATH_CHARS = 4096;
const MAX_VALUES = 32;
/** In a word of more parts, only the likeliest value of each is followed. */
const MAX_PARTS = 64;

/** Without repeats, and no more than can be followed. */
export function fewest(values: string[]): string[] {
  return values.length < 2 ? values : [...new Set(values)].slice(0, MAX_VALUES);
}

export function isPlain(value: string): boolean {
  return !value.includes(UNKNOWN) && !value.includes(WILD);
}

export function hasBraces(word: Word): boolean {
  return word.parts?.some(({ type }) => type === 'BraceExpansion') ?? false;
}

/** The values that a word may have, of those that can be known in full. */
export function expand(word: Word | undefined, variables: Variables): string[] {
  return word && !hasBraces(word) ? valuesOf(word, variables).filter(isPlain) : [];
}

/** The values that a word may have, at least one, with `UNKNOWN` and `WILD` in them. */
export function valuesOf(word: Word, variables: Variables): string[] {
  const values = word.literal || !word.parts ? [word.value] : join(word.parts, variables);
  return /^~(\/|$)/.test(word.text)
    ? values.map((value) => `${variables.get('HOME')?.[0]}${value.slice(1)}`)
    : values;
}

/** `a.{b,c}` as `a.b` and `a.c`. */
export function expandBraces(text: string): string[] {
  const done: string[] = [];
  const waiting = [text];
  for (let next = waiting.pop(); next !== undefined && done.length < MAX_VALUES; next = waiting.pop()) {
    const group = next.length > MAX_PATH_CHARS ? null : /\{([^{},]*,[^{}]*)\}/.exec(next);
    if (!group?.[1]) done.push(next);
    else {
      const [before, after] = [next.slice(0, group.index), next.slice(group.index + group[0].length)];
      waiting.push(
        ...group[1]
          .split(',')
          .reverse()
          .map((item) => before + item + after),
      );
    }
  }
  return fewest(done);
}

/** Marks the wildcards of a pattern that did not come from the shell's parser. */
export function asGlob(text: string): string {
  return text.replace(/\*+|\?|\[[^[\]/]+\]/g, `${WILD}$&${WILD}`);
}

/** The other way: a value with `WILD` in it as a pattern for picomatch. `UNKNOWN` and `/` stay as they are. */
export function globOf(value: string): string {
  return value
    .split(WILD)
    .map((piece, index) => (index % 2 ? piece : piece.replace(/[^\w. /\0-]/g, '\\$&')))
    .join('');
}

function join(parts: readonly WordPart[], variables: Variables): string[] {
  const limit = parts.reduce((sum, { text }) => sum + text.length, MAX_PATH_CHARS);
  let values = [''];
  for (const part of parts) {
    const ends = expandPart(part, variables).slice(0, parts.length > MAX_PARTS ? 1 : undefined);
    const joined = values.flatMap((start) => ends.map((end) => start + end));
    // Only the likeliest may be longer than a path: it can be a whole script.
    values = fewest(joined.filter((value, index) => value.length <= (index ? MAX_PATH_CHARS : limit)));
    if (values.length === 0) return [UNKNOWN];
  }
  return values;
}

function expandPart(part: WordPart, variables: Variables): string[] {
  const variable = (name: string): string[] => variables.get(name) ?? [UNKNOWN];
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [part.value];
    case 'DoubleQuoted':
    case 'LocaleString':
      return join(part.parts, variables);
    case 'Glob':
      return [WILD + part.text + WILD];
    case 'BraceExpansion':
      return /[$`]|\.\.[^/]/.test(part.text)
        ? [UNKNOWN]
        : expandBraces(part.text.replace(/["']/g, '')).map(asGlob);
    case 'SimpleExpansion':
      return variable(part.text.slice(1));
    case 'ParameterExpansion': {
      const { operation } = part;
      const values = variable(part.parameter);
      if (!operation || (operation.type === 'Remove' && operation.operand.value === '/')) return values;
      if (operation.type !== 'Default' || operation.operator.endsWith('+')) return [UNKNOWN];
      return values.some(isPlain) || operation.operator.endsWith('?')
        ? values
        : [...valuesOf(toWord(operation.operand), variables), ...values];
    }
    case 'CommandExpansion': {
      const code = part.text
        .replace(/^(\$\(|`)\s*/, '')
        .slice(0, -1)
        .trimEnd();
      if (/^git\b[^;|&]*rev-parse --show-toplevel/.test(code)) return variable('CLAUDE_PROJECT_DIR');
      if (/^pwd( -[LP])?$/.test(code)) return variable('PWD');
      const [, program] = /^(?:which|command -v) ([\w.-]+)$/.exec(code) ?? [];
      return [program ? `${UNKNOWN}/${program}` : UNKNOWN];
    }
    default:
      return [UNKNOWN];
  }
}
