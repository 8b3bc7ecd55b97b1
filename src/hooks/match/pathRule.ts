import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { isInside, realPath, toPosix } from '../../base/paths';
import { withinTimeLimit } from '../../base/timeLimit';
import { getOrAdd, memoize } from '../../base/values';

export interface Bases {
  /** The chat's folder, or the home folder in a chat without one. */
  cwd: string;
  home: string;
}

interface PathRule {
  base: string;
  glob: Glob;
}

const MAX_RULES = 5000;
const globs = new Map<string, Glob>();
const rulesIn = memoize<Bases, Map<string, PathRule>>(() => new Map());
/** By base, of which all rules together have only a few. */
const relativesOf = memoize<string[], Map<string, string[]>>(() => new Map());

/** The ways to name a file: as given, and where its links lead. */
export function routesTo(file: string, bases: Bases): string[] {
  const absolute = path.resolve(bases.cwd, file);
  return [...new Set([absolute, realPath(absolute)])];
}

/** Gitignore-style matching from the project folder. `//` starts an absolute path and `~/` a home path. */
export function pathMatches(pattern: string, routes: string[], bases: Bases): boolean {
  const { base, glob } = getOrAdd(rulesIn(bases), pattern, () => compile(pattern, bases), MAX_RULES);
  const files = getOrAdd(relativesOf(routes), base, () => relativeTo(base, routes));
  return files.some((file) => glob.matches(file));
}

function compile(pattern: string, bases: Bases): PathRule {
  const [base, text] = anchor(pattern, bases);
  return { base, glob: getOrAdd(globs, text, () => new Glob(text), MAX_RULES) };
}

function relativeTo(base: string, routes: string[]): string[] {
  return routes.filter((file) => isInside(base, file)).map((file) => toPosix(path.relative(base, file)));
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

const IGNORE_CASE = process.platform !== 'linux';
/** The library remembers every path that it is asked about, so it is replaced now and then. */
const USES_PER_INSTANCE = 200;

/** One gitignore-style pattern. */
class Glob {
  /** Text that every match contains. Looking for it rules out most paths for far less than a real test. */
  private readonly literals: string[];
  private readonly mayBacktrack: boolean;
  private rule?: Ignore;
  private uses = 0;

  constructor(private readonly text: string) {
    // An escape, a character class or a second line can make plain text optional.
    this.literals = /[\\[\r\n]/.test(text) ? [] : (text.match(/[\w.-]+/g) ?? []).map(foldCase);
    this.mayBacktrack = text.split(/\*+/).length > 4;
  }

  /** `file` is relative, with forward slashes. A test that runs out of time counts as a match. */
  matches(file: string): boolean {
    const folded = foldCase(file);
    if (!this.literals.every((literal) => folded.includes(literal)) || !ignore.isPathValid(file))
      return false;
    return this.mayBacktrack ? (withinTimeLimit(() => this.test(file)) ?? true) : this.test(file);
  }

  private test(file: string): boolean {
    if (this.uses++ % USES_PER_INSTANCE === 0) this.rule = undefined;
    this.rule ??= ignore({ ignorecase: IGNORE_CASE }).add(this.text.replace(/^[#!]/, '\\$&'));
    return this.rule.ignores(file);
  }
}

function foldCase(text: string): string {
  return IGNORE_CASE ? text.toLowerCase() : text;
}
