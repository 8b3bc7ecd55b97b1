import type { Decision, Outcome, ToolInput } from '../../api';
import type { Step } from './steps';

/** What the hooks made of one of Copilot's events, or of a part of it. */
export interface Verdict {
  decision: Decision;
  reason: string;
  context: string[];
  /** Rewritten arguments, in Copilot's shape. */
  args?: ToolInput;
}

/** Proceed outranks allow here, since a call is approved only if every part of it is. */
const STRONGEST_FIRST: Decision[] = ['halt', 'block', 'ask', 'proceed', 'allow'];

export function verdict(decision: Decision, reason = ''): Verdict {
  return { decision, reason, context: [] };
}

export function combine(parts: Verdict[]): Verdict {
  const decision = STRONGEST_FIRST.find((one) => parts.some((part) => part.decision === one)) ?? 'proceed';
  const reasons = parts.filter((part) => part.decision === decision).map(({ reason }) => reason);
  return {
    decision,
    reason: [...new Set(reasons)].filter(Boolean).join('\n'),
    context: [...new Set(parts.flatMap(({ context }) => context))],
    args: parts.find(({ args }) => args)?.args,
  };
}

export function verdictOf({ decision, reason, context, updatedInput }: Outcome, step: Step): Verdict {
  const args = updatedInput ? step.toArgs?.(updatedInput) : undefined;
  const given = { decision, reason, context, args };
  if (args || !updatedInput) return given;
  const unused =
    'A hook rewrote this call in a way that Copilot cannot take. Approving runs the original call.';
  return combine([given, verdict('ask', unused)]);
}
