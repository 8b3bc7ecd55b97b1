import { isClaudeCode } from '../formats/table';
import type { Group, GroupFile } from './group';

export type Level = 'managed' | 'user' | 'folder';

/** Claude Code's settings files at each level, weakest first. */
export type Levels = Record<Level, GroupFile[]>;

const LEVELS: Level[] = ['managed', 'user', 'folder'];

/** Marks the files that a setting at the group's own level, or above it, switches off. */
export function applySettings(group: Group, level: Level, levels: Levels): void {
  const managedOnly = level === 'managed' ? undefined : switchedOn(levels.managed, 'allowManagedHooksOnly');
  let disabled: GroupFile['disabledBy'];
  for (const above of LEVELS.slice(0, LEVELS.indexOf(level) + 1))
    disabled ??= switchedOn(levels[above], 'disableAllHooks');
  for (const file of group.files)
    file.disabledBy = managedOnly ?? (isClaudeCode(file.format) ? disabled : undefined);
}

function switchedOn(
  files: GroupFile[],
  setting: 'disableAllHooks' | 'allowManagedHooksOnly',
): GroupFile['disabledBy'] {
  const decider = files.findLast((file) => file.content?.settings[setting] !== undefined);
  return decider?.content?.settings[setting] ? { file: decider.path, setting } : undefined;
}

/** The highest level that enables the plugin. Only Managed settings can forbid it to the levels below. */
export function levelEnabling(id: string, levels: Levels): Level | 'forbidden' | undefined {
  return saysOf(id, levels.managed) === false
    ? 'forbidden'
    : LEVELS.find((level) => saysOf(id, levels[level]));
}

/** Whether a setting at this level or above switches off a plugin that is on by default. */
export function isSwitchedOffAt(level: Level, id: string, levels: Levels): boolean {
  return LEVELS.slice(0, LEVELS.indexOf(level) + 1).some((above) => saysOf(id, levels[above]) === false);
}

function saysOf(id: string, files: GroupFile[]): boolean | undefined {
  return files
    .map((file) => file.content?.settings.enabledPlugins?.get(id))
    .findLast((on) => on !== undefined);
}

/** The highest settings file that has never been readable, and so may enable any plugin. */
export function unknownSettings(levels: Levels): { level: Level; file: GroupFile } | undefined {
  for (const level of LEVELS) {
    const file = levels[level].find(({ content }) => !content?.readable);
    if (file) return { level, file };
  }
  return undefined;
}
