import type { Places } from '../places';
import { addIfNew, getOrAdd } from '../../base/values';
import { standsFor, type Group, type GroupFile, type Source } from './group';
import { applySettings, type Level, type Levels } from './levels';
import { Plugins } from './plugins';
import { Reader, realPathOfFile } from './reader';
import { sourcesFor } from './table';

const MAX_GROUPS = 500;

/** Reads the groups from disk. Every call looks at every file, so an edit counts at the very next event. */
export class Loader {
  private readonly reader = new Reader();
  private readonly plugins: Plugins;
  private readonly sources = new Map<string | undefined, Source[]>();
  private readonly lastGroups = new Map<string, Group>();
  private readonly lastSettings = new Map<string, GroupFile[]>();

  constructor(
    private readonly places: Places,
    /** A group that was trusted stays listed when its files are gone, so that they are missed. */
    private readonly wasTrusted: (groupKey: string) => boolean,
  ) {
    this.plugins = new Plugins(places, this.reader);
  }

  groups(folder: string | undefined): Group[] {
    const levels: Levels = { managed: [], user: [], folder: [] };
    const sources = getOrAdd(this.sources, folder, () => sourcesFor(this.places, folder), MAX_GROUPS);
    const found = sources.map((source): { group: Group; level: Level } => {
      const group = { ...source, files: this.reader.filesOf(source) };
      const level = source.kind === 'managed' || source.kind === 'folder' ? source.kind : 'user';
      levels[level].push(...this.settingsFiles(group));
      return { group, level };
    });
    found.push(...this.plugins.enabled(levels, folder));

    dropRepeatedFiles(found.map(({ group }) => group));
    for (const { group, level } of found) applySettings(group, level, levels);
    return found
      .filter(
        ({ group }) =>
          group.files.length > 0 ||
          group.kind === 'personal' ||
          group.kind === 'folder' ||
          this.wasTrusted(group.key),
      )
      .map(({ group }) => this.reuse(group));
  }

  forget(): void {
    this.reader.forget();
    this.plugins.forget();
  }

  /** The group's Claude Code settings. A file that has turned unreadable counts as it last read. */
  private settingsFiles(group: Group): GroupFile[] {
    const files = group.files.flatMap((file) => {
      if (file.format !== 'claude') return [];
      if (file.content?.readable) return [file];
      const before = this.lastSettings
        .get(group.key)
        ?.filter(({ name, content }) => content?.readable && standsFor(file, name));
      return before?.length ? before : [file];
    });
    this.lastSettings.set(group.key, files);
    return files;
  }

  /** Keeps an unchanged group's object, and with it all that has been worked out about it. */
  private reuse(group: Group): Group {
    const key = group.kind === 'plugin' ? `${group.key}\0${group.folder}` : group.key;
    const last = getOrAdd(this.lastGroups, key, () => group, MAX_GROUPS);
    const unchanged =
      last.path === group.path &&
      last.files.length === group.files.length &&
      last.files.every((before, index) => {
        const now = group.files[index];
        return (
          before.path === now?.path &&
          before.content === now.content &&
          before.disabledBy?.file === now.disabledBy?.file &&
          before.disabledBy?.setting === now.disabledBy?.setting
        );
      });
    if (unchanged) return last;
    this.lastGroups.set(key, group);
    return group;
  }
}

/** A file that two routes reach belongs to the first, but a folder can never take one from a plugin. */
function dropRepeatedFiles(groups: Group[]): void {
  const loaded = new Set<string>();
  const isFirst = (file: GroupFile): boolean => addIfNew(loaded, realPathOfFile(file));
  for (const group of groups) {
    if (group.kind === 'plugin') for (const file of group.files) loaded.add(realPathOfFile(file));
    else if (group.kind !== 'folder') group.files = group.files.filter(isFirst);
  }
  const folder = groups.find(({ kind }) => kind === 'folder');
  if (folder) folder.files = folder.files.filter(isFirst);
}
