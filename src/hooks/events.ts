import type { HookEvent } from '../api';

export const EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'Stop',
  'SessionEnd',
] as const;

export type EventName = (typeof EVENTS)[number];

/** Events that Claude Code fires and Hookline does not. Hooks on them are listed, and never run. */
const UNFIRED_EVENTS =
  `PostToolBatch PermissionRequest PermissionDenied UserPromptExpansion StopFailure Interrupt
  SubagentStart SubagentStop PreCompact PostCompact PreModelSwitch PostModelSwitch PreSkillShellCommand
  Notification Setup TaskCreated TaskCompleted TeammateIdle Elicitation ElicitationResult ConfigChange
  InstructionsLoaded CwdChanged FileChanged DirectoryAdded WorktreeCreate WorktreeRemove MessageDisplay`.split(
    /\s+/,
  );

export const KNOWN_EVENTS: readonly string[] = [...EVENTS, ...UNFIRED_EVENTS];

const fold = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
const byFoldedName = new Map(KNOWN_EVENTS.map((event) => [fold(event), event]));

/** The proper spelling of an event name, however it was capitalised or separated. */
export function canonicalEvent(name: string): string | undefined {
  return byFoldedName.get(fold(name));
}

export function isFired(event: string): event is EventName {
  return (EVENTS as readonly string[]).includes(event);
}

/** Events whose hooks stand between the model and a step that has not happened yet. */
export function isGuardEvent(event: string): boolean {
  return event === 'PreToolUse' || event === 'UserPromptSubmit';
}

export function isToolEvent(event: string): boolean {
  return event === 'PreToolUse' || event === 'PostToolUse' || event === 'PostToolUseFailure';
}

/** What a matcher is compared with. Events without a subject ignore matchers. */
export function subjectOf(event: HookEvent): string | undefined {
  if (event.hook_event_name === 'SessionStart') return event.source;
  if (event.hook_event_name === 'SessionEnd') return event.reason;
  return toolOf(event)?.tool_name;
}

export type ToolEvent = Extract<HookEvent, { tool_name: string }>;

export function toolOf(event: HookEvent): ToolEvent | undefined {
  return isToolEvent(event.hook_event_name) ? (event as ToolEvent) : undefined;
}
