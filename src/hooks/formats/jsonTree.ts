import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { visibleLine } from '../../base/text';
import { MAX_DEPTH } from '../limits';
import { type Document, Unreadable } from './document';
import { JSON_OPTIONS, treeParsedAhead } from './parseAhead';

const CAUSES: Record<string, string> = {
  PropertyNameExpected: 'a name in double quotes is expected',
  ValueExpected: 'a value is expected',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more text after the closing }',
  UnexpectedEndOfComment: 'a comment is not closed',
  UnexpectedEndOfString: 'a string is not closed',
  InvalidEscapeCharacter: 'a backslash in a string must be doubled',
  InvalidUnicode: 'a backslash in a string must be doubled',
  InvalidCharacter: 'a string holds a tab or another control character',
};

export const TOO_DEEP = `The file is nested more than ${MAX_DEPTH} levels deep.`;

/** The file's syntax tree, or undefined for an empty file. */
export function jsonTree(document: Document): Node | undefined {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = treeParsedAhead(document.text) ?? parseTree(document.text, errors, JSON_OPTIONS);
  } catch {
    throw new Unreadable(TOO_DEEP); // The parser recurses, and only a stack overflow makes it throw.
  }
  if (root && isTooDeep(root, 0)) throw new Unreadable(TOO_DEEP);
  const [error] = errors;
  if (error) throw new Unreadable(`The file is not valid JSON: ${explain(error, document)}.`, error);
  return root;
}

/** Where the file first has a comment or a trailing comma. */
export function firstLeniency(document: Document): ParseError | undefined {
  try {
    JSON.parse(document.text);
    return undefined;
  } catch {
    const errors: ParseError[] = [];
    parseTree(document.text, errors, { disallowComments: true });
    return errors[0];
  }
}

function explain({ error, offset, length }: ParseError, document: Document): string {
  const found = document.text.slice(offset, offset + Math.min(length, 20));
  const cause = /^<{7}/.test(found)
    ? 'it holds a merge conflict'
    : (CAUSES[printParseErrorCode(error)] ?? `unexpected ${visibleLine(found)}`);
  return `${cause} on line ${document.lineAt(offset)}`;
}

function isTooDeep({ type, children }: Node, above: number): boolean {
  if (!children) return false;
  const depth = above + (type === 'property' ? 0 : 1);
  return depth > MAX_DEPTH || children.some((child) => isTooDeep(child, depth));
}
