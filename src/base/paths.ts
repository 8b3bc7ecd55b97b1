import { existsSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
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

/** The nearest folder, at or above this one, that holds a `.git`. */
export function gitRootOf(folder: string): string | undefined {
  return upFrom(folder).find((above) => existsSync(path.join(above, '.git')));
}

/** The main checkout of the repository that `root` is a linked worktree of, if it is one. */
export function mainCheckoutOf(root: string): string | undefined {
  try {
    const marker = path.join(root, '.git');
    if (!statSync(marker).isFile()) return undefined;
    const record = path.resolve(root, readFileSync(marker, 'utf8').replace('gitdir:', '').trim());
    // Any folder can claim a repository, so the repository has to name the folder too.
    const claimed = path.resolve(record, readFileSync(path.join(record, 'gitdir'), 'utf8').trim());
    if (realPath(claimed) !== marker || path.basename(path.dirname(record)) !== 'worktrees') return undefined;
    const repository = realPath(path.join(record, '../..'));
    return path.basename(repository) === '.git' ? path.dirname(repository) : repository;
  } catch {
    return undefined;
  }
}

/** Absolute and free of `..`, with `~` for the home folder. */
export function absolutePath(file: string, { cwd, home }: { cwd: string; home: string }): string {
  return path.resolve(cwd, /^~([\\/]|$)/.test(file) ? home + file.slice(1) : file);
}

/** The real path of a folder that the user names. Throws a sentence if there is none. */
export function realFolder(given = process.cwd()): string {
  const stats = statSync(given, { throwIfNoEntry: false });
  if (!stats) throw new Error(`The folder "${given}" does not exist.`);
  if (!stats.isDirectory()) throw new Error(`"${given}" is not a folder.`);
  return realPath(given);
}
