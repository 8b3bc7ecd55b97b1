// jsonc-parser's own `modify` reformats neighbouring lines and drops comments, so edits are spliced by hand.
import { createScanner, type Node } from 'jsonc-parser';

/** Adds a value to the end of a list, or with `key` to an object, in the layout that the file has. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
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
  const siblings = item.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(item) - 1];
  const ownComma = commaAfter(text, item);
  const rest = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1);

  const restOfLine = /^[ \t]*\r?\n/.exec(rest.slice(endOf(item)))?.[0];
  const result =
    restOfLine !== undefined && startsLine(rest, item.offset)
      ? splice(rest, item.offset - indentAt(rest, item.offset).length, endOf(item) + restOfLine.length)
      : splice(rest, item.offset, endOf(item));
  const strandedComma = ownComma === undefined && previous ? commaAfter(result, previous) : undefined;
  return strandedComma === undefined ? result : splice(result, strandedComma, strandedComma + 1);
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
