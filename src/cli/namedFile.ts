import path from 'node:path';
import { FileCache, type FileContent } from '../hooks/fileCache';
import { MAX_FILE_BYTES } from '../hooks/limits';
import { readHooksFile, type Format } from '../hooks/parse/hooksFile';
import { realPath, toPosix } from '../hooks/paths';
import type { Places } from '../hooks/places';
import { folderKey, type Group } from '../hooks/sources/group';
import { FOLDER_FILE, PERSONAL_FILE } from '../hooks/sources/table';

const MISSING: FileContent = { kind: 'unreadable', cause: 'it does not exist' };

/** A file named on the command line, as if it were the only one in `folder`. */
export function namedFileGroup(name: string, folder: string, places: Places): Group {
  const file = path.resolve(folder, name);
  const format = formatOf(file, places);
  const found = new FileCache(MAX_FILE_BYTES, (content) => content).get(file);
  const files = [{ name, path: file, format, content: readHooksFile(file, found ?? MISSING, format) }];
  return { kind: 'folder', key: folderKey(folder), title: name, path: folder, folder, files };
}

function formatOf(file: string, places: Places): Format {
  const isPersonal = realPath(file) === realPath(path.join(places.hooklineHome, PERSONAL_FILE));
  return isPersonal || toPosix(file).endsWith(`/${FOLDER_FILE}`) ? 'hookline' : 'claude';
}
