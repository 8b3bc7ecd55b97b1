// What git's files say, without starting git: a repository's own settings could make that run anything.
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import ignore from 'ignore';
import { readContent } from './fileCache';
import { decodeText } from './files';
import { isInside, realPath, toPosix, upFrom } from './paths';

const MAX_LIST_BYTES = 1024 * 1024;
const MAX_INDEX_BYTES = 16 * 1024 * 1024;

/** The nearest folder, at or above this one, that holds a `.git`. */
export function gitRootOf(folder: string): string | undefined {
  return upFrom(folder).find((above) => existsSync(path.join(above, '.git')));
}

/** The main checkout of the repository that `root` is a linked worktree of, if it is one. */
export function mainCheckoutOf(root: string): string | undefined {
  try {
    const marker = path.join(root, '.git');
    if (!statSync(marker, { throwIfNoEntry: false })?.isFile()) return undefined;
    const record = recordNamedBy(root, readFileSync(marker, 'utf8'));
    // Any folder can claim a repository, so the repository has to name the folder too.
    const claimed = path.resolve(record, readFileSync(path.join(record, 'gitdir'), 'utf8').trim());
    if (realPath(claimed) !== marker || path.basename(path.dirname(record)) !== 'worktrees') return undefined;
    const repository = realPath(path.join(record, '../..'));
    return path.basename(repository) === '.git' ? path.dirname(repository) : repository;
  } catch {
    return undefined;
  }
}

/** Whether git's index plainly has the file. It may miss one in an index that is split, compressed or huge. */
export function isTrackedByGit(file: string): boolean {
  const root = gitRootOf(path.dirname(file));
  if (!root) return false;
  const marker = path.join(root, '.git');
  const link = readContent(marker, MAX_LIST_BYTES);
  const record = link?.kind === 'read' ? recordNamedBy(root, link.bytes.toString()) : marker;
  const index = readContent(path.join(record, 'index'), MAX_INDEX_BYTES);
  if (index?.kind !== 'read') return false;
  const name = Buffer.from(toPosix(path.relative(root, file)));
  // A whole name follows its length, or the empty end of its extended flags.
  return [name.length % 256, 0].some((before) => index.bytes.includes(Buffer.from([before, ...name, 0])));
}

/** Where the `.git` file of a worktree or a submodule points. */
function recordNamedBy(root: string, marker: string): string {
  return path.resolve(root, marker.replace('gitdir:', '').trim());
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
