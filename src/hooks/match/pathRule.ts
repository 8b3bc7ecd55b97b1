// Holds a gitignore-style pattern to a path.
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { isInside, toPosix } from '../../base/paths';
import { withinTimeLimit } from '../../base/timeLimit';
import { getOrAdd } from '../../base/values';
import { WINDOWS } from '../../process/environment';

export interface Bases {
  /** The chat's folder, or the home folder in a chat without one. */
  cwd: string;
  home: string;
  /** The agent's searches leave out the files that a rule names. */
  filtersSearches?: boolean;
}

/** The folders that patterns start from. */
export interface Starts {
  /** For a relative pattern. */
  roots: readonly string[];
  /** For a pattern with one leading `/`. */
  anchors: readonly string[];
  home: string;
}

const DRIVE = /^([a-z]):[/\\]/i;
const MAX_PATTERNS = 5000;
const patterns = new Map<string, PathPattern>();

export function pathPattern(text: string): PathPattern {
  return getOrAdd(patterns, text, () => new PathPattern(text), MAX_PATTERNS);
}

/** `//` starts an absolute path and `~/` a home path. */
export class PathPattern {
  private readonly glob: Glob;
  private readonly basesOf: (file: string, starts: Starts) => readonly string[];

  constructor(text: string) {
    const [glob, basesOf] = anchor(withSlashes(text));
    this.glob = new Glob(glob);
    this.basesOf = basesOf;
  }

  /** `file` is absolute. */
  matches(file: string, starts: Starts): boolean {
    return (
      this.glob.mayBeIn(file) &&
      this.basesOf(file, starts).some(
        (base) => isInside(base, file) && this.glob.matches(toPosix(path.relative(base, file))),
      )
    );
  }

  /** Whether a path below the folder could fit, going by the folders that the pattern starts with. */
  mayBeUnder(folder: string, starts: Starts): boolean {
    return this.basesOf(folder, starts)
      .map((base) => path.join(base, this.glob.firstFolders))
      .some(
        (place) => isInside(foldCase(folder), foldCase(place)) || isInside(foldCase(place), foldCase(folder)),
      );
  }

  /** Whether the text has all that is fixed in the pattern, as every path that fits it does. */
  mayBeIn(text: string): boolean {
    return this.glob.mayBeIn(text);
  }
}

/** `C:\a` as `//C/a`. On Windows any backslash divides a path, unless it escapes a bracket or a space. */
export function withSlashes(pattern: string): string {
  if (!WINDOWS && !DRIVE.test(pattern)) return pattern;
  return pattern.replace(DRIVE, '//$1/').replace(/\\(?![[\]() ])/g, '/');
}

function anchor(pattern: string): [glob: string, bases: PathPattern['basesOf']] {
  const [, drive, rest] = (WINDOWS && /^\/\/([a-z]):?(\/.*)$/i.exec(pattern)) || [];
  if (drive && rest) return [rest, () => [`${drive}:\\`]];
  // Without a drive it holds on every drive.
  if (pattern.startsWith('//')) return [pattern.slice(1), (file) => [path.parse(file).root]];
  if (pattern.startsWith('~/')) return [pattern.slice(1), (_, { home }) => [home]];
  if (pattern.startsWith('/')) return [pattern, (_, { anchors }) => anchors];
  const up = /^(\.\.\/)+/.exec(pattern)?.[0];
  if (up)
    return [pattern.slice(up.length - 1), (_, { roots }) => roots.map((root) => path.resolve(root, up))];
  return [pattern.startsWith('./') ? pattern.slice(1) : pattern, (_, { roots }) => roots];
}

const IGNORE_CASE = process.platform !== 'linux';
/** The library remembers every path that it is asked about, so it is replaced now and then. */
const USES_PER_INSTANCE = 200;

/** One gitignore-style pattern. */
class Glob {
  /** Text that every match contains. Looking for it rules out most paths for far less than a real test. */
  private readonly literals: string[];
  /** The folders that every match starts with, as far as they are spelt out. */
  readonly firstFolders: string;
  private readonly mayBacktrack: boolean;
  private rule?: Ignore;
  private uses = 0;

  constructor(private readonly text: string) {
    // An escape, a character class or a second line can make plain text optional.
    const plain = /[\\[\r\n]/.test(text) ? '' : text;
    this.literals = (plain.match(/[\w.-]+/g) ?? []).map(foldCase);
    this.firstFolders = /^\/[^*?]*\//.exec(plain)?.[0] ?? '';
    this.mayBacktrack = text.split(/\*+/).length > 4;
  }

  mayBeIn(text: string): boolean {
    const folded = foldCase(text);
    return this.literals.every((literal) => folded.includes(literal));
  }

  /** `file` is relative, with forward slashes. A test that runs out of time counts as a match. */
  matches(file: string): boolean {
    if (!ignore.isPathValid(file)) return false;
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
