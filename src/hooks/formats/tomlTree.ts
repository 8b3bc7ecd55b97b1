import type { Node } from 'jsonc-parser';
import type * as Toml from 'toml-eslint-parser';
import { cut, visibleLine } from '../../base/text';
import { getOrAdd, memoize } from '../../base/values';
import { MAX_DEPTH } from '../limits';
import { type Document, type Span, Unreadable } from './document';
import { TOO_DEEP } from './jsonTree';

type Step = string | number;
type Branch = Node & { children: Node[] };

const membersOf = memoize<Node, Map<Step, Node>>(() => new Map());

/** The file as the same kind of tree that JSON gives. A table lies where its first header does. */
export function tomlTree(document: Document): Node {
  const root = branch('object', { offset: 0, length: 0 });
  for (const item of parse(document).body[0].body) {
    if (item.type === 'TOMLKeyValue') assign(root, item, 1);
    else {
      const table = reach(root, item.resolvedKey, spanOf(item.key), 1);
      for (const pair of item.body) assign(table, pair, 1 + item.resolvedKey.length);
    }
  }
  return root;
}

function parse(document: Document): Toml.AST.TOMLProgram {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most people have no TOML file to pay for
  const toml = require('toml-eslint-parser') as typeof Toml;
  try {
    return toml.parseTOML(document.text, { tomlVersion: '1.1' });
  } catch (error) {
    // Any other error is a stack overflow.
    if (!(error instanceof toml.ParseError))
      throw new Unreadable('The file has a value that is too long or too deeply nested to read.');
    // The library blames what follows an unfinished line.
    const offset = /^Unspecified|same line/.test(error.message)
      ? Math.max(0, document.text.slice(0, error.index).trimEnd().length - 1)
      : error.index;
    const cause = `${visibleLine(cut(error.message, 200))} on line ${document.lineAt(offset)}`;
    throw new Unreadable(`The file is not valid TOML: ${cause}.`, { offset, length: 1 });
  }
}

/** The table that these steps lead to, made if need be. */
function reach(from: Branch, steps: Step[], at: Span, depth: number): Branch {
  if (depth + steps.length > MAX_DEPTH) throw new Unreadable(TOO_DEEP, at);
  return steps.reduce((parent: Branch, step, index) => {
    const type = typeof steps[index + 1] === 'number' ? 'array' : 'object';
    return getOrAdd(membersOf(parent), step, () => add(parent, step, at, branch(type, at))) as Branch;
  }, from);
}

function assign(table: Branch, { key, value }: Toml.AST.TOMLKeyValue, depth: number): void {
  const steps = key.keys.map((part) => (part.type === 'TOMLBare' ? part.name : part.value));
  const name = steps.pop() ?? '';
  add(reach(table, steps, spanOf(key), depth), name, spanOf(key), convert(value, depth + steps.length + 1));
}

function convert(source: Toml.AST.TOMLContentNode, depth: number): Node {
  const span = spanOf(source);
  if (source.type === 'TOMLValue') {
    const { value } = source;
    return value instanceof Date
      ? { type: 'string', value: value.toJSON(), ...span }
      : { type: typeof value as Node['type'], value, ...span };
  }
  if (depth > MAX_DEPTH) throw new Unreadable(TOO_DEEP, span);
  if (source.type === 'TOMLArray')
    return { type: 'array', ...span, children: source.elements.map((item) => convert(item, depth + 1)) };
  const table = branch('object', span);
  for (const pair of source.body) assign(table, pair, depth);
  return table;
}

function add(parent: Branch, step: Step, at: Span, value: Node): Node {
  const key: Node = { type: 'string', value: step, ...at };
  parent.children.push(
    typeof step === 'number' ? value : { type: 'property', ...at, children: [key, value] },
  );
  return value;
}

function branch(type: Node['type'], at: Span): Branch {
  return { type, ...at, children: [] };
}

function spanOf({ range: [offset, end] }: { range: [number, number] }): Span {
  return { offset, length: end - offset };
}
