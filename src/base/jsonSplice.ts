// jsonc-parser's own `modify` reformats neighbouring lines and drops comments, so edits are spliced by hand.
import { randomUUID } from 'node:crypto';
import { createScanner, getNodeValue, type Node } from 'jsonc-parser';

/** Adds a value to the end of a list, or with `key` to an object, in the layout that the file has. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const eol = eolOf(text);
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const closesOnOwnLine = text.slice(at, close).includes('\n');
  const trailingComma = last && commaAfter(text, last) !== undefined ? ',' : '';

  let added = ` ${label}${JSON.stringify(value)}${trailingComma}`;
  if (!last || closesOnOwnLine) {
    const outer = indentAt(text, container.offset);
    const indent = last && startsLine(text, last.offset) ? indentAt(text, last.offset) : outer + unitOf(text);
    // A comment on a line of its own would seem to be about the new value.
    const tail = text.slice(last ? (commaAfter(text, last) ?? endOf(last)) : container.offset, at);
    added =
      (tail.includes('\n') ? eol : '') + eol + indent + label + layOut(text, value, indent) + trailingComma;
    if (!closesOnOwnLine) added += eol + outer;
  }
  const withValue = splice(text, at, at, added);
  return last && !trailingComma ? splice(withValue, endOf(last), endOf(last), ',') : withValue;
}

/** Adds a value to a list next to `item`, outside the comments of that. */
export function insert(text: string, item: Node, side: 'before' | 'after', value: unknown): string {
  const indent = indentAt(text, item.offset);
  const [start, end] = [startWithComments(text, item), endWithComments(text, item)];
  const hasOwnLine = startsLine(text, start) || end > endOf(item) + 1;
  const gap = hasOwnLine ? eolOf(text) + indent : ' ';
  const written = hasOwnLine ? layOut(text, value, indent) : JSON.stringify(value);
  if (side === 'before') return splice(text, start, start, `${written},${gap}`);
  if ((commaAfter(text, item) ?? end) < end) return splice(text, end, end, `${gap}${written},`);
  return splice(splice(text, end, end, gap + written), endOf(item), endOf(item), ',');
}

/** Removes a list item or a property, with its comma and the line that it leaves empty. */
function remove(text: string, item: Node): string {
  const previous = previousOf(item);
  const ownComma = commaAfter(text, item);
  const rest = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1);

  const restOfLine = /^[ \t]*\r?\n/.exec(rest.slice(endOf(item)))?.[0];
  const isFirstOnLine = startsLine(rest, item.offset);
  // What follows on the line takes the item's indent.
  const gap = isFirstOnLine ? rest.slice(endOf(item)).search(/[^ \t]|$/) : 0;
  const result =
    restOfLine !== undefined && isFirstOnLine
      ? splice(rest, item.offset - indentAt(rest, item.offset).length, endOf(item) + restOfLine.length)
      : splice(rest, item.offset, endOf(item) + gap);
  const strandedComma = ownComma === undefined && previous ? commaAfter(result, previous) : undefined;
  return strandedComma === undefined ? result : splice(result, strandedComma, strandedComma + 1);
}

/**
 * Removes `outer`, which holds little but `inner`. The comments around `inner` take its place, and an empty line
 * keeps them from seeming to be about the next item.
 */
export function removeAround(text: string, outer: Node, inner: Node): string {
  const scanner = createScanner(text);
  let kept = '';
  for (scanner.setPosition(outer.offset); scanner.getPosition() < endOf(outer);) {
    scanner.scan();
    const at = scanner.getTokenOffset();
    if (at === inner.offset) scanner.setPosition(endOf(inner));
    else if (text[at] === '/')
      kept += text.slice(at, scanner.getPosition()).trimEnd() + eolOf(text) + indentAt(text, outer.offset);
  }
  const beside = text.slice(endOf(outer), endWithComments(text, outer));
  const leavesComments = kept !== '' || startWithComments(text, outer) < outer.offset || beside.includes('/');
  const spaced = leavesComments ? withEmptyLineAfter(text, outer) : text;
  return remove(splice(spaced, outer.offset, outer.offset, kept), {
    ...outer,
    offset: outer.offset + kept.length,
  });
}

function withEmptyLineAfter(text: string, item: Node): string {
  const end = lineEndAfter(text, endOf(item));
  const isLast = item.parent?.children?.at(-1) === item;
  if (isLast || end === undefined || /^\r?\n[ \t]*\r?\n/.test(text.slice(end))) return text;
  return splice(text, end, end, eolOf(text));
}

export function replace(text: string, node: Node, value: unknown): string {
  return splice(text, node.offset, endOf(node), JSON.stringify(value));
}

/** Sets an object's property. Undefined removes it. */
export function setProperty(text: string, object: Node, key: string, value: unknown): string {
  const property = object.children?.findLast((child) => child.children?.[0]?.value === key);
  const old = property?.children?.[1];
  if (!property || !old) return value === undefined ? text : append(text, object, value, key);
  return value === undefined ? removeAround(text, property, old) : replace(text, old, value);
}

/** Puts a list around a value. What is inside moves on by one character. */
export function wrapInList(text: string, node: Node): string {
  return splice(text, node.offset, endOf(node), `[${text.slice(node.offset, endOf(node))}]`);
}

