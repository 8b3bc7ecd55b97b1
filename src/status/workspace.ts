import type { Group } from '../hooks/sources/group';
import type { Loader } from '../hooks/sources/loader';
import { getOrAdd, memoize } from '../base/values';
import { foldersFor } from '../trust/gate';

const sharingFolders = new WeakMap<Group, string[]>();
/** A shared group keeps its object while its plugin does, since changes are told by identity. */
const sharedVersionsOf = memoize<Group, Map<string, Group>>(() => new Map());

/** The groups of all these folders, each once, with the plugins last. */
export function workspaceGroups(loader: Loader, folders: string[]): Group[] {
  if (folders.length <= 1) return loader.groups(folders[0]);
  const byKey = new Map<string, Group[]>();
  for (const group of folders.flatMap((folder) => loader.groups(folder)))
    getOrAdd(byKey, group.key, () => []).push(group);
  const groups = [...byKey.values()].flatMap((copies) => asOne(copies) ?? []);
  return [
    ...groups.filter(({ kind }) => kind !== 'plugin'),
    ...groups.filter(({ kind }) => kind === 'plugin'),
  ];
}

/** The only folders in whose chats a listed group runs. Undefined if it runs in every chat. */
export function limitedTo(group: Group): string[] | undefined {
  return group.folder === undefined ? sharingFolders.get(group) : [group.folder];
}

/** Where a listed group can run in this workspace; undefined stands for a chat without a folder. */
export function chatFoldersOf(group: Group, folders: readonly string[]): readonly (string | undefined)[] {
  return foldersFor(group, limitedTo(group) ?? folders);
}

/** Each folder that enables a plugin loads a copy of it, and all of them have one trust and one set of switches. */
function asOne(copies: Group[]): Group | undefined {
  const first = copies.find(({ files }) => files.length > 0) ?? copies[0];
  if (first?.folder === undefined) return first;
  const sameInstall = copies.filter(({ path }) => path === first.path);
  const folders = sameInstall.flatMap(({ folder }) => folder ?? []);
  if (folders.length < sameInstall.length) return sameInstall.find(({ folder }) => folder === undefined);
  if (folders.length === 1) return first;
  return getOrAdd(sharedVersionsOf(first), folders.join('\0'), () => {
    const shared = { ...first, folder: undefined };
    sharingFolders.set(shared, folders);
    return shared;
  });
}
