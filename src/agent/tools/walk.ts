import { type Dirent, lstatSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { quietly } from '../../base/errors';
import { gitRootOf } from '../../base/git';
import { isInside, realPath, toPosix, upFrom } from '../../base/paths';

export interface WalkedFile {
  file: string;
  /** Where its links lead. */
  real: string;
}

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
  return quietly(() => statSync(file));
}

function entriesOf(dir: string): Dirent[] {
  try {
    return readdirSync(dir, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return [];
  }
}

/** The rules of one .gitignore file. Lists of them run from the deepest folder up. */
interface IgnoreFile {
  /** How much to cut from an absolute path to make it relative to the file's folder. */
  prefixLength: number;
  rules: Ignore;
}

function readIgnoreFile(dir: string): IgnoreFile[] {
  const file = path.join(dir, '.gitignore');
  try {
    if (!lstatSync(file).isFile()) return [];
    const rules = ignore({ ignorecase: process.platform !== 'linux', allowRelativePaths: true });
    return [{ prefixLength: path.join(dir, path.sep).length, rules: rules.add(readFileSync(file, 'utf8')) }];
  } catch {
    return [];
  }
}

/** The files above `root`, up to its repository or `cwd`. One that ignores `root` is left out: it was asked for by name. */
function inheritedIgnoreFiles(root: string, cwd: string): IgnoreFile[] {
  const folders = upFrom(root);
  const top = folders.indexOf(gitRootOf(root) ?? cwd);
  return folders
    .slice(1, top + 1)
    .flatMap(readIgnoreFile)
    .filter((file) => !isIgnored([file], root, true));
}

function isIgnored(files: IgnoreFile[], absolute: string, isDirectory: boolean): boolean {
  for (const { prefixLength, rules } of files) {
    const { ignored, unignored } = rules.test(
      toPosix(absolute.slice(prefixLength)) + (isDirectory ? '/' : ''),
    );
    if (ignored || unignored) return ignored;
  }
  return false;
}
