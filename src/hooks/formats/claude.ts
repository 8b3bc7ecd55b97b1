import path from 'node:path';
import type { Node } from 'jsonc-parser';
import { mapped, type Work } from '../../base/slices';
import { nearest } from '../../base/spelling';
import { cut } from '../../base/text';
import { addIfNew } from '../../base/values';
import { canonicalEvent } from '../events';
import type { Hook } from '../hook';
import {
  booleanOf,
  type Document,
  field,
  itemsOf,
  propertiesOf,
  type Property,
  stringOf,
  Unreadable,
} from './document';
import { type Declared, type Dialect, mustRun, readEventName, readHandler } from './handler';
import { textsIn } from './settings';

/** Reads `{"hooks": {"<Event>": [{"matcher", "hooks": [...]}]}}`, and the ways people shorten it. */
export function* readClaudeShape(document: Document, root: Node, dialect: Dialect): Work<Declared> {
  if (root.type !== 'object') throw new Unreadable('The file must hold an object: {"hooks": {...}}.', root);
  return { hooks: yield* readEvents(document, eventProperties(document, root), dialect) };
}

function* readEvents(document: Document, events: Property[], dialect: Dialect): Work<Hook[]> {
  const seen = new Set<string>();
  const hooks: Hook[][][] = [];
  for (const { key, value } of events) {
    const event = readEventName(document, key, value);
    if (event === undefined) continue;
    if (!addIfNew(seen, event))
      document.tolerate(key, `"${event}" is listed twice, and only one list counts in plain JSON.`);
    if (value.type === 'object') document.tolerate(value, `"${event}" takes a list.`);
    hooks.push(yield* mapped(itemsOf(value), (entry) => readEntry(document, event, key, entry, dialect)));
  }
  return hooks.flat(2);
}

function eventProperties(document: Document, root: Node): Property[] {
  return propertiesOf(root).flatMap((property) => {
    const { name, key, value } = property;
    if (canonicalEvent(name) && holdsEntries(value)) {
      document.tolerate(key, `"${name}" belongs inside "hooks".`);
      return [property];
    }
    if (name.toLowerCase() !== 'hooks') {
      const holdsEvents =
        nearest(name, ['hooks']) && propertiesOf(value).some((inner) => canonicalEvent(inner.name));
      if (holdsEvents)
        document.drop(
          key,
          `Nothing reads "${cut(name, 60)}", so its hooks never run. Did you mean "hooks"?`,
          { mustRun: mustRun(document, value) },
        );
      return [];
    }
    if (name !== 'hooks') document.tolerate(key, 'The key is spelt "hooks".');
    if (value.type !== 'object' && itemsOf(value).length > 0) {
      const found = value.type === 'array' ? 'a list' : `a ${value.type}`;
      throw new Unreadable(
        `"hooks" is ${found}. It must be an object with a list for each event, such as {"PreToolUse": [...]}.`,
        key,
      );
    }
    return eventsIn(value);
  });
}

/** Text under a key that is no event is a note, such as "description". */
function eventsIn(map: Node): Property[] {
  return propertiesOf(map).filter(({ name, value }) => holdsEntries(value) || canonicalEvent(name));
}

function holdsEntries(node: Node): boolean {
  return (node.type === 'array' || node.type === 'object') && Boolean(node.children?.length);
}

function readEntry(
  document: Document,
  event: string,
  eventNode: Node,
  entry: Node,
  dialect: Dialect,
): Hook[] {
  const list = field(entry, 'hooks');
  const standsAlone = !list || field(entry, 'command') !== undefined;
  const misspelt = list ? undefined : propertiesOf(entry).find(({ name }) => nearest(name, ['hooks']));
  if (misspelt && !field(entry, 'command')) {
    const lost = { event, matcher: stringOf(field(entry, 'matcher')), mustRun: mustRun(document, entry) };
    document.drop(
      misspelt.key,
      `Nothing reads "${misspelt.name}", so its hooks never run. Did you mean "hooks"?`,
      lost,
    );
    return [];
  }
  if (list?.type === 'object') document.tolerate(list, 'A group\'s "hooks" takes a list.');

  const lists = propertiesOf(entry).filter(({ name }) => name === 'hooks');
  for (const { key } of lists.slice(0, -1))
    document.tolerate(key, '"hooks" is listed twice, and only one list counts in plain JSON.');

  return [...(standsAlone ? [entry] : []), ...lists.flatMap(({ value }) => itemsOf(value))].flatMap(
    (handler) => {
      const nodes = { handler, event: eventNode, matcher: field(entry, 'matcher') };
      const hook = readHandler(document, event, nodes, dialect);
      if (hook && handler === entry) document.tolerate(entry, 'A hook belongs in a group: {"hooks": [...]}.');
      return hook ?? [];
    },
  );
}

/** Reads the `hooks` of a plugin's manifest or marketplace entry: a path, inline hooks, or a list of either. */
export function* readManifest(document: Document, owner: Node, dialect: Dialect): Work<Declared> {
  const items = itemsOf(field(owner, 'hooks'));
  const hooks: Hook[][] = [];
  for (const node of items.filter(({ type }) => type !== 'string')) {
    if (node.type !== 'object')
      document.drop(node, 'A plugin\'s "hooks" takes a path, or an object with a list for each event.');
    const events = field(node, 'hooks') ? eventProperties(document, node) : eventsIn(node);
    hooks.push(yield* readEvents(document, events, dialect));
  }
  const options = propertiesOf(field(owner, 'userConfig'));
  const defaults = options.flatMap(({ name, value }): [string, string][] => {
    const given = textsIn(value).get('default');
    return given === undefined ? [] : [[name, given]];
  });
  return {
    plugin: {
      name: stringOf(field(owner, 'name')),
      startsOff: booleanOf(field(owner, 'defaultEnabled')) === false,
      defaults: options.length > 0 ? new Map(defaults) : undefined,
    },
    hooks: hooks.flat(),
    includes: items.filter(({ type }) => type === 'string').flatMap((node) => readPath(document, node) ?? []),
  };
}

function readPath(document: Document, node: Node): string | undefined {
  const written = String(node.value).replaceAll('\\', '/');
  const name = path.posix.normalize(written.replace(/^\$\{CLAUDE_PLUGIN_ROOT\}\//, ''));
  if (!path.win32.isAbsolute(name) && name.split('/')[0] !== '..') return name;
  return document.drop(node, 'This path leads outside the plugin, so its hooks are not loaded.');
}
