import { closeSync, type Dirent, openSync, readdirSync, readSync, type Stats, statSync } from 'node:fs';
import { isFresh, readContent } from '../../base/fileCache';
import { hash } from '../../base/hash';
import { realPath } from '../../base/paths';
import { getOrAdd } from '../../base/values';
import { hasBareName, hasCodeName, holdsNoCode } from '../../hooks/code/kinds';
import { MAX_FILE_BYTES } from '../../hooks/limits';

export const MISSING = 'missing';
export const UNREADABLE = 'unreadable';
export const FOLDER = 'folder';

/** An answer about a path, which one `stat` confirms for as long as the path stays as it is. */
export class Fact {
  readonly answer: string;
  /** The answer has changed, so whatever was worked out from it is void. */
  outdated = false;
  readonly real: string;
  private stats?: Stats;
  /** Another edit could still leave the stats as they are. */
  private unsettled = true;
  private lastLook = 0;

  constructor(
    readonly path: string,
    private readonly ask: (file: string, stats: Stats) => string,
  ) {
    this.answer = this.read(statsOf(path));
    this.real = this.stats ? realPath(path) : path;
  }

  /** Looks at the disk, once for each `look`. */
  holds(look: number): boolean {
    if (this.outdated || this.lastLook === look) return !this.outdated;
    this.lastLook = look;
    const [before, now] = [this.stats, statsOf(this.path)];
    // The change time cannot be put back, unlike the modification time.
    const same = now?.ctimeMs === before?.ctimeMs && now?.ino === before?.ino && now?.size === before?.size;
    if (same && !this.unsettled) return true;
    this.outdated =
      this.read(now) !== this.answer || (now !== undefined && realPath(this.path) !== this.real);
    return !this.outdated;
  }

  private read(stats: Stats | undefined): string {
    const answer = stats ? this.ask(this.path, stats) : MISSING;
    this.stats = stats;
    this.unsettled = answer === UNREADABLE || (stats !== undefined && isFresh(stats.ctimeMs));
    return answer;
  }
}

const MAX_FACTS = 200_000;
const QUESTIONS = {
  /** A file's hash. */
  content: (file: string, stats: Stats) => (stats.isDirectory() ? FOLDER : contentOf(file).hash),
  /** Whether a file without an extension is a program. State files, which change all the time, are not. */
  kind: (file: string, stats: Stats) =>
    stats.isDirectory() ? FOLDER : isProgram(file, stats) ? 'code' : 'data',
  /** What in a folder may be code or hold some, joined by `\0`. A folder's name ends in `/`. */
  entries: (folder: string, stats: Stats) => (stats.isDirectory() ? entriesOf(folder, false) : MISSING),
  /** The same with files of every kind. */
  all: (folder: string, stats: Stats) => (stats.isDirectory() ? entriesOf(folder, true) : MISSING),
};
export type Question = keyof typeof QUESTIONS;

/** The facts that all scans share, so that a file is read and looked at once however many hooks load it. */
export class Disk {
  private readonly facts = new Map<string, Fact>();

  fact(question: Question, file: string, look: number): Fact {
    const key = question + file;
    if (this.facts.get(key)?.holds(look) === false) this.facts.delete(key);
    return getOrAdd(this.facts, key, () => new Fact(file, QUESTIONS[question]), MAX_FACTS);
  }
}

/** `bytes` is absent for a file that is missing, unreadable or too large to show. */
export function contentOf(file: string): { hash: string; bytes?: Buffer } {
  const content = readContent(file, MAX_FILE_BYTES);
  if (!content) return { hash: MISSING };
  if (content.kind === 'read') return { hash: hash(content.bytes), bytes: content.bytes };
  // Hashing a large program would stall the editor. Any write to it moves its change time.
  return { hash: content.kind === 'too-large' ? `large:${hash(content.stamp)}` : UNREADABLE };
}

export function statsOf(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    // What cannot be reached cannot be run either.
    return undefined;
  }
}

function isProgram(file: string, stats: Stats): boolean {
  if (!stats.isFile()) return false;
  const start = Buffer.alloc(64, ' ');
  try {
    const descriptor = openSync(file, 'r');
    readSync(descriptor, start);
    closeSync(descriptor);
  } catch {
    return (stats.mode & 0o111) !== 0;
  }
  // Some file systems mark every file as executable, so that counts only for a binary.
  return start.toString().trimStart().startsWith('#!') || ((stats.mode & 0o111) !== 0 && start.includes(0));
}

function entriesOf(folder: string, everyFile: boolean): string {
  const nameOf = (entry: Dirent): string[] => {
    const { name } = entry;
    const isFolder = entry.isSymbolicLink()
      ? statsOf(`${folder}/${name}`)?.isDirectory()
      : entry.isDirectory();
    if (isFolder) return holdsNoCode(name) ? [] : [`${name}/`];
    return everyFile || hasCodeName(name) || hasBareName(name) || entry.isSymbolicLink() ? [name] : [];
  };
  try {
    return ['', ...readdirSync(folder, { withFileTypes: true }).flatMap(nameOf).sort()].join('\0');
  } catch {
    return UNREADABLE;
  }
}
