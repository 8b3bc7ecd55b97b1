import path from 'node:path';
import type { HookEvent } from '../../api';
import type { HookSessionOptions } from '../../hooks/sessionOptions';
import type { Group } from '../../hooks/sources/group';
import { COPILOT_AGENT } from '../copilot/constants';
import { copilotRoot } from './folder';

const FILES_COPILOT_RUNS = ['.claude/settings.json', '.claude/settings.local.json'];
const FILE_TOOLS = ['Read', 'Write', 'Edit', 'Grep', 'Glob'];

/** What every session that serves Copilot has in common. */
export const RELAY_OPTIONS = {
  agent: COPILOT_AGENT,
  access: 'ask',
  singleEvent: true,
  ignoreDenyRules: true,
  leavesOut: isLeftToCopilot,
} satisfies HookSessionOptions;

/** Whether the group has hooks that Copilot runs by itself, outside Hookline's trust and switches. */
export function copilotRunsItself({ kind, path: folder, files }: Group): boolean {
  const hasSuchHooks = files.some(
    ({ name, content }) => FILES_COPILOT_RUNS.includes(name) && content?.hooks.length,
  );
  return kind === 'folder' && hasSuchHooks && copilotRoot(folder) === folder;
}

function isLeftToCopilot(group: Group, file: string, event: HookEvent): boolean {
  // Copilot runs these guards too, but gives them fields that they cannot read.
  if (event.hook_event_name === 'PreToolUse' && FILE_TOOLS.includes(event.tool_name)) return false;
  return (
    group.kind === 'folder' &&
    FILES_COPILOT_RUNS.some((name) => path.join(group.path, name) === file) &&
    'cwd' in event &&
    copilotRoot(String(event.cwd)) === group.path
  );
}
