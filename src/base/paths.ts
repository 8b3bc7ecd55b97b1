import { readlinkSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';

const MAX_LINKS = 40;

/** Whether `child` is `parent` or lies under it. Follows no links. */
export function isInside(parent: string, child: string): boolean {
  const relative = path.relative(parent, child);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** Where a write to `file` would land: follows every link, also when the target does not exist yet. */
export function realPath(file: string, linksLeft = MAX_LINKS): string {
  try {
    return realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    if (parent === file || linksLeft === 0) return file;
    const realParent = realPath(parent, linksLeft);
    const here = path.join(realParent, path.basename(file));
    const target = linkTarget(here);
    if (target === undefined) return here;
    // Not path.resolve, which would fold `link/..` before the link is followed.
    return realPath(path.isAbsolute(target) ? target : `${realParent}${path.sep}${target}`, linksLeft - 1);
  }
}

export function linkTarget(file: string): string | undefined {
  try {
    return readlinkSync(file);
  } catch {
    return undefined;
  }
}

export function toPosix(file: string): string {
  return file.split(path.sep).join('/');
}

/** The folder, then each one above it. */
export function upFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...upFrom(parent)];
}

/** Absolute and free of `..`, with `~` for the home folder. */
export function absolutePath(file: string, { cwd, home }: { cwd: string; home: string }): string {
  return path.resolve(cwd, /^~([\\/]|$)/.test(file) ? home + file.slice(1) : file);
}

/**
 * The usual spelling of a name. On Windows, Git Bash writes `C:\` as `/c/`, and the system ignores
 * a leading `\\?\`, the name of a file's own stream, and dots and spaces at the end of a name.
 */
export function plainName(name: string): string {
  if (process.platform !== 'win32') return name;
  return name
    .replace(/^[\\/]{2}[?.][\\/](?=[a-z]:)/i, '')
    .replace(/^\/([a-z])(\/|$)/i, '$1:/')
    .replace(/::\$DATA$/i, '')
    .replace(/(?<=[^\\/. ])[. ]+(?=[\\/]|$)/g, '');
}

/** The real path of a folder that the user names. Throws a sentence if there is none. */
export function realFolder(given = process.cwd()): string {
  const stats = statSync(given, { throwIfNoEntry: false });
  if (!stats) throw new Error(`The folder "${given}" does not exist.`);
  if (!stats.isDirectory()) throw new Error(`"${given}" is not a folder.`);
  return realPath(given);
}
