import * as v from 'valibot';
import type { HookEvent, ToolInput } from '../api';
import { isRecord } from '../base/values';

/** All that Hookline knows of an event. Code that serves every event asks this table, and names none. */
interface EventKind {
  /** The event's own fields on stdin, with their defaults. */
  fields?: v.ObjectEntries;
  /** What a matcher is compared with, and its values if they are few. Without it, matchers are ignored. */
  subject?: { field: string; values?: string[] };
  /** Its hooks run before the step, so they can ask. If one cannot run, the user is told or asked. */
  guards?: boolean;
  /** Rules apply to it, and its hooks can allow and rewrite. */
  permits?: boolean;
  /** The agent is about to ask the user, and its hooks can answer in the user's place. */
  approves?: boolean;
  /** How a block is announced, and what a chat does about it. Without it, nothing can be blocked. */
  block?: { label: string; effect: string };
  /** Plain stdout is a reminder. */
  printsReminders?: boolean;
  /** A block or a reminder makes the model go on, so a hook's failure never counts as a block. */
  endsTurn?: boolean;
  /** Its hooks get CLAUDE_ENV_FILE, and withheld groups are reported. */
  opensSession?: boolean;
  /** It is the last event of its session, so nothing that it says reaches the model. */
  closesSession?: boolean;
  /** Fields for Test's sample, besides the subject and the tool's input. */
  sample?: object;
}

const TOOL_NAME = { field: 'tool_name' };
const TOOL_FIELDS = {
  tool_name: v.string(),
  tool_input: v.optional(v.custom<ToolInput>(isRecord, 'Expected an object'), {}),
  tool_use_id: v.optional(v.string()),
};
const AGENT_TYPE = { fields: { agent_type: v.optional(v.string(), '') }, subject: { field: 'agent_type' } };
const COMPACTION = {
  fields: { trigger: v.optional(v.string(), 'auto') },
  subject: { field: 'trigger', values: ['auto', 'manual'] },
};
const STOP = {
  fields: { stop_hook_active: v.optional(v.boolean(), false) },
  block: { label: 'Sent back to work', effect: 'send the model back to work' },
  endsTurn: true,
  sample: { stop_hook_active: false, last_assistant_message: 'Done.' },
};
const OBJECTS = { label: 'Hook objected', effect: 'tell the model' };

const EVENT_KINDS: Record<HookEvent['hook_event_name'], EventKind> = {
  SessionStart: {
    fields: { source: v.optional(v.string(), 'startup') },
    subject: { field: 'source', values: ['startup', 'resume', 'clear', 'compact', 'fork'] },
    printsReminders: true,
    opensSession: true,
  },
  UserPromptSubmit: {
    fields: { prompt: v.optional(v.string(), '') },
    guards: true,
    block: { label: 'Blocked', effect: 'drop the prompt and tell you' },
    printsReminders: true,
    sample: { prompt: 'Fix the failing test.' },
  },
  PreToolUse: {
    fields: TOOL_FIELDS,
    subject: TOOL_NAME,
    guards: true,
    permits: true,
    block: { label: 'Blocked', effect: 'block the call and tell the model' },
  },
  PostToolUse: {
    fields: { ...TOOL_FIELDS, tool_response: v.optional(v.unknown(), {}) },
    subject: TOOL_NAME,
    block: OBJECTS,
    sample: { tool_response: {} },
  },
  PostToolUseFailure: {
    fields: { ...TOOL_FIELDS, error: v.optional(v.string(), '') },
    subject: TOOL_NAME,
    block: OBJECTS,
    sample: { error: 'Exit code 1' },
  },
  PermissionRequest: {
    fields: TOOL_FIELDS,
    subject: TOOL_NAME,
    approves: true,
    block: { label: 'Blocked', effect: 'refuse the call in your place' },
  },
  Notification: {
    fields: { message: v.optional(v.string(), ''), notification_type: v.optional(v.string(), '') },
    subject: { field: 'notification_type' },
    sample: { message: 'The agent needs your approval.', notification_type: 'permission_prompt' },
  },
  SubagentStart: { ...AGENT_TYPE, sample: { agent_type: 'general-purpose' } },
  SubagentStop: {
    ...STOP,
    ...AGENT_TYPE,
    fields: { ...STOP.fields, ...AGENT_TYPE.fields },
    sample: { ...STOP.sample, agent_type: 'general-purpose' },
  },
  PreCompact: { ...COMPACTION, block: { label: 'Blocked', effect: 'skip the compaction, if the agent can' } },
  PostCompact: COMPACTION,
  Stop: STOP,
  SessionEnd: {
    fields: { reason: v.optional(v.string(), 'other') },
    subject: {
      field: 'reason',
      values: ['other', 'clear', 'resume', 'logout', 'prompt_input_exit', 'bypass_permissions_disabled'],
    },
    closesSession: true,
  },
};

/** Events that Claude Code fires and Hookline does not. Hooks on them are listed, and never run. */
const UNFIRED_TOOL_EVENTS = ['PermissionDenied'];
const UNFIRED_EVENTS = `PostToolBatch UserPromptExpansion StopFailure Interrupt
  PreModelSwitch PostModelSwitch PreSkillShellCommand Setup TaskCreated
  TaskCompleted TeammateIdle Elicitation ElicitationResult ConfigChange InstructionsLoaded CwdChanged
  FileChanged DirectoryAdded WorktreeCreate WorktreeRemove MessageDisplay`.split(/\s+/);

const kinds = new Map(Object.entries(EVENT_KINDS));

export const EVENTS = [...kinds.keys()];
export const KNOWN_EVENTS = [...EVENTS, ...UNFIRED_TOOL_EVENTS, ...UNFIRED_EVENTS];

/** Empty for an event that Hookline does not fire. */
export function kindOf(event: string | HookEvent): EventKind {
  return kinds.get(typeof event === 'string' ? event : event.hook_event_name) ?? {};
}

export function isFired(event: string): boolean {
  return kinds.has(event);
}

export function isToolEvent(event: string): boolean {
  return kindOf(event).subject === TOOL_NAME || UNFIRED_TOOL_EVENTS.includes(event);
}

const plainSpelling = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
const bySpelling = new Map(KNOWN_EVENTS.map((event) => [plainSpelling(event), event]));

/** The proper spelling of an event name, however it was capitalised or separated. */
export function canonicalEvent(name: string): string | undefined {
  return bySpelling.get(plainSpelling(name));
}

export function subjectOf(event: HookEvent): string | undefined {
  const field = kindOf(event).subject?.field;
  return field && (event as unknown as Record<string, string>)[field];
}

export type ToolEvent = Extract<HookEvent, { tool_name: string }>;

export function toolOf(event: HookEvent): ToolEvent | undefined {
  return isToolEvent(event.hook_event_name) ? (event as ToolEvent) : undefined;
}

/** Checks an event that comes from outside. A wrong one would otherwise match no guard, without a word. */
export function parseEvent(value: unknown): HookEvent {
  const result = v.safeParse(
    v.looseObject({
      hook_event_name: v.picklist(EVENTS, `Expected one of ${EVENTS.join(', ')}`),
      ...kindOf(isRecord(value) ? String(value.hook_event_name) : '').fields,
    }),
    value,
  );
  if (result.success) return result.output as HookEvent;
  const [issue] = result.issues;
  throw new Error(`The event is not valid. ${v.getDotPath(issue) ?? 'hook_event_name'}: ${issue.message}.`);
}
