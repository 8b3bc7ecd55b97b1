// What git's files say, without starting git: a repository's own settings could make that run anything.
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import ignore from 'ignore';
import { readContent } from './fileCache';
import { decodeText } from './files';
import { isInside, realPath, toPosix, upFrom } from './paths';

const MAX_LIST_BYTES = 1024 * 1024;

/** The nearest folder, at or above this one, that holds a `.git`. */
export function gitRootOf(folder: string): string | undefined {
  return upFrom(folder).find((above) => existsSync(path.join(above, '.git')));
}

/** The main checkout of the repository that `root` is a linked worktree of, if it is one. */
export function mainCheckoutOf(root: string): string | undefined {
  try {
    const marker = path.join(root, '.git');
    if (!statSync(marker, { throwIfNoEntry: false })?.isFile()) return undefined;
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

/** By the repository's own lists. */
export function isIgnoredByGit(file: string): boolean {
  const root = gitRootOf(path.dirname(file));
  if (!root) return false;
  const folders = upFrom(path.dirname(file)).filter((folder) => isInside(root, folder));
  return [
    ...folders.map((folder) => [folder, '.gitignore'] as const),
    [root, '.git/info/exclude'] as const,
  ].some(([folder, name]) => {
    const list = readContent(path.join(folder, name), MAX_LIST_BYTES);
    return (
      list?.kind === 'read' &&
      ignore()
        .add(decodeText(list.bytes))
        .ignores(toPosix(path.relative(folder, file)))
    );
  });
}
