// The code that a hook may load, as found at one moment.
import path from 'node:path';
import picomatch from 'picomatch';
import { toPosix } from '../../base/paths';
import { memoize } from '../../base/values';
import { MAX_PATH_CHARS } from '../../hooks/shell/expand';
import type { Fact } from './disk';

/** A folder or plugin whose code needs approval. */
export interface Owner {
  key: string;
  root: string;
  isPlugin?: boolean;
}

/** A piece of code that a hook may load. */
export interface WatchedScript {
  /** The key of the folder or plugin that holds it, and its name from there. */
  owner: string;
  name: string;
  path: string;
  /** Where its links lead. */
  real: string;
  hash: string;
  /** The content of what is only part of a file: `package.json#test`, or a variable such as `env#MODE`. */
  text?: string;
  /** Its content is not to be stored. */
  secret?: boolean;
  /** Set on an entry that stands for more files than can be watched. It can never be approved. */
  fault?: string;
}

/** The files under a folder that fit a glob. */
export interface Pattern {
  folder: string;
  glob: string;
}

export interface Scan {
  owners: Owner[];
  scripts: WatchedScript[];
  /** It holds for as long as these do. */
  facts: Fact[];
  /** The files that were read for what they load. */
  followed: Fact[];
  /** The files that the command itself names. */
  named: string[];
  /** What was taken without knowing its name, and what was tried in vain. */
  patterns: Pattern[];
  absent: string[];
}

export const testOf = memoize(({ folder, glob }: Pattern): ((file: string) => boolean) => {
  const start = path.join(folder, path.sep);
  // What could not be matched in good time is taken for a wider pattern.
  const isWide = glob === '**' || glob.length > MAX_PATH_CHARS;
  const simpler = (part: string): string => (part.split('*').length > 5 && !/[{}]/.test(part) ? '*' : part);
  const fits = isWide ? undefined : picomatch(glob.split('/').map(simpler).join('/'), { dot: true });
  return (file) => file.startsWith(start) && (fits?.(toPosix(file.slice(start.length))) ?? true);
});

export function placeOf(file: string, owners: Owner[]): (Owner & { name: string }) | undefined {
  const owner = owners.find(({ root }) => file.startsWith(root.endsWith(path.sep) ? root : root + path.sep));
  return owner && { ...owner, name: toPosix(file.slice(owner.root.length)).replace(/^\//, '') };
}
