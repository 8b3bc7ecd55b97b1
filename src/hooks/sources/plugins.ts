import path from 'node:path';
import { parseTree } from 'jsonc-parser';
import { FileCache, type FileContent } from '../../base/fileCache';
import { isInside, realPath } from '../../base/paths';
import { atOnce } from '../../base/slices';
import { uniqueBy } from '../../base/values';
import { Document, field, itemsOf, propertiesOf, stringOf, Unreadable } from '../formats/document';
import { type HooksFile, readHooksTree, textOf, unreadableFile } from '../formats/hooksFile';
import { jsonTree } from '../formats/jsonTree';
import { textsIn } from '../formats/settings';
import { MAX_FILE_BYTES } from '../limits';
import type { Places } from '../places';
import { type Group, type GroupFile, WHOLE_GROUP } from './group';
import { isSwitchedOffAt, type Level, levelEnabling, type Levels, unknownSettings } from './levels';
import { type Reader, realPathOfFile } from './reader';

export const PLUGIN_HOOKS_FILE = 'hooks/hooks.json';
export const PLUGIN_MANIFEST = '.claude-plugin/plugin.json';

const SKILLS = '@skills-dir';
/** The plugin among the user's skills through which Claude Code calls Hookline. */
export const RELAY_PLUGIN = 'hookline';

function pluginKey(id: string): string {
  return `plugin:${id}`;
}

/** Stands for a plugin that has gone from a folder, so that its guards are missed. */
export function droppedPlugin(key: string, folder: string): Group {
  return {
    kind: 'plugin',
    key,
    title: key.slice(pluginKey('').length),
    path: folder,
    folder,
    files: [],
    dropped: true,
  };
}

export function installsFile(places: Places): string {
  return path.join(places.claudeHome, 'plugins', 'installed_plugins.json');
}

/** Where a plugin keeps what must outlive an update. The folder is shared with Claude Code. */
export function pluginDataFolder(places: Places, group: Group): string {
  return path.join(places.claudeHome, 'plugins', 'data', group.title.replace(/[^\w-]/g, '-'));
}

interface Plugin {
  group: Group;
  /** The level whose settings enable it. */
  level: Level;
}

/** Finds the enabled Claude Code plugins. */
export class Plugins {
  private readonly cache = new FileCache(MAX_FILE_BYTES, readInstalls);
  private readonly secrets = new FileCache(MAX_FILE_BYTES, readSecrets);
  private readonly file: string;

  constructor(
    private readonly places: Places,
    private readonly reader: Reader,
  ) {
    this.file = installsFile(places);
  }

  /** `main` is the main checkout, if `folder` is a worktree. */
  enabled(levels: Levels, folder: string | undefined, main?: string): Plugin[] {
    const skills = [
      ...this.skillsIn(this.places.claudeHome, 'user', levels),
      ...(folder === undefined ? [] : this.skillsIn(path.join(folder, '.claude'), 'folder', levels, folder)),
    ];
    return [...this.installed(levels, folder, main), ...skills];
  }

  private installed(levels: Levels, folder: string | undefined, main?: string): Plugin[] {
    const named = Object.values(levels)
      .flat()
      .flatMap(({ content }) => [...(content?.settings.enabledPlugins?.keys() ?? [])]);
    const unknown = unknownSettings(levels);
    if (named.length === 0 && !unknown) return [];
    const record = this.cache.get(this.file) ?? { installs: [] };

    const ids = new Set([...named, ...(unknown ? record.installs.map(({ id }) => id) : [])]);
    return [...ids].flatMap((id): Plugin[] => {
      const enabling = levelEnabling(id, levels);
      const level = enabling ?? unknown?.level;
      if (level === undefined || level === 'forbidden' || id.endsWith(SKILLS)) return [];
      const install = installFor(id, level, record, [folder, main]);
      const group = this.groupOf(
        id,
        install,
        levels,
        level === 'folder' || install?.project ? folder : undefined,
      );
      // With a stand-in for its files, the plugin's trusted guards lapse rather than vanish.
      const whole = { name: WHOLE_GROUP, path: this.file, format: 'manifest' } as const;
      if (record.fault) group.files = [{ ...whole, content: record.fault }];
      else if (!enabling && unknown && group.files.length > 0) {
        const message = `The plugin ${id} does not run while this file, which may enable it, cannot be read.`;
        group.files = [this.reader.fault({ ...whole, path: unknown.file.path }, message)];
      }
      return [{ group, level }];
    });
  }

  /** Claude Code loads a plugin that lies among the skills without its being installed or enabled. */
  private skillsIn(claudeFolder: string, level: Level, levels: Levels, folder?: string): Plugin[] {
    const skills = path.join(claudeFolder, 'skills');
    if (folder !== undefined && claudeFolder === this.places.claudeHome) return [];
    return this.reader.namesIn(skills).flatMap((name): Plugin[] => {
      if (level === 'user' && name === RELAY_PLUGIN) return [];
      const root = path.join(skills, name);
      const manifest = this.reader.file(root, PLUGIN_MANIFEST, 'manifest').content;
      const id = (manifest?.plugin?.name ?? name) + SKILLS;
      if (!manifest || isSwitchedOffAt(level, id, levels)) return [];
      if (manifest.plugin?.startsOff && levelEnabling(id, levels) === undefined) return [];
      const group = this.groupOf(id, { id, root: realPath(root) }, levels, folder);
      // Any folder can give its plugin any name, so its trust belongs to where it is.
      return [{ group: folder === undefined ? group : { ...group, key: `plugin:${root}` }, level }];
    });
  }

  private groupOf(
    id: string,
    install: Install | undefined,
    levels: Levels,
    folder: string | undefined,
  ): Group {
    const group: Group = {
      kind: 'plugin',
      key: pluginKey(id),
      title: id,
      path: install?.root ?? path.dirname(this.file),
      folder,
      files: [],
    };
    if (!install) return group;
    const defaults = this.reader.file(install.root, PLUGIN_MANIFEST, 'manifest').content?.plugin?.defaults;
    const secrets =
      defaults && this.secrets.get(path.join(this.places.claudeHome, '.credentials.json'))?.get(id);
    // A folder's settings are left out, since a pull could then change what a trusted plugin runs.
    const given = [...levels.user, ...levels.managed].map(({ content }) =>
      content?.settings.pluginOptions?.get(id),
    );
    const options = new Map([defaults, ...given, secrets].flatMap((values) => [...(values ?? [])]));
    return { ...group, files: this.filesOf(install), options };
  }

  forget(): void {
    this.cache.clear();
    this.secrets.clear();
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
  projects: (string | undefined)[],
): Install | undefined {
  const general = installs.find((install) => install.id === id && !install.project);
  const local = installs.find((install) => install.id === id && projects.includes(install.project));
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

interface Installs {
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
          atOnce(readHooksTree(new Document(file, document.text), 'manifest', () => declared));
        return [{ id, root: realPath(root), project: project && realPath(project), entry }];
      }),
    );
    return { installs };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { installs: [], fault: unreadableFile(document, 'manifest', error) };
  }
}

/** The options that plugins mark as sensitive. On macOS they are in the keychain instead, out of reach. */
function readSecrets(content: FileContent): Map<string, Map<string, string>> {
  const root = content.kind === 'read' ? parseTree(content.bytes.toString()) : undefined;
  return new Map(propertiesOf(field(root, 'pluginSecrets')).map(({ name, value }) => [name, textsIn(value)]));
}
