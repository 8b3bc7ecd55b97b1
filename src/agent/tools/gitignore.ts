import { existsSync, lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { toPosix } from '../../hooks/paths';

/** The rules of one .gitignore file. Lists of them run from the deepest folder up. */
export interface IgnoreFile {
  /** How much to cut from an absolute path to make it relative to the file's folder. */
  prefixLength: number;
  rules: Ignore;
}

export function readIgnoreFile(dir: string): IgnoreFile[] {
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
export function inheritedIgnoreFiles(root: string, cwd: string): IgnoreFile[] {
  const folders = [root];
  for (let dir = root; dir !== path.dirname(dir); dir = path.dirname(dir)) folders.push(path.dirname(dir));
  const repository = folders.findIndex((dir) => existsSync(path.join(dir, '.git')));
  const top = repository >= 0 ? repository : folders.indexOf(cwd);
  return folders
    .slice(1, top + 1)
    .flatMap(readIgnoreFile)
    .filter((file) => !isIgnored([file], root, true));
}

export function isIgnored(files: IgnoreFile[], absolute: string, isDirectory: boolean): boolean {
  for (const { prefixLength, rules } of files) {
    const { ignored, unignored } = rules.test(
      toPosix(absolute.slice(prefixLength)) + (isDirectory ? '/' : ''),
    );
    if (ignored || unignored) return ignored;
  }
  return false;
}