/** Takes a list item, as it is written and with its comments, to wherever `add` puts the value that it is given. */
export function move(text: string, item: Node, add: (text: string, value: unknown) => string): string {
  const [start, end] = [startWithComments(text, item), endWithComments(text, item)];
  const comma = commaAfter(text, item);
  const hasComma = comma !== undefined && comma < end;
  const body = text.slice(start, endOf(item));
  const comments = (hasComma ? splice(text, comma, comma + 1) : text)
    .slice(endOf(item), hasComma ? end - 1 : end)
    .trimEnd();

  const bare = splice(text, endOf(item), end, hasComma ? ',' : '');
  const placeholder = randomUUID();
  const added = add(remove(bare, { ...item, offset: start, length: body.length }), placeholder);
  const at = added.indexOf(`"${placeholder}"`);
  const [, newComma = '', rest = ''] = /^(,?)([^]*)/.exec(added.slice(at + placeholder.length + 2)) ?? [];
  const indent = indentAt(added, at);
  // A comment would swallow what follows on its line.
  const lineEnd = comments && !/^\r?\n/.test(rest) ? eolOf(text) + indent : '';
  const indented = body.replaceAll(`\n${indentAt(text, start)}`, `\n${indent}`);
  // At the end of an earlier line, a comment would seem to be about that line.
  const needsOwnLine = start < item.offset && !startsLine(added, at);
  const before = needsOwnLine ? added.slice(0, at).trimEnd() + eolOf(text) + indent : added.slice(0, at);
  return before + indented + newComma + comments + lineEnd + rest;
}

/**
 * Makes two objects of the one whose list holds `item`, with `item` first in the second. Both get its other
 * properties, and the list's items and comments stay as they are written.
 */
export function splitBefore(text: string, item: Node): string {
  const property = item.parent?.parent;
  const object = property?.parent;
  const previous = previousOf(item);
  const comma = previous && commaAfter(text, previous);
  if (!property || !object?.children || !previous || comma === undefined) return text;

  const keyOf = ({ children }: Node): string => JSON.stringify(children?.[0]?.value);
  const copy = (other: Node): string =>
    `${keyOf(other)}: ${JSON.stringify(other.children?.[1] && getNodeValue(other.children[1]))}`;
  // Each new line break follows the one that the object has in the same place.
  const gap = (node: Node): string =>
    startsLine(text, node.offset) ? eolOf(text) + indentAt(text, node.offset) : ' ';
  const gapInside = (node: Node): string => gap({ ...node, offset: endOf(node) - 1 });
  const index = object.children.indexOf(property);
  const closing = [
    `${gapInside(property)}]`,
    ...object.children.slice(index + 1).map((other) => gap(other) + copy(other)),
  ];
  const opening = [
    ...object.children.slice(0, index).map((other) => gap(other) + copy(other)),
    `${gap(property)}${keyOf(property)}: [`,
  ];
  const between = `${closing.join(',')}${gapInside(object)}},${gap(object)}{${opening.join(',')}`;

  const at = Math.max(comma + 1, endWithComments(text, previous));
  const followsComment = text.slice(endOf(previous), at).includes('//') && !/^\r?\n/.test(between);
  const inserted = followsComment
    ? eolOf(text) + indentAt(text, object.offset) + between.trimStart()
    : between;
  return splice(splice(text, at, at, inserted), comma, comma + 1);
}

/** Where the comments start that stand before a list item, back to an empty line or the end of an earlier line. */
function startWithComments(text: string, item: Node): number {
  const previous = previousOf(item);
  const opener = previous ? (commaAfter(text, previous) ?? 0) : (item.parent?.offset ?? 0);
  let from = lineEndAfter(text, opener + 1) ?? opener + 1;
  const scanner = createScanner(text);
  // By tokens, since an empty line inside a comment does not count.
  for (scanner.setPosition(from); scanner.getPosition() < item.offset;) {
    scanner.scan();
    const at = scanner.getTokenOffset();
    if (/[\r\n]/.test(text.charAt(at)) && startsLine(text, at)) from = at;
  }
  return item.offset - text.slice(from, item.offset).trimStart().length;
}

/** Where the comments beside a list item end: with its line, or at its comma or bracket if more follows there. */
function endWithComments(text: string, item: Node): number {
  const isLast = item.parent?.children?.at(-1) === item;
  const next = commaAfter(text, item) ?? (item.parent && isLast ? endOf(item.parent) - 1 : endOf(item));
  return lineEndAfter(text, endOf(item)) ?? endOf(item) + text.slice(endOf(item), next).trimEnd().length;
}

/** The end of the line, if nothing but commas and comments comes before it. */
function lineEndAfter(text: string, offset: number): number | undefined {
  const scanner = createScanner(text);
  for (scanner.setPosition(offset); ;) {
    scanner.scan();
    const first = text[scanner.getTokenOffset()] ?? '';
    if (/[\r\n]/.test(first)) return scanner.getTokenOffset();
    if (!/[\s,/]/.test(first)) return undefined;
  }
}

function previousOf(item: Node): Node | undefined {
  return item.parent?.children?.findLast((sibling) => endOf(sibling) <= item.offset);
}

function layOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, unitOf(text)).replaceAll('\n', eolOf(text) + indent);
}

function unitOf(text: string): string {
  return /^[ \t]+(?=["{[])/m.exec(text)?.[0] ?? '  ';
}

function eolOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function lineBefore(text: string, offset: number): string {
  return text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(lineBefore(text, offset))?.[0] ?? '';
}

function startsLine(text: string, offset: number): boolean {
  return lineBefore(text, offset).trim() === '';
}

function splice(text: string, start: number, end: number, inserted = ''): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
