import { existsSync } from 'node:fs';
import path from 'node:path';
import { isInside, realPath } from '../../hooks/paths';
import { folderKey } from '../../hooks/sources/group';
import type { Records } from '../../trust/records';

/** The project that Copilot works in: the nearest known folder, else the git root, else `cwd` itself. */
export function projectFolder(cwd: string, home: string, { folders, grants }: Records): string {
  const start = realPath(cwd);
  const candidates = upTo(realPath(home), start);
  return (
    candidates.find((folder) => folder in folders || folderKey(folder) in grants) ??
    candidates.find((folder) => existsSync(path.join(folder, '.git'))) ??
    start
  );
}

/** Stops below the home folder, which would otherwise claim every project once it had been opened. */
function upTo(home: string, folder: string): string[] {
  const parent = path.dirname(folder);
  return isInside(folder, home) || parent === folder ? [] : [folder, ...upTo(home, parent)];
}
