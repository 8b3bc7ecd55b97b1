import { parseWithNested } from './hookLine';
import { programName, type SimpleCommand } from './line';
import { startedBy } from './started';
import { unwrap } from './wrappers';

/** Gives a test of whether a piece of `source`, or the variable that it is assigned to, ends up as code. */
export function executionTest(source: string): (text: string, variable?: string) => boolean {
  const { commands } = parseWithNested(source);
  const code = [...new Set(commands.flatMap(executedWords))];
  const words = new Set(code);
  const tokens = new Set(code.flatMap(tokensOf));
  const variables = new Set(code.flatMap(variablesIn));
  // Backwards, to follow a value through the variables that it is copied to.
  for (const { name, value } of commands.flatMap(({ assignments }) => assignments).reverse()) {
    if (variables.has(name)) for (const variable of variablesIn(value.value)) variables.add(variable);
  }
  return (text, variable = '') =>
    variables.has(variable) ||
    tokensOf(text).every((token) => tokens.has(token)) ||
    text.split(/\s+/).some((piece) => words.has(piece));
}

/** Programs, scripts, inline code outside its strings, and whatever is echoed into an interpreter. */
function executedWords(command: SimpleCommand): string[] {
  const { scripts, inline, readsStdin } = startedBy(command);
  const feeders = readsStdin || inline?.shell ? command.fedBy : [];
  const echoed = feeders.flatMap(({ words }) => (/^(echo|printf)$/.test(programName(words[0])) ? words : []));
  const programs = unwrap(command.words).flatMap((words) => words.slice(0, 1));
  const foreign = inline && !inline.shell ? [withoutInertStrings(inline.code.value)] : [];
  return [...[...programs, ...scripts, ...echoed].map(({ value }) => value), ...foreign];
}

function withoutInertStrings(code: string): string {
  const mayRunStrings = /\b(eval|exec|system|spawn|popen|subprocess|Function)/.test(code);
  return mayRunStrings ? code : code.replace(/'[^']*'|"[^"]*"/g, ' ');
}

function tokensOf(text: string): string[] {
  return text.match(/\w+/g) ?? [];
}

function variablesIn(text: string): string[] {
  return text.match(/(?<=\$\{?)\w+/g) ?? [];
}
