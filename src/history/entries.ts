// What the journal holds. Everything in it is redacted, bounded and free of invisible characters before it is stored.
import type { RunResult } from '../api';
import { newId } from '../base/hash';
import { cut, visibleLine, visibleText } from '../base/text';
import { getOrAdd } from '../base/values';
import type { EventTrace, Run } from '../engine/engine';
import { HOOK_REASONS, type HookReason } from '../engine/plan';
import { redactOutput } from '../hooks/redact';
import { RESULTS, type StoredRun } from './runs';

const MAX_DETAIL_CHARS = 1000;
const MAX_INPUT_CHARS = 2000;
const MAX_TRACED_CHARS = 400;

/** Runs that came through the first release's inbox have only what Recent runs shows. */
export interface JournalRun
  extends StoredRun, Partial<Pick<Run, 'session' | 'folder' | 'event' | 'command'>> {
  input?: string;
}

export function toStoredRun({ agent, tool, detail, session, input, ...run }: Run): JournalRun {
  return {
    ...run,
    id: newId(),
    agent: cut(visibleLine(agent), 60),
    session: cut(visibleLine(session), 100),
    tool: tool && cut(visibleLine(tool), 100),
    detail: detail ? safeText(detail, MAX_DETAIL_CHARS) : undefined,
    input: input && safeText(JSON.stringify(input), MAX_INPUT_CHARS),
  };
}

const safeDetails = new Map<string, string>();

export function toStoredTrace({ agent, subject, hooks, ...trace }: EventTrace): EventTrace {
  // The same matchers come back at every event.
  const safe = (detail: string): string =>
    getOrAdd(safeDetails, detail, () => safeText(detail, MAX_TRACED_CHARS), 2000);
  return {
    ...trace,
    agent: cut(visibleLine(agent), 60),
    subject: subject && cut(visibleLine(subject), 100),
    hooks: hooks.map(([id, reason, detail]) => (detail ? [id, reason, safe(detail)] : [id, reason])),
  };
}

/** The journal is read often and in bulk, so its entries get only a quick look. */
export function isRun(entry: object): entry is JournalRun {
  const { id, hookId, at, agent, result, ms } = entry as Record<string, unknown>;
  return (
    [id, hookId, agent].every((text) => typeof text === 'string') &&
    typeof at === 'number' &&
    typeof ms === 'number' &&
    RESULTS.includes(result as RunResult)
  );
}

export function isTrace(entry: object): entry is EventTrace {
  const { id, at, agent, event, hooks } = entry as Record<string, unknown>;
  const isFate = (fate: unknown): boolean =>
    Array.isArray(fate) && HOOK_REASONS.includes(fate[1] as HookReason);
  return (
    [id, agent, event].every((text) => typeof text === 'string') &&
    typeof at === 'number' &&
    Array.isArray(hooks) &&
    hooks.every(isFate)
  );
}

/** Cutting after redacting keeps half a secret from showing; the first cut bounds the work. */
function safeText(text: string, maxChars: number): string {
  return cut(visibleText(redactOutput(text.slice(0, maxChars * 8))), maxChars);
}
