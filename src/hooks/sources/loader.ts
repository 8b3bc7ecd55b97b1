import path from 'node:path';
import { FileCache } from '../fileCache';
import { MAX_FILE_BYTES } from '../limits';
import { readHooksFile, type Format, type HooksFile } from '../parse/hooksFile';
import { realPath } from '../paths';
import type { Places } from '../places';
import { getOrAdd, memoize } from '../values';
import type { Group, GroupFile, Source } from './group';
import { sourcesFor } from './table';

const MAX_GROUPS = 500;

/** Reads the groups from disk. Every call looks at every file, so an edit counts at the very next event. */
export class Loader {
  private readonly caches = new Map<Format, FileCache<HooksFile>>();
  private readonly lastGroups = new Map<string, Group>();
  private readonly realPathOf = memoize((content: HooksFile) => realPath(content.document.file));

  constructor(private readonly places: Places) {}

  groups(folder: string | undefined): Group[] {
    const loaded = new Set<string>();
    const groups = sourcesFor(this.places, folder).map((source) => this.load(source, loaded));
    groups.forEach(applyDisableAllHooks);
    return groups.map((group) => this.reuse(group));
  }

  forget(): void {
    this.caches.clear();
  }

  private load(source: Source, loaded: Set<string>): Group {
    const files = source.files.flatMap(({ name, format }): GroupFile[] => {
      const file = path.join(source.path, name);
      const content = this.read(file, format);
      if (!content && format !== 'hookline') return [];
      // A file that two routes reach belongs to the first.
      const identity = content ? this.realPathOf(content) : file;
      if (loaded.has(identity)) return [];
      loaded.add(identity);
      return [{ name, path: file, format, content }];
    });
    return { ...source, files };
  }

  private read(file: string, format: Format): HooksFile | undefined {
    const make = (): FileCache<HooksFile> =>
      new FileCache(MAX_FILE_BYTES, (content, name) => readHooksFile(name, content, format));
    return getOrAdd(this.caches, format, make).get(file);
  }

  /** Keeps an unchanged group's object, and with it all that has been worked out about it. */
  private reuse(group: Group): Group {
    const last = getOrAdd(this.lastGroups, group.key, () => group, MAX_GROUPS);
    const unchanged =
      last.files.length === group.files.length &&
      last.files.every((before, index) => {
        const now = group.files[index];
        return (
          before.path === now?.path &&
          before.content === now.content &&
          before.disabledBy?.file === now.disabledBy?.file
        );
      });
    if (unchanged) return last;
    this.lastGroups.set(group.key, group);
    return group;
  }
}

function applyDisableAllHooks(group: Group): void {
  const decider = group.files.findLast((file) => file.content?.settings.disableAllHooks !== undefined);
  if (!decider?.content?.settings.disableAllHooks) return;
  for (const file of group.files) {
    if (file.format === 'claude') file.disabledBy = { file: decider.path, setting: 'disableAllHooks' };
  }
}
