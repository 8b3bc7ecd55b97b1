// Each edit takes the text of a JSON hooks file and gives the new text, with comments and layout kept.
import { findNodeAtOffset, getNodeValue, parseTree, type Node } from 'jsonc-parser';
import { canonicalEvent } from './events';
import type { Hook } from './hook';
import { propertiesOf } from './formats/document';
import { append, remove, replace, setProperty } from '../base/jsonSplice';

/** A hook as it is written. In a change, a field that is present and undefined is removed. */
export interface HookFields {
  event?: string;
  matcher?: string;
  [handlerField: string]: unknown;
}

export function addHook(text: string, fields: HookFields): string {
  const { event = '', matcher, ...handler } = fields;
  const root = treeOf(text);
  if (!root) return addHook(`${text.trim() ? `${text.trimEnd()}\n` : ''}{}\n`, fields);

  const group = { matcher: matcher || undefined, hooks: [{ type: 'command', ...handler }] };
  const table = propertiesOf(root).findLast(({ name }) => name.toLowerCase() === 'hooks')?.value;
  if (table?.type !== 'object') {
    return table
      ? replace(text, table, { [event]: [group] })
      : append(text, root, { [event]: [group] }, 'hooks');
  }
  const list = propertiesOf(table).findLast(({ name }) => canonicalEvent(name) === event)?.value;
  if (!list) return append(text, table, [group], event);
  if (list.type === 'array') return append(text, list, group);
  // A lone entry, or nothing, stands where the list should be.
  const lone = list.children?.length ? text.slice(list.offset, list.offset + list.length) : '';
  return addHook(`${text.slice(0, list.offset)}[${lone}]${text.slice(list.offset + list.length)}`, fields);
}

export function removeHook(text: string, hook: Hook): string {
  const entry = entryOf(hook);
  const item = isAlone(hook) ? entry : hook.nodes.handler;
  return remove(text, item.parent?.type === 'property' ? item.parent : item);
}

export function changeHook(text: string, hook: Hook, { event = hook.event, ...changes }: HookFields): string {
  const { matcher = hook.matcher, ...handler } = changes;
  // The matcher is the group's, so a hook that shares its group has to move out to get its own.
  if (event !== hook.event || (matcher !== hook.matcher && !isAlone(hook))) {
    return addHook(removeHook(text, hook), {
      ...(getNodeValue(hook.nodes.handler) as object),
      ...handler,
      event,
      matcher,
    });
  }

  return changeGroup(text, [hook], { ...handler, matcher });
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
  // Each edit moves what follows it, so the object is looked up again by where it starts, which stays put.
  return edits.reduce((edited, [object, key, value]) => {
    const now = findAgain(edited, object);
    return now ? setProperty(edited, now, key, value) : edited;
  }, text);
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

function findAgain(text: string, object: Node): Node | undefined {
  const root = treeOf(text);
  const node = root && findNodeAtOffset(root, object.offset);
  return node?.type === 'object' ? node : undefined;
}

function treeOf(text: string): Node | undefined {
  return parseTree(text, [], { allowTrailingComma: true });
}
