import path from 'node:path';
import type { Places } from '../places';
import { folderKey, type Source } from './group';

export const PERSONAL_FILE = 'hooks.json';
export const FOLDER_FILE = '.hookline/hooks.json';

/** Where hooks come from, in running order. */
export function sourcesFor(places: Places, folder: string | undefined): Source[] {
  const personal: Source = {
    kind: 'personal',
    key: 'personal',
    title: 'Your hooks',
    path: places.hooklineHome,
    files: [{ name: PERSONAL_FILE, format: 'hookline' }],
  };
  return [personal, ...(folder === undefined ? [] : [folderSource(folder)])];
}

function folderSource(folder: string): Source {
  return {
    kind: 'folder',
    key: folderKey(folder),
    title: path.basename(folder) || folder,
    path: folder,
    folder,
    files: [
      { name: FOLDER_FILE, format: 'hookline' },
      { name: '.claude/settings.json', format: 'claude' },
      { name: '.claude/settings.local.json', format: 'claude' },
    ],
  };
}
