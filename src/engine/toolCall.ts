import { randomUUID } from 'node:crypto';
import type { Outcome, ToolCall, ToolInput, ToolOutcome } from '../api';
import { messageOf } from '../base/errors';
import type { HookSession } from './session';

/** One tool call between its hooks. */
export async function runToolCall(
  session: Pick<HookSession, 'fire' | 'confirm'>,
  call: ToolCall,
  asked: ToolInput,
  signal?: AbortSignal,
): Promise<ToolOutcome> {
  const fields = { tool_name: call.name, tool_use_id: call.id ?? randomUUID() };
  const before = await session.fire({ hook_event_name: 'PreToolUse', ...fields, tool_input: asked }, signal);
  const wasAsked = before.decision === 'ask';
  let obstacle: string | undefined;
  const preview = async (input: ToolInput): Promise<{ diff?: string } | undefined> => {
    try {
      return { diff: await call.preview?.(input) };
    } catch (error) {
      obstacle = messageOf(error);
      return undefined;
    }
  };
  // Confirming may take the step through a guard that has just been approved, which updates the outcome.
  const confirmed = wasAsked && (await session.confirm(before, signal, preview));
  const input = before.updatedInput ?? asked;
  const { context, decision, reason } = before;

  if (decision === 'halt') return { status: 'blocked', input, reason, context, halt: reason };
  if (decision === 'block') return { status: 'blocked', input, reason, context };
  if (wasAsked && !confirmed)
    return {
      status: 'refused',
      input,
      reason: obstacle ?? `A hook or rule asked for the user's approval, and the user refused. ${reason}`,
      context,
    };
  const refusal = await call.approve?.(input, confirmed ? 'user' : decision === 'allow' ? 'hook' : undefined);
  if (refusal !== undefined || signal?.aborted) {
    return { status: 'refused', input, reason: refusal ?? 'The chat was cancelled.', context };
  }

  const started = performance.now();
  const ended = await attempt(call, input);
  const after = await session.fire(
    ended.status === 'ran'
      ? {
          hook_event_name: 'PostToolUse',
          ...fields,
          tool_input: input,
          tool_response: ended.response,
          duration_ms: Math.round(performance.now() - started),
        }
      : {
          hook_event_name: 'PostToolUseFailure',
          ...fields,
          tool_input: input,
          error: ended.reason,
          is_interrupt: signal?.aborted === true,
        },
    signal,
  );
  return {
    ...ended,
    input,
    context: [...context, ...feedback(after)],
    ...(after.decision === 'halt' && { halt: after.reason }),
  };
}

async function attempt(
  call: ToolCall,
  input: ToolCall['input'],
): Promise<Pick<ToolOutcome, 'status' | 'response' | 'reason'>> {
  try {
    return { status: 'ran', response: await call.run(input), reason: '' };
  } catch (error) {
    return { status: 'failed', reason: messageOf(error) };
  }
}

function feedback({ decision, reason, context }: Outcome): string[] {
  return decision === 'block' ? [reason, ...context] : context;
}
