// Reads `.hookline/tests.json`: events, and the decision that each must get.
import { getNodeValue, type Node } from 'jsonc-parser';
import type { Decision, HookEvent } from '../api';
import { messageOf } from '../base/errors';
import type { FileContent } from '../base/fileCache';
import { append } from '../base/jsonSplice';
import { nearest } from '../base/spelling';
import { parseEvent } from './events';
import { Document, field, itemsOf, propertiesOf, stringOf, Unreadable } from './formats/document';
import { textOf } from './formats/hooksFile';
import { jsonTree } from './formats/jsonTree';

export const CASES_FILE = '.hookline/tests.json';
const FIELDS = ['name', 'event', 'expect', 'reason'];
const DECISIONS: Decision[] = ['proceed', 'allow', 'ask', 'block', 'halt'];

export interface Case {
  name: string;
  /** Counted from 0. */
  lines: [first: number, last: number];
  expect: string;
  /** Text that the reason must hold. */
  reason?: string;
  /** Or why the case cannot be run. */
  event: HookEvent | Error;
}

/** Throws a sentence with the line, if the file as a whole cannot be read. */
export function readCases(file: string, content: FileContent): Case[] {
  let document = new Document(file, '');
  try {
    document = new Document(file, textOf(content));
    const root = jsonTree(document);
    const list = field(root, 'cases');
    if (root && list?.type !== 'array')
      throw new Unreadable('The file must hold {"cases": [...]}.', list ?? root);
    // A merge can leave two lists, of which JSON keeps one.
    const [, second] = (root?.children ?? []).filter(({ children }) => children?.[0]?.value === 'cases');
    if (second) throw new Unreadable('"cases" is there twice. Join the lists.', second);
    return itemsOf(list).map((node, index) => readCase(document, node, index));
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    throw new Error(`${file}:${document.lineAt(error.span.offset)}: ${error.message}`, { cause: error });
  }
}

function readCase(document: Document, node: Node, index: number): Case {
  const text = (name: string): string | undefined => stringOf(field(node, name));
  const [expect = '', event] = [text('expect'), field(node, 'event')];
  const read = (): HookEvent => {
    if (node.type !== 'object') throw new Error('A case must be an object with "event" and "expect".');
    // Each of these would make the case check less than its author thinks.
    for (const { name } of propertiesOf(node)) {
      const meant = /reason|message|contain/i.test(name) ? 'reason' : nearest(name, FIELDS);
      if (meant && meant !== name) throw new Error(`Nothing reads "${name}". Did you mean "${meant}"?`);
    }
    if (field(event, 'reason') && field(event, 'tool_name'))
      throw new Error('"reason" belongs beside "expect", not in the event.');
    if (field(node, 'reason') && text('reason') === undefined) throw new Error('"reason" must be text.');
    if (!DECISIONS.includes(expect as Decision))
      throw new Error(`"expect" must be one of ${DECISIONS.join(', ')}.`);
    if (!event) throw new Error('The case has no "event".');
    return parseEvent(JSON.parse(JSON.stringify(getNodeValue(event))));
  };
  const lines: Case['lines'] = [
    document.lineAt(node.offset) - 1,
    document.lineAt(node.offset + node.length) - 1,
  ];
  const facts = { name: text('name') || `Case ${index + 1}`, lines, expect, reason: text('reason') };
  try {
    return { ...facts, event: read() };
  } catch (error) {
    return { ...facts, event: new Error(messageOf(error)) };
  }
}

/** The file's text with one more case. Throws a sentence if it cannot be read. */
export function withCase(file: string, text: string, added: object): string {
  readCases(file, { kind: 'read', bytes: Buffer.from(text) });
  const list = field(jsonTree(new Document(file, text)), 'cases');
  return list ? append(text, list, added) : `${text}${JSON.stringify({ cases: [added] }, null, 2)}\n`;
}
