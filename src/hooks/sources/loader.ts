import { isDeepStrictEqual } from 'node:util';
import { mainCheckoutOf } from '../../base/git';
import { realPath } from '../../base/paths';
import type { Work } from '../../base/slices';
import { addIfNew, getOrAdd, uniqueBy } from '../../base/values';
import type { Places } from '../places';
import { type Group, type GroupFile, type Source, standsFor } from './group';
import { applySettings, type Level, type Levels } from './levels';
import { droppedPlugin, Plugins } from './plugins';
import { Reader, realPathOfFile } from './reader';
import { folderSource, projectFolders, sourcesFor } from './table';

const MAX_GROUPS = 500;

/** What the user's decisions say was there before, so that it is missed when it goes. */
interface Memory {
  wasTrusted(groupKey: string): boolean;
  /** The keys of the trusted plugins that a folder has been seen to enable. */
  pluginsOf(folder: string): string[];
}

interface Found {
  group: Group;
  /** The level that brings it, and the settings that reach it. */
  level: Level;
  levels: Levels;
}

/** Reads the groups from disk. Every call looks at every file, so an edit counts at the very next event. */
export class Loader {
  private readonly reader = new Reader();
  private readonly plugins: Plugins;
  private readonly realHome: string;
  private readonly personalSources: Source[];
  private readonly folderSources = new Map<string, Source>();
  private readonly lastGroups = new Map<string, Group>();
  private readonly lastSettings = new Map<string, GroupFile[]>();

  constructor(
    private readonly places: Places,
    private readonly memory: () => Memory,
  ) {
    this.plugins = new Plugins(places, this.reader);
    this.realHome = realPath(places.home);
    this.personalSources = sourcesFor(places, undefined);
  }

  /** The groups of a chat in `folder`. Those of `others` come too, for a call that reaches into them. */
  groups(folder: string | undefined, others: readonly string[] = []): Group[] {
    const memory = this.memory();
    const shared: Levels = { managed: [], user: [], folder: [] };
    const outside = this.personalSources.map((source): Found => {
      const group = this.read(source);
      const level = source.kind === 'managed' ? 'managed' : 'user';
      shared[level].push(...this.settingsFiles(group));
      return { group, level, levels: shared };
    });

    const projects = [folder ?? [], others].flat().flatMap((start) => projectFolders(start, this.realHome));
    const inside = [...new Set(projects.map((project) => project.folder))].map((project): Found => {
      const { worktree } = projects.find((one) => one.folder === project && one.worktree) ?? {};
      const group = { ...this.readFolder(project), worktree };
      return { group, level: 'folder', levels: { ...shared, folder: this.settingsFiles(group) } };
    });

    const plugins = inside.flatMap(({ group, levels }) => this.pluginsOf(group, levels, memory));
    const everywhere = this.plugins.enabled(shared, folder).map((plugin) => ({ ...plugin, levels: shared }));
    const distinct = uniqueBy(
      [
        ...everywhere,
        ...plugins.toSorted((a, b) => Number(a.group.dropped ?? 0) - Number(b.group.dropped ?? 0)),
      ],
      ({ group }) => group.key,
    );
    // A worktree's copy of a plugin comes before its checkout's, and so runs in its place.
    const rank = ({ group }: Found): string => `${Number(group.worktree !== undefined)}${group.key}`;
    const found = [...outside, ...inside, ...distinct.sort((a, b) => (rank(a) < rank(b) ? -1 : 1))];

    dropRepeatedFiles(found.map(({ group }) => group));
    for (const { group, level, levels } of found) applySettings(group, level, levels);
    return found.flatMap(({ group }) => {
      const alwaysListed = group.kind === 'personal' || (group.kind === 'folder' && group.folder === folder);
      return alwaysListed || group.files.some(({ content }) => content) || memory.wasTrusted(group.key)
        ? [this.reuse(group)]
        : [];
    });
  }

  *readAhead(folders: readonly string[]): Work {
    for (const source of [...this.personalSources, ...folders.map(folderSource)])
      yield* this.reader.readAhead(source);
  }

  forget(): void {
    this.reader.forget();
    this.plugins.forget();
  }

  private read(source: Source): Group {
    return { ...source, files: this.reader.filesOf(source) };
  }

  private readFolder(folder: string): Group {
    return this.read(getOrAdd(this.folderSources, folder, () => folderSource(folder), MAX_GROUPS));
  }

  /** The plugins that a folder brings, or has stopped bringing. A worktree has those of its main checkout too. */
  private pluginsOf({ path: folder, worktree }: Group, own: Levels, memory: Memory): Found[] {
    const main = mainCheckoutOf(folder);
    const inherited = main ? this.settingsFiles(this.readFolder(main)) : [];
    const levels = { ...own, folder: [...inherited, ...own.folder] };
    const enabled = this.plugins
      .enabled(levels, folder, main)
      .filter(({ group }) => group.folder !== undefined);
    const dropped = memory
      .pluginsOf(folder)
      .map((key) => ({ group: droppedPlugin(key, folder), level: 'folder' as const }));
    return [...enabled, ...dropped].map(({ group, level }) => ({
      group: { ...group, worktree },
      level,
      levels: own,
    }));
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
    const key = `${group.key}\0${group.folder}\0${group.worktree}`;
    const last = getOrAdd(this.lastGroups, key, () => group, MAX_GROUPS);
    const unchanged =
      last.path === group.path &&
      isDeepStrictEqual(last.options, group.options) &&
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
  for (const group of groups) if (group.kind === 'folder') group.files = group.files.filter(isFirst);
}
