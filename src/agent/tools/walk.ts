import { readdirSync, statSync, type Dirent, type Stats } from 'node:fs';
import path from 'node:path';
import { isInside, realPath } from '../../hooks/paths';
import { inheritedIgnoreFiles, isIgnored, readIgnoreFile, type IgnoreFile } from './gitignore';
import type { WalkedFile } from './searchTypes';

interface WalkOptions {
  root: string;
  cwd: string;
  /** Gets a path relative to the root, with forward slashes. */
  wanted: (relative: string) => boolean;
  maxDepth?: number;
}

/** The regular files under a folder, by name, or the root itself if it is one. Never leaves the tree. */
export function* walk({ root, cwd, wanted, maxDepth = Infinity }: WalkOptions): Generator<WalkedFile> {
  const realRoot = realPath(root);

  function* visit(
    dir: string,
    prefix: string,
    inherited: IgnoreFile[],
    depth: number,
  ): Generator<WalkedFile> {
    const entries = entriesOf(dir);
    const hasRules = entries.some(({ name }) => name === '.gitignore');
    const rules = hasRules ? [...readIgnoreFile(dir), ...inherited] : inherited;
    const parent = path.join(dir, path.sep);
    // No link to a folder is followed, so only an entry that is a link itself has to be resolved.
    const realParent = path.join(realRoot, prefix, path.sep);
    for (const entry of entries) {
      if (entry.name === '.git') continue;
      const file = parent + entry.name;
      if (entry.isDirectory()) {
        if (depth >= maxDepth || isIgnored(rules, file, true)) continue;
        yield* visit(file, `${prefix}${entry.name}/`, rules, depth + 1);
      } else if (wanted(prefix + entry.name) && !isIgnored(rules, file, false)) {
        const real = entry.isFile() ? realParent + entry.name : realPath(file);
        if (entry.isFile() || (isInside(realRoot, real) && statOf(file)?.isFile())) yield { file, real };
      }
    }
  }

  if (statOf(root)?.isFile()) {
    if (wanted(path.basename(root))) yield { file: root, real: realRoot };
  } else {
    yield* visit(root, '', inheritedIgnoreFiles(root, cwd), 1);
  }
}

export function statOf(file: string): Stats | undefined {
  try {
    return statSync(file);
  } catch {
    return undefined;
  }
}

function entriesOf(dir: string): Dirent[] {
  try {
    return readdirSync(dir, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return [];
  }
}
