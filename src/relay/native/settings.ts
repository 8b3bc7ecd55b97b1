import type { Node } from 'jsonc-parser';
import { FileCache } from '../../base/fileCache';
import { memoize } from '../../base/values';
import { type Document, field } from '../../hooks/formats/document';
import { MAX_FILE_BYTES } from '../../hooks/limits';
import { type Takes, treeOf } from './tree';

/** A value in one of an agent's files. */
export interface Setting {
  name: string;
  document: Document;
  node: Node;
  /** It also stops the hooks that the agent runs by itself. */
  stopsAllHooks?: boolean;
}

const treesFor = memoize(
  (takes: Takes) => new FileCache(MAX_FILE_BYTES, (content, file) => treeOf(file, content, takes)),
);

/** The setting in each of these files that has it, and that the agent can read. */
export function settingsIn(files: string[], takes: Takes, ...keys: string[]): Setting[] {
  return files.flatMap((file) => {
    const tree = treesFor(takes).get(file);
    const node = keys.reduce(field, tree?.root);
    return tree && node && !tree.refused ? [{ name: keys.join('.'), document: tree.document, node }] : [];
  });
}

/** The last of these, which overrides the others, if it has this value. */
export function inForce(settings: Setting[], value: boolean): Setting[] {
  return settings.slice(-1).filter(({ node }) => node.value === value);
}

export function stoppingAllHooks(settings: Setting[]): Setting[] {
  return settings.map((setting) => ({ ...setting, stopsAllHooks: true }));
}
