import type { SyntaxNode } from 'unbash';
import { memoize } from '../values';
import { programName, type ShellLine, type SimpleCommand } from './line';
import { startedBy } from './started';

/** The variable that a piece of a word expands. */
export function variableOf(node: SyntaxNode): string | undefined {
  if (node.type === 'SimpleExpansion') return node.text.slice(1);
  return node.type === 'ParameterExpansion' ? node.parameter : undefined;
}

/** The variables that a line reads, and neither sets nor gives a default. */
export const neededVariables = memoize(({ nodes, commands }: ShellLine): readonly string[] => {
  const provided = new Set([...nodes.map(providedBy), ...commands.flatMap(setByArguments)]);
  const read = new Set([
    ...nodes.flatMap((node) => variableOf(node) ?? []),
    ...commands.flatMap(readWithoutShell),
  ]);
  return [...read].filter((name) => !provided.has(name));
});

function providedBy(node: SyntaxNode): string | undefined {
  if (node.type === 'Assignment') return node.name;
  if (node.type === 'For') return node.name.value;
  const hasDefault =
    node.type === 'ParameterExpansion' &&
    node.operation?.type === 'Default' &&
    !node.operation.operator.endsWith('?');
  return hasDefault ? node.parameter : undefined;
}

function setByArguments({ words }: SimpleCommand): string[] {
  const setter = /^(read|mapfile|readarray|printf|env|export|sudo)$/.test(programName(words[0]));
  return setter ? words.flatMap(({ value }) => /^\w+(?==|$)/.exec(value) ?? []) : [];
}

/** Reads in inline Node or Python, and `'$NAME'` written in the hope that something fills it in. */
function readWithoutShell(command: SimpleCommand): string[] {
  const code = startedBy(command).inline?.code.value ?? '';
  const reads = code.matchAll(
    /(?:process\.env\.|(?:environ\[|environ\.get\(|getenv\()['"])(\w+)\b(?!['"]?,| ?(?:\|\||\?\?))/g,
  );
  const echoed = programName(command.words[0]) === 'echo' ? command.words : [];
  return [...reads, ...echoed.map(({ text }) => /^'\$(\w+)'$/.exec(text))].flatMap(
    (match) => match?.[1] ?? [],
  );
}
