import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs';
import { isFresh, readContent } from '../../base/fileCache';
import { readPart } from '../../base/files';
import { hash } from '../../base/hash';
import { realPath } from '../../base/paths';
import { getOrAdd } from '../../base/values';
import { hasBareName, hasCodeName, holdsNoCode } from '../../hooks/code/kinds';
import { MAX_FILE_BYTES } from '../../hooks/limits';

export const MISSING = 'missing';
export const UNREADABLE = 'unreadable';
/** Starts what stands for the hash of a file that is too large to read. */
export const LARGE = 'large:';
export const FOLDER = 'folder';

/** The change time cannot be put back, unlike the modification time. */
type Stamp = Pick<Stats, 'ctimeMs' | 'ino' | 'size'>;

/** Without a stamp, the path is missing or has to be read again. */
export type SavedFact = [question: Question, path: string, answer: string, real: string, stamp?: Stamp];

/** An answer about a path, which one `stat` confirms for as long as the path stays as it is. */
export class Fact {
  readonly question: Question;
  readonly path: string;
  readonly answer: string;
  readonly real: string;
  /** The answer has changed, so whatever was worked out from it is void. */
  outdated = false;
  /** The file had to be read again, and was the same. */
  wasTouched = false;
  private stamp?: Stamp;
  private lastLook = 0;

  constructor(saved: SavedFact) {
    [this.question, this.path, this.answer, this.real, this.stamp] = saved;
  }

  saved(): SavedFact {
    return [this.question, this.path, this.answer, this.real, this.stamp];
  }

  /** Looks at the disk, once for each `look`. */
  holds(look: number): boolean {
    if (this.outdated || this.lastLook === look) return !this.outdated;
    this.lastLook = look;
    const [before, now] = [this.stamp, statsOf(this.path)];
    if (before && now?.ctimeMs === before.ctimeMs && now.ino === before.ino && now.size === before.size)
      return true;
    const [, , answer, real, stamp] = read(this.question, this.path, now);
    this.stamp = stamp;
    this.wasTouched ||= this.question === 'content' && stamp !== undefined;
    this.outdated = answer !== this.answer || real !== this.real;
    return !this.outdated;
  }
}

function read(question: Question, file: string, stats: Stats | undefined): SavedFact {
  if (!stats) return [question, file, MISSING, file];
  const { ctimeMs, ino, size } = stats;
  // Another edit could still leave a fresh file's stamp as it is, and a failed read may be passing.
  const isSettled = !isFresh(ctimeMs);
  const answer = QUESTIONS[question](file, stats);
  return [
    question,
    file,
    answer,
    realPath(file),
    isSettled && answer !== UNREADABLE ? { ctimeMs, ino, size } : undefined,
  ];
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
export class Facts {
  private readonly facts = new Map<string, Fact>();

  fact(question: Question, file: string, look: number): Fact {
    const key = question + file;
    if (this.facts.get(key)?.holds(look) === false) this.facts.delete(key);
    return getOrAdd(this.facts, key, () => new Fact(read(question, file, statsOf(file))), MAX_FACTS);
  }

  restore(saved: SavedFact): Fact {
    const [question, file, answer, real] = saved;
    const fact = getOrAdd(this.facts, question + file, () => new Fact(saved), MAX_FACTS);
    return fact.answer === answer && fact.real === real ? fact : new Fact(saved);
  }
}

/** `bytes` is absent for a file that is missing, unreadable or too large to show. */
export function contentOf(file: string): { hash: string; bytes?: Buffer } {
  const content = readContent(file, MAX_FILE_BYTES);
  if (!content) return { hash: MISSING };
  if (content.kind === 'read') return { hash: hash(content.bytes), bytes: content.bytes };
  // Hashing a large program would stall the editor. Any write to it moves its change time.
  return { hash: content.kind === 'too-large' ? LARGE + hash(content.stamp) : UNREADABLE };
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
  const start = readPart(file, 0, 64);
  if (start.length === 0 && stats.size > 0) return (stats.mode & 0o111) !== 0;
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
