import path from 'node:path';
import type { Node } from 'jsonc-parser';
import type { Hook } from '../hook';
import { readClaudeShape, readEventMap } from './claudeShape';
import { field, itemsOf, type Document } from './document';
import type { Dialect } from './handler';

export interface Declaration {
  hooks: Hook[];
  /** The further hooks files that it names, from the plugin's root. */
  includes: string[];
}

/** Reads the `hooks` of a plugin's manifest or marketplace entry: a path, inline hooks, or a list of either. */
export function readDeclaration(document: Document, owner: Node, dialect: Dialect): Declaration {
  const items = itemsOf(field(owner, 'hooks'));
  const inline = (node: Node): Hook[] => {
    if (node.type === 'object')
      return (field(node, 'hooks') ? readClaudeShape : readEventMap)(document, node, dialect);
    document.drop(node, 'A plugin\'s "hooks" takes a path, or an object with a list for each event.');
    return [];
  };
  return {
    hooks: items.filter(({ type }) => type !== 'string').flatMap(inline),
    includes: items.filter(({ type }) => type === 'string').flatMap((node) => readPath(document, node) ?? []),
  };
}

function readPath(document: Document, node: Node): string | undefined {
  const written = String(node.value).replaceAll('\\', '/');
  const name = path.posix.normalize(written.replace(/^\$\{CLAUDE_PLUGIN_ROOT\}\//, ''));
  if (!path.win32.isAbsolute(name) && name.split('/')[0] !== '..') return name;
  return document.drop(node, 'This path leads outside the plugin, so its hooks are not loaded.');
}
