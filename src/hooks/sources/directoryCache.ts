import { readdirSync } from 'node:fs';
import { messageOf } from '../errors';
import { inspect, isFresh, stampOf } from '../fileCache';

export type DirectoryContent = { names: string[] } | { cause: string };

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
      const settled = !isFresh(stats);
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
