import type { WordPart } from 'unbash';
import { toWord, type Word } from './line';

/** Each variable's possible values, likeliest first. */
export type Variables = Map<string, string[]>;

const MAX_PATH_CHARS = 4096;
const MAX_VALUES = 16;

/** Without repeats, and no more than can be followed. */
export function fewest(values: string[]): string[] {
  return values.length < 2 ? values : [...new Set(values)].slice(0, MAX_VALUES);
}

/** The values that a word may have. None, if it depends on something that is only known when the hook runs. */
export function expand(word: Word | undefined, variables: Variables): string[] {
  if (!word) return [];
  const values = (word.parts ? join(word.parts, variables) : [word.value]).filter(
    (value) => !value.includes('\0'),
  );
  return /^~(\/|$)/.test(word.text)
    ? values.map((value) => `${variables.get('HOME')?.[0]}${value.slice(1)}`)
    : values;
}

function join(parts: readonly WordPart[], variables: Variables): string[] {
  return parts.reduce(
    (starts, part) => {
      const ends = expandPart(part, variables);
      const joined = starts.flatMap((start) => ends.map((end) => start + end));
      return fewest(joined.filter((value) => value.length <= MAX_PATH_CHARS));
    },
    [''],
  );
}

function expandPart(part: WordPart, variables: Variables): string[] {
  const valuesOf = (name: string): string[] => variables.get(name) ?? [];
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [part.value];
    case 'DoubleQuoted':
      return join(part.parts, variables);
    case 'SimpleExpansion':
      return valuesOf(part.text.slice(1));
    case 'ParameterExpansion': {
      const { operation } = part;
      const values = valuesOf(part.parameter);
      if (!operation || (operation.type === 'Remove' && operation.operand.value === '/')) return values;
      if (operation.type !== 'Default' || operation.operator.endsWith('+')) return [];
      return values.length > 0 || operation.operator.endsWith('?')
        ? values
        : expand(toWord(operation.operand), variables);
    }
    case 'CommandExpansion':
      if (/^(\$\(|`)\s*git\b[^;|&]*rev-parse --show-toplevel/.test(part.text))
        return valuesOf('CLAUDE_PROJECT_DIR');
      return /^(\$\(|`)\s*pwd( -[LP])?\s*[)`]$/.test(part.text) ? valuesOf('PWD') : [];
    default:
      return [];
  }
}
