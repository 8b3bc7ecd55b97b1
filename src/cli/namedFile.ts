import path from 'node:path';
import { FileCache, type FileContent } from '../hooks/fileCache';
import { MAX_FILE_BYTES } from '../hooks/limits';
import type { Format } from '../hooks/parse/format';
import { readHooksFile } from '../hooks/parse/hooksFile';
import { STRAY_FILE, strayProblems } from '../hooks/parse/strayFile';
import { realPath, toPosix } from '../hooks/paths';
import type { Places } from '../hooks/places';
import { folderKey, type Group } from '../hooks/sources/group';
import { PLUGIN_HOOKS_FILE, PLUGIN_MANIFEST } from '../hooks/sources/plugins';
import { CRAFT_FILE, FOLDER_FILE, PERSONAL_FILE } from '../hooks/sources/table';

const MISSING: FileContent = { kind: 'unreadable', cause: 'it does not exist' };

/** A file named on the command line, as if it were the only one in `folder`. */
export function namedFileGroup(name: string, folder: string, places: Places): Group {
  const file = path.resolve(folder, name);
  const format = formatOf(file, places);
  const found = new FileCache(MAX_FILE_BYTES, (content) => content).get(file);
  const content = readHooksFile(file, found ?? MISSING, format);
  // Its other faults matter too, since they would move with the hooks.
  if (endsWith(file, STRAY_FILE)) content.problems.unshift(...strayProblems(content));
  const files = [{ name, path: file, format, content }];
  return { kind: 'folder', key: folderKey(folder), title: name, path: folder, folder, files };
}

function formatOf(file: string, places: Places): Format {
  const isPersonal = realPath(file) === realPath(path.join(places.hooklineHome, PERSONAL_FILE));
  if (isPersonal || endsWith(file, FOLDER_FILE)) return 'hookline';
  if (/\.ya?ml$/i.test(file)) return 'dynamo';
  if (endsWith(file, CRAFT_FILE)) return 'craft';
  if (endsWith(file, PLUGIN_MANIFEST)) return 'manifest';
  return endsWith(file, PLUGIN_HOOKS_FILE) ? 'plugin' : 'claude';
}

function endsWith(file: string, name: string): boolean {
  return toPosix(file).endsWith(`/${name}`);
}
