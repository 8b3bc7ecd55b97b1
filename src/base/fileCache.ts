import { type BigIntStats, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { codeOf, messageOf } from './errors';

export type FileContent =
  | { kind: 'read'; bytes: Buffer }
  | { kind: 'too-large'; stamp: string }
  | { kind: 'unreadable'; cause: string };

interface Entry<T> {
  stamp: string;
  /** Kept while the file is so fresh that another edit could leave the stamp as it is. */
  recent?: FileContent;
  value: T;
}

const OPTIONS = { bigint: true, throwIfNoEntry: false } as const;

/** Gives what a file holds right now, for the price of one `stat` while it stays unchanged. */
export class FileCache<T> {
  private readonly entries = new Map<string, Entry<T>>();

  constructor(
    private readonly maxBytes: number,
    private readonly interpret: (content: FileContent, file: string) => T,
  ) {}

  /** Undefined if there is no such file. The same content gives the same object. */
  get(file: string): T | undefined {
    const stats = inspect(file);
    if (stats === undefined) {
      this.entries.delete(file);
      return undefined;
    }

    const stamp = typeof stats === 'string' ? stats : stampOf(stats);
    const known = this.entries.get(file);
    if (known?.stamp === stamp && !known.recent) return known.value;

    const fresh = typeof stats !== 'string' && isFresh(changedMsOf(stats));
    const content = read(file, stats, this.maxBytes);
    const same = known?.stamp === stamp && known.recent && sameContent(known.recent, content);
    const value = same ? known.value : this.interpret(content, file);
    // A failed read may be passing (too many open files), so it is tried again.
    const recent = fresh || content.kind === 'unreadable' ? content : undefined;
    this.entries.set(file, { stamp, recent, value });
    return value;
  }

  clear(): void {
    this.entries.clear();
  }
}

/** What a file holds, or undefined if it does not exist. */
export function readContent(file: string, maxBytes: number): FileContent | undefined {
  const stats = inspect(file);
  return stats === undefined ? undefined : read(file, stats, maxBytes);
}

function read(file: string, stats: BigIntStats | string, maxBytes: number): FileContent {
  if (typeof stats === 'string') return { kind: 'unreadable', cause: stats };
  if (!stats.isFile()) return { kind: 'unreadable', cause: 'it is not a regular file' };
  if (stats.size > maxBytes) return { kind: 'too-large', stamp: stampOf(stats) };
  try {
    return { kind: 'read', bytes: readFileSync(file) };
  } catch (error) {
    return { kind: 'unreadable', cause: messageOf(error) };
  }
}

/** The file's stats, why they cannot be had, or undefined if it does not exist. */
function inspect(file: string): BigIntStats | string | undefined {
  try {
    const stats = lstatSync(file, OPTIONS);
    if (!stats?.isSymbolicLink()) return stats;
    return statSync(file, OPTIONS) ?? 'it is a link to a file that does not exist';
  } catch (error) {
    return codeOf(error) === 'ENOTDIR' ? undefined : messageOf(error);
  }
}

// The change time cannot be put back, unlike the modification time.
function stampOf(stats: BigIntStats): string {
  return `${stats.dev}:${stats.ino}:${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}`;
}

/** Whether the file system's clock may not have ticked since the last change. */
export function isFresh(changedMs: number): boolean {
  return Date.now() - changedMs < (Number.isInteger(changedMs) ? 2000 : 50);
}

function changedMsOf({ ctimeMs, ctimeNs }: BigIntStats): number {
  return Number(ctimeMs) + Number(ctimeNs % 1_000_000n) / 1e6;
}

function sameContent(a: FileContent, b: FileContent): boolean {
  if (a.kind === 'read' && b.kind === 'read') return a.bytes.equals(b.bytes);
  return a.kind === b.kind;
}

type DirectoryContent = { names: string[] } | { cause: string };

/** Gives a directory's sorted entries, for the price of one `stat` while it stays unchanged. */
export class DirectoryCache {
  private readonly entries = new Map<string, { stamp: string; names: string[] }>();

  get(directory: string): DirectoryContent {
    const stats = inspect(directory);
    if (stats === undefined) return { names: [] };
    if (typeof stats === 'string') return { cause: stats };
    if (!stats.isDirectory()) return { cause: 'it is not a folder' };

    const stamp = stampOf(stats);
    const known = this.entries.get(directory);
    if (known?.stamp === stamp) return known;
    try {
      const settled = !isFresh(changedMsOf(stats));
      const entry = { stamp, names: readdirSync(directory).sort() };
      if (settled) this.entries.set(directory, entry);
      return entry;
    } catch (error) {
      return { cause: messageOf(error) };
    }
  }

  clear(): void {
    this.entries.clear();
  }
}
