// A large JSON file takes too long to parse in one go, so the editor has its entries parsed one by one beforehand.
import { createScanner, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { quietly } from '../../base/errors';
import type { Work } from '../../base/slices';
import { getOrAdd } from '../../base/values';

export const JSON_OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };
/** In `{"hooks": {"Event": [`. */
const ENTRY_DEPTH = 3;
const LARGE_CHARS = 32 * 1024;

/** The last few trees, by their text. */
const trees = new Map<string, Node>();

export function treeParsedAhead(text: string): Node | undefined {
  return text.length < LARGE_CHARS ? undefined : trees.get(text);
}

/** Leaves a text with any error alone, so that its message comes from a parse of the whole. */
export function* parseAhead(text: string): Work {
  if (text.length < LARGE_CHARS || trees.has(text)) return;
  const errors: ParseError[] = [];
  const parse = (source: string): Node | undefined => quietly(() => parseTree(source, errors, JSON_OPTIONS));
  const entries = new Map<number, Node | undefined>();
  const scanner = createScanner(text, true);
  let [frame, framed, depth, start] = ['', 0, 0, 0];

  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const at = scanner.getTokenOffset();
    if ('{['.includes(text.charAt(at)) && depth++ === ENTRY_DEPTH) start = at;
    if (!'}]'.includes(text.charAt(at)) || --depth !== ENTRY_DEPTH) continue;
    entries.set(start, parse(text.slice(start, at + 1)));
    // A comment of the same length keeps every other offset as it is, and is quick to pass over.
    frame += `${text.slice(framed, start)}${at - start < 5 ? '{}'.padEnd(at + 1 - start) : `{${'/*'.padEnd(at - start - 3)}*/}`}`;
    framed = at + 1;
    yield;
  }
  const root = parse(frame + text.slice(framed));
  if (!root || errors.length > 0 || depth !== 0 || [...entries.values()].includes(undefined)) return;
  yield* graft(root, entries);
  getOrAdd(trees, text, () => root, 4);
}

function* graft(parent: Node, entries: Map<number, Node | undefined>): Work {
  for (const [index, child] of (parent.children ?? []).entries()) {
    const entry = child.type === 'object' ? entries.get(child.offset) : undefined;
    if (entry) parent.children?.splice(index, 1, Object.assign(shifted(entry, child.offset), { parent }));
    yield* entry ? [undefined] : graft(child, entries);
  }
}

function shifted(node: Node, by: number): Node {
  Object.assign(
    node,
    { offset: node.offset + by },
    node.colonOffset && { colonOffset: node.colonOffset + by },
  );
  for (const child of node.children ?? []) shifted(child, by);
  return node;
}
