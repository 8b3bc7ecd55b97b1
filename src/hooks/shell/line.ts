import {
  type Command,
  forEachChild,
  parse,
  type Redirection,
  type SyntaxNode,
  type Word as SyntaxWord,
  type WordPart,
} from 'unbash';

export interface Word {
  /** As written. */
  text: string;
  /** Without its quotes. */
  value: string;
  /** Whether the shell leaves the value as it is. */
  literal: boolean;
  parts?: readonly WordPart[];
}

/** A subshell or substitution: a `cd` inside one does not reach its parent. */
export interface Scope {
  parent?: Scope;
}

/** The head of a `for` loop and the redirections of a block are commands without words. */
export interface SimpleCommand {
  words: Word[];
  assignments: { name: string; value: Word }[];
  redirects: { operator: string; target: Word }[];
  /** Its here-document or here-string. */
  input?: Word;
  loop?: { name: string; values: Word[] };
  /** Whether the line can go on without having run it. */
  optional: boolean;
  scope: Scope;
  /** The commands whose output reaches this one, through a pipe or a substitution. */
  fedBy: SimpleCommand[];
}

export interface ShellLine {
  /** Every simple command, at any depth, in running order. */
  commands: SimpleCommand[];
  /** Every syntax node, for rules that look at more than commands. */
  nodes: SyntaxNode[];
  error?: string;
}

/** Keeps a pipeline of thousands of stages from taking quadratic time. */
const MAX_FEEDERS = 32;

/** A limit of the parser, not a fault in the line. */
export const TOO_DEEP = 'it is nested too deeply';

const BRANCHES = new Set(['If', 'Case', 'For', 'While', 'Function']);

/** The one reading of shell text, for rules, `if`, watched scripts, risks and checks. */
export function parseShell(source: string): ShellLine {
  const line: ShellLine = { commands: [], nodes: [] };

  const visit = (node: SyntaxNode, outer: Scope, upstream: SimpleCommand[], optional: boolean): void => {
    line.nodes.push(node);
    if (node.type === 'Script') line.error ??= node.errors?.[0]?.message;
    const scope = node.type === 'Script' || node.type === 'Subshell' ? { parent: outer } : outer;
    const start = line.commands.length;
    const commandsWithin = (): SimpleCommand[] =>
      line.commands.slice(Math.max(start, line.commands.length - MAX_FEEDERS));

    const add = (parts: Partial<SimpleCommand>): void => {
      const fedBy = [...upstream, ...commandsWithin()];
      line.commands.push({ words: [], assignments: [], redirects: [], optional, scope, fedBy, ...parts });
    };

    if (node.type === 'For')
      add({ loop: { name: node.name.value, values: (node.wordlist ?? []).map(toWord) } });
    if (node.type === 'Redirected') add(redirectionsOf(node.redirects));
    forEachChild(node, (child) => {
      const branches = BRANCHES.has(node.type) || (node.type === 'AndOr' && child !== node.commands[0]);
      visit(child, scope, node.type === 'Pipeline' ? commandsWithin() : upstream, optional || branches);
    });
    if (node.type === 'Command') add(simplify(node));
  };

  try {
    const readable = shallowPart(source);
    if (readable !== source) line.error = TOO_DEEP;
    visit(parse(readable), {}, [], false);
  } catch {
    line.error = TOO_DEEP;
  }
  return line;
}

function simplify(command: Command): Partial<SimpleCommand> {
  const args = command.args.map((arg) => (arg.type === 'Word' ? toWord(arg) : literalWord(arg.text)));
  return {
    words: command.name ? [toWord(command.name), ...args] : [],
    assignments: [...command.prefix, ...command.args].flatMap((item) =>
      item.type === 'Assignment' && item.value.type === 'Word'
        ? [{ name: item.name, value: toWord(item.value) }]
        : [],
    ),
    ...redirectionsOf(command.redirects),
  };
}

function redirectionsOf(all: readonly Redirection[]): Pick<SimpleCommand, 'redirects' | 'input'> {
  const here = all.findLast(({ type }) => type !== 'Redirect');
  const input =
    here?.type === 'HereDoc'
      ? { parts: here.body.parts, value: here.body.text, text: here.body.text }
      : here?.target;
  return {
    redirects: all.flatMap((redirect) =>
      redirect.type !== 'HereDoc' && redirect.target
        ? [{ operator: redirect.operator, target: toWord(redirect.target) }]
        : [],
    ),
    input: input && toWord(input),
  };
}

export function toWord({ text, value, parts }: Pick<SyntaxWord, 'text' | 'value' | 'parts'>): Word {
  return { text, value, parts, literal: parts?.every(isLiteral) ?? true };
}

export function literalWord(value: string): Word {
  return { text: value, value, literal: true };
}

function isLiteral(part: WordPart): boolean {
  if (part.type === 'DoubleQuoted') return part.parts.every(isLiteral);
  return part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted';
}

/** A program's name without its folder, `.exe` or `.cmd`. */
export function programName(word: Word | undefined): string {
  const file = word?.value ?? '';
  return file.slice(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1).replace(/\.(exe|cmd)$/i, '');
}

const MAX_SUBSTITUTION_DEPTH = 32;

/**
 * The text up to where its substitutions nest too deeply. The parser reads the rest anew at each level,
 * which takes seconds for a few pages. This only counts brackets, and knows nothing of quotes.
 */
function shallowPart(source: string): string {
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
