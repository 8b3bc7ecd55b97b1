import path from 'node:path';
import { isInside, realPath, toPosix } from '../paths';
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

const HOOK_FILE_NAME =
  /\/(\.(hookline|craft)\/hooks\.json|\.claude\/settings[^/]*\.json|dynamo\.yaml|(\.|\.config\/)dynamo\/hooks\/[^/]+\.ya?ml)$/i;

/** Whether Hookline or another tool would load hooks from a file of this name, in whichever project. */
export function hasHookFileName(file: string): boolean {
  return HOOK_FILE_NAME.test(toPosix(file));
}

/** Whether a real path is, or could become, a file that another tool reads. */
export function belongsToAnotherTool(file: string, places: Places, folder: string | undefined): boolean {
  if (/\/(\.(claude|craft|dynamo)\/[^/]+|dynamo\.yaml)$/i.test(toPosix(file))) return true;
  return (
    isInside(realPath(places.claudeHome), file) ||
    sourcesFor(places, folder).some((source) =>
      source.files.some(
        ({ name, format }) => format !== 'hookline' && realPath(path.join(source.path, name)) === file,
      ),
    )
  );
}
