import ignore, { type Ignore } from 'ignore';
import path from 'node:path';
import { isInside, realPath, toPosix } from '../paths';
import { getOrAdd } from '../values';
import { withinTimeLimit } from './timeLimit';

export interface Bases {
  /** The chat's folder, or the home folder in a chat without one. */
  cwd: string;
  home: string;
}

const compiled = new Map<string, Ignore>();

/** The ways to name a file: as given, and where its links lead. */
export function routesTo(file: string, bases: Bases): string[] {
  const absolute = path.resolve(bases.cwd, file);
  return [...new Set([absolute, realPath(absolute)])];
}

/** Gitignore-style matching from the project folder. `//` starts an absolute path and `~/` a home path. */
export function pathMatches(pattern: string, routes: string[], bases: Bases): boolean {
  const [base, glob] = anchor(pattern, bases);
  const make = (): Ignore =>
    ignore({ ignorecase: process.platform !== 'linux' }).add(glob.replace(/^[#!]/, '\\$&'));
  const test = (): boolean =>
    routes.some((file) => {
      const relative = toPosix(path.relative(base, file));
      return (
        isInside(base, file) &&
        ignore.isPathValid(relative) &&
        getOrAdd(compiled, glob, make, 5000).ignores(relative)
      );
    });
  return glob.split(/\*+/).length <= 4 ? test() : (withinTimeLimit(test) ?? true);
}

function anchor(pattern: string, { cwd, home }: Bases): [base: string, glob: string] {
  if (pattern.startsWith('//')) {
    const [, drive, rest] = (process.platform === 'win32' && /^\/\/([a-z]):?(\/.*)$/i.exec(pattern)) || [];
    return drive && rest ? [`${drive}:\\`, rest] : [path.parse(cwd).root, pattern.slice(1)];
  }
  const up = /^(\.\.\/)+/.exec(pattern)?.[0];
  if (up) return [path.resolve(cwd, up), pattern.slice(up.length - 1)];
  if (pattern.startsWith('~/')) return [home, pattern.slice(1)];
  return [cwd, pattern.startsWith('./') ? pattern.slice(1) : pattern];
}
