// jsonc-parser's own `modify` reformats neighbouring lines and drops comments, so edits are spliced by hand.
import { randomUUID } from 'node:crypto';
import { createScanner, getNodeValue, type Node } from 'jsonc-parser';

/** Adds a value to the end of a list, or with `key` to an object, in the layout that the file has. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const eol = eolOf(text);
  const unit = /^[ \t]+(?=["{[])/m.exec(text)?.[0] ?? '  ';
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const closesOnOwnLine = text.slice(at, close).includes('\n');
  const trailingComma = last && commaAfter(text, last) !== undefined ? ',' : '';

  let added = ` ${label}${JSON.stringify(value)}${trailingComma}`;
  if (!last || closesOnOwnLine) {
    const outer = indentAt(text, container.offset);
    const indent = last && startsLine(text, last.offset) ? indentAt(text, last.offset) : outer + unit;
    added =
      eol + indent + label + JSON.stringify(value, null, unit).replaceAll('\n', eol + indent) + trailingComma;
    if (!closesOnOwnLine) added += eol + outer;
  }
  const withValue = splice(text, at, at, added);
  return last && !trailingComma ? splice(withValue, endOf(last), endOf(last), ',') : withValue;
}

/** Removes a list item or a property, with its comma and the line that it leaves empty. */
export function remove(text: string, item: Node): string {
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

/** Removes `outer`, which holds little but `inner`. The comments around `inner` take its place. */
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
  return remove(splice(text, outer.offset, outer.offset, kept), {
    ...outer,
    offset: outer.offset + kept.length,
  });
}

export function replace(text: string, node: Node, value: unknown): string {
  return splice(text, node.offset, endOf(node), JSON.stringify(value));
}

/** Sets an object's property. Undefined removes it. */
export function setProperty(text: string, object: Node, key: string, value: unknown): string {
  const property = object.children?.findLast((child) => child.children?.[0]?.value === key);
  const old = property?.children?.[1];
  if (!property || !old) return value === undefined ? text : append(text, object, value, key);
  return value === undefined ? remove(text, property) : replace(text, old, value);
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

/** Where the comments start that stand before a list item, and are not at the end of an earlier line. */
function startWithComments(text: string, item: Node): number {
  const previous = previousOf(item);
  const opener = previous ? (commaAfter(text, previous) ?? 0) : (item.parent?.offset ?? 0);
  const from = lineEndAfter(text, opener + 1) ?? opener + 1;
  return item.offset - text.slice(from, item.offset).trimStart().length;
}

/** Where a list item's line ends, if only its comma and comments are left on it. */
function endWithComments(text: string, item: Node): number {
  return lineEndAfter(text, endOf(item)) ?? endOf(item);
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
