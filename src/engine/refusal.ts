import { isRecord, parseRecord } from '../base/values';
import { kindOf } from '../hooks/events';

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
    if (!kindOf(event).permits) return `uses "permissionDecision", which ${event} does not have`;
    return ['deny', 'ask'].includes(String(specific.permissionDecision))
      ? undefined
      : 'should say "deny" or "ask"';
  };
  const inner = isRecord(specific.decision) ? specific.decision : {};
  const spellings: [value: unknown, holder: Json, flaw: string | undefined][] = [
    [specific.permissionDecision, specific, permissionFlaw()],
    [json.decision, json, json.decision === 'block' ? undefined : 'should say "decision": "block"'],
    [json.permissionDecision, json, 'has "permissionDecision" outside "hookSpecificOutput"'],
    [
      inner.behavior ?? specific.decision,
      { ...specific, reason: specific.reason ?? inner.message },
      kindOf(event).approves ? undefined : 'has "decision" inside "hookSpecificOutput"',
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
  const stop = mayStop && !kindOf(event).endsTurn ? strayStopIn(output) : undefined;
  if (stop) refusals.push({ decision: 'block', reason: textIn(stop.stopReason) });
  const refusal = strongest(refusals);
  return refusal && { ...refusal, flaw: 'is mixed with other output' };
}

/** The refusal in JSON whose middle was dropped for its length. If neither end says, it may have been there. */
export function cutRefusalIn(output: string): Refusal | undefined {
  if (!output.trimStart().startsWith('{') && !LOOKS_LIKE_REFUSAL.test(output)) return undefined;
  const blocks = /(?:decision|behavior)"\s*:\s*"\s*(?:deny|block)/i.test(output);
  if (!blocks && /decision"\s*:\s*"(?:allow|approve)/i.test(output)) return undefined;
  const reason = /reason"\s*:\s*"((?:[^"\\]|\\.){1,1000})/i.exec(output)?.[1];
  return {
    decision: blocks ? 'block' : 'ask',
    reason: reason ?? "A guard's answer was too long to be read.",
  };
}

export function strayStopIn(output: string): Json | undefined {
  return objectsOnOwnLines(output, /"continue"\s*:\s*false/).find((json) => json.continue === false);
}

function strongest(refusals: Refusal[]): Refusal | undefined {
  return refusals.find(({ decision }) => decision === 'block') ?? refusals[0];
}

/** Nested deeper than any answer is. Skipping such objects keeps the scan linear. */
const MAX_HEIGHT = 12;

/** The JSON objects that stand on lines of their own among other output, and that `wanted` finds a hint in. */
function objectsOnOwnLines(output: string, wanted: RegExp): Record<string, unknown>[] {
  if (!wanted.test(output)) return [];
  const candidates: string[] = [];
  const open: { at: number; startsLine: boolean; height: number }[] = [];
  let offset = 0;

  for (const line of output.split('\n')) {
    const [first, last] = [line.length - line.trimStart().length, line.trimEnd().length - 1];
    let inString = false; // A JSON string cannot span lines, so a stray quote confuses only its own.
    for (let index = first; index <= last; index++) {
      const char = line[index];
      if (inString && char === '\\') index++;
      else if (char === '"') inString = !inString;
      else if (!inString && char === '{')
        open.push({ at: offset + index, startsLine: index === first, height: 1 });
      else if (!inString && char === '}') {
        const closed = open.pop();
        const parent = open.at(-1);
        if (closed && parent) parent.height = Math.max(parent.height, closed.height + 1);
        if (closed?.startsLine && index === last && closed.height <= MAX_HEIGHT) {
          const text = output.slice(closed.at, offset + index + 1);
          if (wanted.test(text)) candidates.push(text);
        }
      }
    }
    offset += line.length + 1;
  }
  return candidates.map(parseRecord).filter((json) => json !== undefined);
}
