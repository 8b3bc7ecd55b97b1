// Each edit takes the text of a JSON hooks file and gives the new text, with comments and layout kept.
import { findNodeAtOffset, getNodeValue, type Node, parseTree } from 'jsonc-parser';
import {
  append,
  insert,
  move,
  removeAround,
  replace,
  setProperty,
  splitBefore,
  wrapInList,
} from '../base/jsonSplice';
import { canonicalEvent } from './events';
import { propertiesOf } from './formats/document';
import type { Hook } from './hook';

/** A hook as it is written. In a change, a field that is present and undefined is removed. */
export interface HookFields {
  event?: string;
  matcher?: string;
  [handlerField: string]: unknown;
}

export function addHook(text: string, { event = '', matcher, ...handler }: HookFields): string {
  return addEntry(text, event, { matcher: matcher || undefined, hooks: [{ type: 'command', ...handler }] });
}

function addEntry(text: string, event: string, entry: unknown): string {
  const root = treeOf(text);
  if (!root) return addEntry(`${text.trim() ? `${text.trimEnd()}\n` : ''}{}\n`, event, entry);

  const table = propertiesOf(root).findLast(({ name }) => name.toLowerCase() === 'hooks')?.value;
  if (table?.type !== 'object') {
    return table
      ? replace(text, table, { [event]: [entry] })
      : append(text, root, { [event]: [entry] }, 'hooks');
  }
  const list = listOf(table, event);
  if (!list) return append(text, table, [entry], event);
  if (list.type === 'array') return append(text, list, entry);
  // A lone entry, or nothing, stands where the list should be.
  return addEntry(list.children?.length ? wrapInList(text, list) : replace(text, list, []), event, entry);
}

export function removeHook(text: string, hook: Hook): string {
  const entry = entryOf(hook);
  const item = isAlone(hook) ? entry : hook.nodes.handler;
  return removeAround(text, item.parent?.type === 'property' ? item.parent : item, hook.nodes.handler);
}

/** The hook keeps its comments, and its place unless it goes to another event's list. */
export function changeHook(text: string, hook: Hook, changes: HookFields): string {
  const { event = hook.event, matcher = hook.matcher, ...handler } = changes;
  const changed = changeGroup(text, [hook], handler);
  if (event === hook.event && matcher === hook.matcher) return changed;
  if (!isAlone(hook)) return leaveGroup(changed, hook, event, matcher);

  const entry = objectAt(changed, entryOf(hook).offset);
  const matched =
    matcher === hook.matcher ? changed : setProperty(changed, entry, 'matcher', matcher || undefined);
  return event === hook.event ? matched : changeEvent(matched, objectAt(matched, entry.offset), event);
}

/** Matcher and event are the group's, so the hook needs one of its own. The old group keeps its comments. */
function leaveGroup(text: string, hook: Hook, event: string, matcher: string): string {
  const { handler } = hook.nodes;
  const group = entryOf(hook);
  const groupOf = (value: unknown): object => ({
    ...(getNodeValue(group) as object),
    ...(matcher === hook.matcher ? {} : { matcher: matcher || undefined }),
    [String(handler.parent?.parent?.children?.[0]?.value)]: [value],
  });
  if (event !== hook.event)
    return move(text, objectAt(text, handler.offset), (rest, value) => addEntry(rest, event, groupOf(value)));

  const shift = group.parent?.type === 'array' ? 0 : 1;
  const listed = shift ? wrapInList(text, objectAt(text, group.offset)) : text;
  const offset = handler.offset + shift;
  const isFirst = handler.parent?.children?.[0] === handler;
  // The order in which they run stays, so a hook in the middle splits its group.
  const next = objectAt(listed, offset).parent?.children?.find((sibling) => sibling.offset > offset);
  const split = next && !isFirst ? splitBefore(listed, next) : listed;
  return move(split, objectAt(split, offset), (rest, value) =>
    insert(rest, objectAt(rest, group.offset + shift), isFirst ? 'before' : 'after', groupOf(value)),
  );
}

function changeEvent(text: string, entry: Node, event: string): string {
  const list = entry.parent;
  if (list?.type !== 'array') {
    const listed = wrapInList(text, entry);
    return changeEvent(listed, objectAt(listed, entry.offset + 1), event);
  }
  const [key, table] = [list.parent?.children?.[0], list.parent?.parent];
  if (key && table && list.children?.length === 1 && !listOf(table, event)) return replace(text, key, event);
  return move(text, entry, (rest, value) => addEntry(rest, event, value));
}

function listOf(table: Node, event: string): Node | undefined {
  return propertiesOf(table).findLast(({ name }) => canonicalEvent(name) === event)?.value;
}

/** Changes hooks that make up one group, where they stand. */
export function changeGroup(text: string, hooks: Hook[], { matcher, ...handler }: HookFields): string {
  // From the end, so that no edit moves an object that is still to be edited.
  const edits = hooks
    .toReversed()
    .flatMap(({ nodes }) =>
      Object.entries(handler).map(([key, value]): [Node, string, unknown] => [nodes.handler, key, value]),
    );
  const [first] = hooks;
  if (first && matcher !== undefined && matcher !== first.matcher)
    edits.push([entryOf(first), 'matcher', matcher || undefined]);
  return edits.reduce(
    (edited, [object, key, value]) => setProperty(edited, objectAt(edited, object.offset), key, value),
    text,
  );
}

/** The item of the event's list that holds the hook: its group, or the hook itself. */
function entryOf({ nodes: { handler, event } }: Hook): Node {
  const list = event.parent?.children?.[1];
  let node = handler;
  while (node !== list && node.parent && !(node.parent === list && list.type === 'array')) node = node.parent;
  return node;
}

function isAlone(hook: Hook): boolean {
  const { handler } = hook.nodes;
  return (
    entryOf(hook) === handler || handler.parent?.type !== 'array' || handler.parent.children?.length === 1
  );
}

/** An edit moves what follows it, so an object is looked up again by where it starts. */
function objectAt(text: string, offset: number): Node {
  const root = treeOf(text);
  const node = root && findNodeAtOffset(root, offset);
  if (node?.type !== 'object') throw new Error('This hook can only be changed by hand.');
  return node;
}

function treeOf(text: string): Node | undefined {
  return parseTree(text, [], { allowTrailingComma: true });
}
