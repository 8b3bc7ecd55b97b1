import { hash } from '../../base/hash';
import { getOrAdd, memoize } from '../../base/values';
import type { HooksFile } from '../formats/hooksFile';
import type { Format } from '../formats/table';
import type { Hook, Problem } from '../hook';
import type { PermissionRule, RuleSet } from '../match/rules';
import { optionFault } from './pluginOptions';

type GroupKind = 'managed' | 'personal' | 'tool' | 'folder' | 'plugin';

/** A set of files that is listed, and trusted, as one. */
export interface Source {
  kind: GroupKind;
  /** Names the group in stored decisions. */
  key: string;
  title: string;
  /** The folder that its files' names start from. */
  path: string;
  /** Set when its hooks run only for this folder, and so in it. */
  folder?: string;
  files: { name: string; format: Format }[];
  directory?: SourceDirectory;
}

/** A directory whose matching files all load, by name, after the source's other files. */
export interface SourceDirectory {
  name: string;
  pattern: RegExp;
  format: Format;
}

/** The name of an unreadable entry that stands for every file of its group. */
export const WHOLE_GROUP = './';

/** Whether the entry is the named file, or an unreadable directory that may hold it. */
export function standsFor(entry: GroupFile, name: string): boolean {
  if (entry.name === WHOLE_GROUP) return true;
  return entry.name.endsWith('/') ? name.startsWith(entry.name) : name === entry.name;
}

export interface GroupFile {
  name: string;
  path: string;
  format: Format;
  /** Undefined for a file of Hookline's own that is not created yet. */
  content: HooksFile | undefined;
  /** The file whose setting switches this one's hooks off. */
  disabledBy?: { file: string; setting: string };
}

/** A source as read from disk. The object is replaced when anything in it changes. */
export interface Group extends Omit<Source, 'files' | 'directory'> {
  files: GroupFile[];
  /** For a main checkout's group, in a chat in a worktree inside it: that worktree. */
  worktree?: string;
  /** A plugin's options. */
  options?: Map<string, string>;
  /** A plugin that its folder used to enable, and no longer does. */
  dropped?: boolean;
}

export interface PlacedHook {
  group: Group;
  file: GroupFile;
  hook: Hook;
}

export function needsTrust(group: Group): boolean {
  return group.kind !== 'managed' && group.kind !== 'personal';
}

export function pluginRootOf(group: Group): string | undefined {
  return group.kind === 'plugin' ? group.path : undefined;
}

export function folderKey(folder: string): string {
  return `folder:${folder}`;
}

export function folderOfKey(key: string): string | undefined {
  return /^folder:(.*)$/s.exec(key)?.[1];
}

export const hooksOf = memoize((group: Group): PlacedHook[] =>
  group.files.flatMap((file) => (file.content?.hooks ?? []).map((hook) => ({ group, file, hook }))),
);

const byEvent = memoize((group: Group): Map<string, PlacedHook[]> => {
  const index = new Map<string, PlacedHook[]>();
  for (const placed of hooksOf(group)) getOrAdd(index, placed.hook.event, () => []).push(placed);
  return index;
});

export function hooksOn(group: Group, event: string): PlacedHook[] {
  return byEvent(group).get(event) ?? [];
}

export const loadProblemsOf = memoize((group: Group): Problem[] =>
  group.files.flatMap(({ content }) => [
    ...(content?.problems ?? []),
    ...(content?.hooks ?? []).flatMap((hook) => {
      const fault = optionFault(hook, group);
      return fault && content ? [content.document.problem('error', hook.nodes.handler, fault)] : [];
    }),
  ]),
);

export const rulesOf = memoize((group: Group): PermissionRule[] =>
  group.files.flatMap(({ content }) => content?.rules ?? []),
);

/** The folders that the relative paths of a group's hooks and rules start from, in a chat in `cwd`. */
export function rootsOf(group: Group, cwd: string): string[] {
  return [group.folder ?? cwd, ...(group.worktree ? [group.worktree] : [])];
}

export function ruleSetOf(group: Group, cwd: string, rules = rulesOf(group)): RuleSet {
  const roots = rootsOf(group, cwd);
  return { rules, roots, anchors: group.kind === 'tool' ? [group.path] : roots };
}

/** Names a rule in the run history. */
export function ruleId(group: Group, { kind, text }: PermissionRule): string {
  return `rule-${hash([group.key, kind, text].join('\n')).slice(0, 12)}`;
}

/** Every matcher, `if` and rule of the group, as it is written. */
export function patternsOf(group: Group): string[] {
  return [
    ...hooksOf(group).flatMap(({ hook }) => [hook.matcher, hook.condition?.text ?? '']),
    ...rulesOf(group).map(({ text }) => text),
  ];
}
