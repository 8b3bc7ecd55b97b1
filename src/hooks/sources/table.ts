import path from 'node:path';
import { gitRootOf, mainCheckoutOf } from '../../base/git';
import { isInside, realPath, toPosix, upFrom } from '../../base/paths';
import { STRAY_FILE } from '../formats/hooksFile';
import { FORMATS } from '../formats/table';
import type { Places } from '../places';
import { folderKey, type Source } from './group';

export const PERSONAL_FILE = 'hooks.json';
export const FOLDER_FILE = '.hookline/hooks.json';
const CRAFT_FILE = '.craft/hooks.json';
const YAML_FILE = /^[^.].*\.ya?ml$/i;

/** Where hooks come from, in running order. Plugins follow, as these files enable them. */
export function sourcesFor(places: Places, folder: string | undefined): Source[] {
  const managed: Source = {
    kind: 'managed',
    key: 'managed',
    title: 'Managed',
    path: places.managed,
    files: [{ name: 'managed-settings.json', format: 'claude' }],
    directory: { name: 'managed-settings.d', pattern: /^[^.].*\.json$/, format: 'claude' },
  };
  const personal: Source = {
    kind: 'personal',
    key: 'personal',
    title: 'Your hooks',
    path: places.hooklineHome,
    files: [{ name: PERSONAL_FILE, format: 'hookline' }],
  };
  return [managed, personal, ...toolSources(places), ...(folder === undefined ? [] : [folderSource(folder)])];
}

function toolSources(places: Places): Source[] {
  const tool = (format: 'claude' | 'dynamo' | 'craft', root: string, names: string[]): Source => ({
    kind: 'tool',
    key: `tool:${format}:${realPath(root)}`,
    title: `Your ${FORMATS[format].tool} hooks`,
    path: root,
    files: names.map((name) => ({ name, format })),
  });
  return [
    tool('claude', places.claudeHome, ['settings.json']),
    {
      ...tool('dynamo', places.dynamoHome, []),
      directory: { name: 'hooks', pattern: YAML_FILE, format: 'dynamo' },
    },
    tool('craft', path.join(places.home, '.craft'), ['hooks.json']),
  ];
}

export function folderSource(folder: string): Source {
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
      { name: CRAFT_FILE, format: 'craft' },
      { name: 'dynamo.yaml', format: 'dynamo' },
      { name: STRAY_FILE, format: 'stray' },
    ],
    directory: { name: '.dynamo/hooks', pattern: YAML_FILE, format: 'dynamo' },
  };
}

/** A folder whose hooks apply in a chat. */
interface ProjectFolder {
  folder: string;
  /** The worktree inside it that the chat is in. */
  worktree?: string;
}

/** The chat's folder, then each above it up to its repository's root, which for a nested worktree is the main one. */
export function projectFolders(folder: string, home: string): ProjectFolder[] {
  const root = gitRootOf(folder) ?? folder;
  // A home folder that is a repository is not every project's root.
  const within = upFrom(folder).filter(
    (one) => one === folder || (isInside(root, one) && !isInside(one, home)),
  );
  const main = mainCheckoutOf(root);
  const outer =
    main && isInside(main, root) && !isInside(main, home) ? [{ folder: main, worktree: root }] : [];
  return [...within.map((one) => ({ folder: one })), ...outer];
}

const HOOK_FILE_NAME =
  /\/(\.(hookline|craft)\/hooks\.json|\.claude\/settings[^/]*\.json|dynamo\.yaml|(\.|\.config\/)dynamo\/hooks\/[^/]+\.ya?ml)$/i;

/** Whether Hookline or another tool would load hooks from a file of this name, in whichever project. */
export function hasHookFileName(file: string): boolean {
  return HOOK_FILE_NAME.test(toPosix(file));
}

/** Whether the source would load this real path from its directory. */
export function isInDirectoryOf({ path: root, directory }: Source, file: string): boolean {
  if (!directory?.pattern.test(path.basename(file))) return false;
  return realPath(path.join(root, directory.name)) === path.dirname(file);
}

/** Whether a real path is, or could become, a file that another tool reads. */
export function belongsToAnotherTool(file: string, places: Places, folder: string | undefined): boolean {
  if (/\/(\.(claude|craft|dynamo)\/[^/]+|dynamo\.yaml)$/i.test(toPosix(file))) return true;
  return (
    isInside(realPath(places.claudeHome), file) ||
    sourcesFor(places, folder).some(
      (source) =>
        isInDirectoryOf(source, file) ||
        source.files.some(
          ({ name, format }) => format !== 'hookline' && realPath(path.join(source.path, name)) === file,
        ),
    )
  );
}
