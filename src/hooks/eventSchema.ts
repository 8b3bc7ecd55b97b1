import * as v from 'valibot';
import type { HookEvent } from '../api';
import { EVENTS } from './events';
import { isRecord } from './values';

const tool = {
  tool_name: v.string(),
  tool_input: v.optional(v.custom<Record<string, unknown>>(isRecord, 'Expected an object'), {}),
  tool_use_id: v.optional(v.string()),
};

const schema = v.variant(
  'hook_event_name',
  [
    v.looseObject({ hook_event_name: v.literal('SessionStart'), source: v.optional(v.string(), 'startup') }),
    v.looseObject({ hook_event_name: v.literal('UserPromptSubmit'), prompt: v.optional(v.string(), '') }),
    v.looseObject({ hook_event_name: v.literal('PreToolUse'), ...tool }),
    v.looseObject({
      hook_event_name: v.literal('PostToolUse'),
      ...tool,
      tool_response: v.optional(v.unknown(), {}),
    }),
    v.looseObject({
      hook_event_name: v.literal('PostToolUseFailure'),
      ...tool,
      error: v.optional(v.string(), ''),
    }),
    v.looseObject({ hook_event_name: v.literal('Stop'), stop_hook_active: v.optional(v.boolean(), false) }),
    v.looseObject({ hook_event_name: v.literal('SessionEnd'), reason: v.optional(v.string(), 'other') }),
  ],
  `Expected one of ${EVENTS.join(', ')}`,
);

/** Checks an event that comes from outside. A wrong one would otherwise match no guard, without a word. */
export function parseEvent(value: unknown): HookEvent {
  const result = v.safeParse(schema, value);
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new Error(`The event is not valid. ${v.getDotPath(issue) ?? 'hook_event_name'}: ${issue.message}.`);
}
