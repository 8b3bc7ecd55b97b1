// Turns the names in a call into paths, by looking at the disk.
import { lstatSync, readdirSync, type Stats } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { plainName, realPath } from '../../base/paths';
import { withinTimeLimit } from '../../base/timeLimit';
import { getOrAdd } from '../../base/values';
import { globOf, MAX_PATH_CHARS, UNKNOWN, WILD } from '../shell/expand';
import type { NamedFile } from '../shell/files';

/** A path that a call touches, or may. */
export interface Target {
  path: string;
  writes: boolean;
  /** A folder that is taken with all that is in it. */
  whole: boolean;
  /** Why the call may not touch it after all, as the end of a sentence. */
  doubt?: string;
}

/** The work that one call may cause, in characters of the paths that are made or looked up. */
const MAX_WORK = 2_000_000;
/** Takes the place of what is unknown in a path. No rule is likely to name it. */
const SOME_NAME = '\u2026';

/** One call's view of the disk. */
export class Disk {
  private readonly reals = new Map<string, string>();
  private readonly globs = new Map<string, string[]>();
  private readonly stats = new Map<string, Stats | undefined>();
  private work = 0;

  /** Whether files have gone unseen because there were too many. */
  get isExhausted(): boolean {
    return this.work > MAX_WORK;
  }

  /** The ways to name an absolute path: as given, as usually spelt, and where its links lead. */
  routesTo(file: string): string[] {
    if (file.length > MAX_PATH_CHARS) return [file];
    const plain = plainName(file);
    return [...new Set([file, plain, this.realOf(plain)])];
  }

  targetsOf({
    name,
    folders,
    writes,
    receives,
    recursive,
    flat,
    ifExists,
    doubt: given,
  }: NamedFile): Target[] {
    if (name === '' || name.length > MAX_PATH_CHARS) return [];
    return folders.flatMap((folder, index) => {
      if (this.isExhausted) return [];
      const full = path.resolve(folder, plainName(name));
      // Code may expand `~` itself.
      if (ifExists && !name.startsWith('~') && !full.includes(UNKNOWN) && !this.look(full)) return [];
      const found = full.includes(WILD) ? this.expand(full) : [];
      const unsure = index > 0 || full.includes(UNKNOWN) || (full.includes(WILD) && found.length === 0);
      const doubt = given ?? (unsure ? 'the path is only known when the line runs' : undefined);
      return (found.length > 0 ? found : [stemOf(full)]).flatMap((file) => {
        if (this.isExhausted) return [];
        const isFolder =
          name.endsWith('/') || (this.look(this.realOf(file))?.isDirectory() ?? recursive === true);
        const into = isFolder ? receives : undefined;
        const files = into?.map((each) => path.join(file, stemOf(each) || SOME_NAME)) ?? [file];
        const whole = isFolder && !into && !flat;
        return files
          .flatMap((each) => this.routesTo(each))
          .map((route) => ({ path: route, writes, whole, doubt }));
      });
    });
  }

  private look(file: string): Stats | undefined {
    this.work += file.length;
    return getOrAdd(this.stats, file, () => {
      try {
        return lstatSync(file, { throwIfNoEntry: false });
      } catch {
        return undefined;
      }
    });
  }

  /** Resolves only the part that exists, since a failure to is slow. */
  private realOf(file: string): string {
    this.work += file.length;
    return getOrAdd(this.reals, file, () => {
      let base = file;
      while (!this.isExhausted && !this.look(base) && path.dirname(base) !== base) base = path.dirname(base);
      return base === file ? realPath(file) : path.join(this.realOf(base), file.slice(base.length));
    });
  }

  /** What the shell makes of a glob. */
  expand(glob: string): string[] {
    return getOrAdd(this.globs, glob, () => {
      const { root } = path.parse(glob);
      let found = [root];
      for (const segment of glob.slice(root.length).split(path.sep)) {
        found = found.flatMap((folder) =>
          this.namesIn(folder, segment).map((name) => path.join(folder, name)),
        );
      }
      return found.filter((file) => this.look(file));
    });
  }

  private namesIn(folder: string, segment: string): string[] {
    if (!segment.includes(WILD)) return [segment];
    this.work += folder.length;
    if (this.isExhausted) return [];
    let found: string[] = [];
    try {
      const names = readdirSync(folder);
      this.work += names.length * folder.length;
      const matches = picomatch(globOf(segment), { posix: true, windows: false });
      const search = (): boolean => (found = names.filter((name) => matches(name))).length > 0;
      // Many wildcards can backtrack for ever.
      if (segment.split(WILD).length > 7) withinTimeLimit(search);
      else search();
    } catch {
      // To the shell too, a folder that it cannot list is empty.
    }
    return found;
  }
}

/** The plainest path that a name with gaps stands for: `.env` for `.env*`. */
function stemOf(name: string): string {
  const pieces = name.replaceAll(UNKNOWN, SOME_NAME).split(WILD);
  const isAlone = (index: number): boolean =>
    /(^|[/\\])$/.test(pieces[index - 1] ?? '') && /^([/\\]|$)/.test(pieces[index + 1] ?? '');
  return pieces
    .map((piece, index) =>
      index % 2 === 0 ? piece : piece.startsWith('*') && !isAlone(index) ? '' : SOME_NAME,
    )
    .join('');
}

/** The paths to test for a target. A folder stands for what is in it, so `secrets/**` covers `secrets`. */
export function pathsOf(target: Target): string[] {
  return target.whole ? [target.path, path.join(target.path, SOME_NAME)] : [target.path];
}

export function hasKnownName(target: Target): boolean {
  return !target.path.endsWith(SOME_NAME);
}
