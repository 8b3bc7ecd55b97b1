import { isRecord } from '../values';
import { objectsOnOwnLines } from './strayJson';

export type Json = Record<string, unknown>;

interface Refusal {
  decision: 'block' | 'ask';
  reason: string;
  /** What is wrong with how it was written. It counts all the same. */
  flaw?: string;
}

const DECISIONS = new Map<string, Refusal['decision']>([
  ['deny', 'block'],
  ['block', 'block'],
  ['ask', 'ask'],
]);

export const LOOKS_LIKE_REFUSAL = /(?:decision|behavior)"\s*:\s*"\s*(?:deny|block|ask)/i;

export function textIn(value: unknown): string {
  return typeof value === 'string' ? value.trim() : '';
}

export function specificOutputOf(json: Json): Json {
  return isRecord(json.hookSpecificOutput) ? json.hookSpecificOutput : {};
}

/** The strongest refusal in a JSON answer, wherever its author put it. */
export function refusalIn(json: Json, event: string): Refusal | undefined {
  const specific = specificOutputOf(json);
  const permissionFlaw = (): string | undefined => {
    if (specific.hookEventName === undefined) return 'lacks "hookEventName"';
    if (specific.hookEventName !== event) return `names another event than ${event}`;
    if (event !== 'PreToolUse') return 'uses "permissionDecision", which belongs to PreToolUse';
    return ['deny', 'ask'].includes(String(specific.permissionDecision))
      ? undefined
      : 'should say "deny" or "ask"';
  };
  const spellings: [value: unknown, holder: Json, flaw: string | undefined][] = [
    [specific.permissionDecision, specific, permissionFlaw()],
    [json.decision, json, json.decision === 'block' ? undefined : 'should say "decision": "block"'],
    [json.permissionDecision, json, 'has "permissionDecision" outside "hookSpecificOutput"'],
    [
      isRecord(specific.decision) ? specific.decision.behavior : specific.decision,
      specific,
      'has "decision" inside "hookSpecificOutput"',
    ],
  ];

  return strongest(
    spellings.flatMap(([value, holder, flaw]) => {
      const decision = DECISIONS.get(textIn(value).toLowerCase());
      const reasons = [holder, json].flatMap((place) => [place.permissionDecisionReason, place.reason]);
      return decision ? [{ decision, reason: reasons.map(textIn).find(Boolean) ?? '', flaw }] : [];
    }),
  );
}

/** A refusal that stands on its own lines in output that is not one JSON object. */
export function strayRefusalIn(output: string, event: string, mayStop: boolean): Refusal | undefined {
  const objects = objectsOnOwnLines(output, LOOKS_LIKE_REFUSAL);
  const refusals = objects.flatMap((json) => refusalIn(json, event) ?? []);
  // On Stop a block means "go on", the opposite of what such a hook wants.
  const stop = mayStop && event !== 'Stop' ? strayStopIn(output) : undefined;
  if (stop) refusals.push({ decision: 'block', reason: textIn(stop.stopReason) });
  const refusal = strongest(refusals);
  return refusal && { ...refusal, flaw: 'is mixed with other output' };
}

export function strayStopIn(output: string): Json | undefined {
  return objectsOnOwnLines(output, /"continue"\s*:\s*false/).find((json) => json.continue === false);
}

function strongest(refusals: Refusal[]): Refusal | undefined {
  return refusals.find(({ decision }) => decision === 'block') ?? refusals[0];
}
