import path from 'node:path';
import { DirectoryCache } from '../../base/fileCache';

const directories = new DirectoryCache();
/** Links can make a folder endless. */
const MAX_ENTRIES = 2000;

export function entriesOf(directory: string): string[] {
  const found = directories.get(directory);
  const names = 'names' in found ? found.names : [];
  return names.filter((name) => !/^(\.|node_modules$)/.test(name)).map((name) => path.join(directory, name));
}

/** The files with this ending at any depth, nearest first. */
export function filesUnder(directory: string, ending: string): string[] {
  const found = [directory];
  for (const entry of found)
    if (!entry.endsWith(ending) && found.length < MAX_ENTRIES)
      entriesOf(entry).forEach((one) => found.push(one));
  return found.filter((entry) => entry.endsWith(ending));
}
