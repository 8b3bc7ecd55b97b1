import { existsSync } from 'node:fs';
import path from 'node:path';
import { isInside, realPath } from '../../hooks/paths';
import { folderKey } from '../../hooks/sources/group';
import type { Records } from '../../trust/records';

/** The project that Copilot works in: the nearest known folder, else the git root, else `cwd` itself. */
export function projectFolder(cwd: string, home: string, { folders, grants }: Records): string {
  const start = realPath(cwd);
  // The home folder would claim every project, once it had been opened.
  const candidates = upFrom(start).filter((folder) => !isInside(folder, realPath(home)));
  return (
    candidates.find((folder) => folder in folders || folderKey(folder) in grants) ??
    candidates.find(isGitRoot) ??
    start
  );
}

/** The one folder whose settings files Copilot reads. */
export function copilotRoot(cwd: string): string {
  return upFrom(cwd).find(isGitRoot) ?? cwd;
}

function isGitRoot(folder: string): boolean {
  return existsSync(path.join(folder, '.git'));
}

function upFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...upFrom(parent)];
}
