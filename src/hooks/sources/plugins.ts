import path from 'node:path';
import { FileCache, type FileContent } from '../../base/fileCache';
import { isInside, realPath } from '../../base/paths';
import { uniqueBy } from '../../base/values';
import { Document, field, itemsOf, propertiesOf, stringOf, Unreadable } from '../formats/document';
import { type HooksFile, readHooksTree, textOf, unreadableFile } from '../formats/hooksFile';
import { jsonTree } from '../formats/jsonTree';
import { MAX_FILE_BYTES } from '../limits';
import type { Places } from '../places';
import { type Group, type GroupFile, WHOLE_GROUP } from './group';
import { type Level, levelEnabling, type Levels, unknownSettings } from './levels';
import { type Reader, realPathOfFile } from './reader';

export const PLUGIN_HOOKS_FILE = 'hooks/hooks.json';
export const PLUGIN_MANIFEST = '.claude-plugin/plugin.json';

export function installsFile(places: Places): string {
  return path.join(places.claudeHome, 'plugins', 'installed_plugins.json');
}

/** Where a plugin keeps what must outlive an update. The folder is shared with Claude Code. */
export function pluginDataFolder(places: Places, group: Group): string {
  return path.join(places.claudeHome, 'plugins', 'data', group.title.replace(/[^\w-]/g, '-'));
}

export interface Plugin {
  group: Group;
  /** The level whose settings enable it. */
  level: Level;
}

/** Finds the enabled Claude Code plugins. */
export class Plugins {
  private readonly cache = new FileCache(MAX_FILE_BYTES, readInstalls);
  private readonly file: string;

  constructor(
    places: Places,
    private readonly reader: Reader,
  ) {
    this.file = installsFile(places);
  }

  enabled(levels: Levels, folder: string | undefined): Plugin[] {
    const named = Object.values(levels)
      .flat()
      .flatMap(({ content }) => [...(content?.settings.enabledPlugins?.keys() ?? [])]);
    const unknown = unknownSettings(levels);
    if (named.length === 0 && !unknown) return [];
    const record = this.cache.get(this.file) ?? { installs: [] };

    const ids = new Set([...named, ...(unknown ? record.installs.map(({ id }) => id) : [])]);
    return [...ids].sort().flatMap((id): Plugin[] => {
      const enabling = levelEnabling(id, levels);
      const level = enabling ?? unknown?.level;
      if (level === undefined || level === 'forbidden') return [];
      const install = installFor(id, level, record, folder);
      let files = install ? this.filesOf(install) : [];
      // With a stand-in for its files, the plugin's trusted guards lapse rather than vanish.
      const whole = { name: WHOLE_GROUP, path: this.file, format: 'manifest' } as const;
      if (record.fault) files = [{ ...whole, content: record.fault }];
      else if (!enabling && unknown && files.length > 0) {
        const message = `The plugin ${id} does not run while this file, which may enable it, cannot be read.`;
        files = [this.reader.fault({ ...whole, path: unknown.file.path }, message)];
      }
      const group: Group = {
        kind: 'plugin',
        key: `plugin:${id}`,
        title: id,
        path: install?.root ?? path.dirname(this.file),
        folder: level === 'folder' || install?.project ? folder : undefined,
        files,
      };
      return [{ group, level }];
    });
  }

  forget(): void {
    this.cache.clear();
  }

  private filesOf({ root, entry }: Install): GroupFile[] {
    const declarations = [this.inside(this.reader.file(root, PLUGIN_MANIFEST, 'manifest'), root)];
    if (entry)
      declarations.push({ name: 'marketplace entry', path: this.file, format: 'manifest', content: entry });
    const included = declarations
      .flatMap(({ content }) => content?.includes ?? [])
      .map((name) => this.reader.file(root, name, 'plugin'))
      .map((file) =>
        file.content ? file : this.reader.fault(file, 'The plugin names this file, but it does not exist.'),
      );
    const hooksFiles = [this.reader.file(root, PLUGIN_HOOKS_FILE, 'plugin'), ...included];
    const files = [...hooksFiles.map((file) => this.inside(file, root)), ...declarations];
    return uniqueBy(
      files.filter(({ content }) => content?.hooks.length || content?.problems.length),
      realPathOfFile,
    );
  }

  private inside(file: GroupFile, root: string): GroupFile {
    const real = realPathOfFile(file);
    if (real === file.path || isInside(root, real)) return file;
    return this.reader.fault(file, 'The file leads outside the plugin, so its hooks are not loaded.');
  }
}

/** A project's own install never replaces the one that the user enabled for every folder. */
function installFor(
  id: string,
  level: Level,
  { installs }: Installs,
  folder: string | undefined,
): Install | undefined {
  const general = installs.find((install) => install.id === id && !install.project);
  const local = installs.find((install) => install.id === id && install.project === folder);
  return level === 'folder' ? (local ?? general) : (general ?? local);
}

export interface Install {
  id: string;
  root: string;
  /** The one project that it was installed for, if any. */
  project?: string;
  /** What its marketplace entry declares. */
  entry?: HooksFile;
}

export interface Installs {
  installs: Install[];
  fault?: HooksFile;
}

/** Reads Claude Code's `installed_plugins.json`. */
export function readInstalls(content: FileContent, file: string): Installs {
  let document = new Document(file, '');
  try {
    document = new Document(file, textOf(content));
    const installs = propertiesOf(field(jsonTree(document), 'plugins')).flatMap(({ name: id, value }) =>
      itemsOf(value).flatMap((node): Install[] => {
        const root = stringOf(field(node, 'installPath'));
        if (!root || !path.isAbsolute(root)) return [];
        const project = stringOf(field(node, 'projectPath'));
        const declared = field(node, 'entryDeclarations');
        const entry =
          field(declared, 'hooks') &&
          readHooksTree(new Document(file, document.text), 'manifest', () => declared);
        return [{ id, root: realPath(root), project: project && realPath(project), entry }];
      }),
    );
    return { installs };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { installs: [], fault: unreadableFile(document, 'manifest', error) };
  }
}
