import { isFailure } from '../base/results';
import type { Case } from '../hooks/cases';
import { redactOutput, shownCommand } from '../hooks/redact';
import type { HookSession } from './session';

export interface Verdict {
  name: string;
  passed: boolean;
  expected: string;
  /** The decision, or `error` for a case that cannot be run. */
  got: string;
  reason: string;
  /** Why it failed, and then what else the hooks had to say. */
  messages: string[];
}

const NOTHING_RAN = 'No hook ran and no rule fits. Compare the event with "hookline list".';

/** Async hooks decide nothing, so a case does not start them. */
export const CASE_OPTIONS = { agent: 'Test', test: true, handOver: (): void => undefined };

/** Takes a case through the session's real hooks and trust. */
export async function runCase(
  { name, expect, reason: wanted, event }: Case,
  session: HookSession,
  signal?: AbortSignal,
): Promise<Verdict> {
  const facts = { name, expected: expect };
  if (event instanceof Error)
    return { ...facts, passed: false, got: 'error', reason: '', messages: [event.message] };
  const { decision, reason, warnings, withheld, runs } = await session.fire(event, signal);
  // A guard that crashes lets every call go, or stops every call. Only a reason tells that from its work.
  const failed = wanted ? [] : runs.filter(isFailure);
  const faults = [
    ...(decision === expect ? [] : [`The decision is ${decision}, not ${expect}.`]),
    ...(decision === expect && wanted !== undefined && !reason.includes(wanted)
      ? [`The reason lacks "${wanted}".`]
      : []),
    ...withheld.map((hook) => `A hook that it matches is withheld (${hook.reason}): ${hook.command}`),
    ...failed.map(({ command }) => `A hook that it matches failed: ${shownCommand({ command })}`),
  ];
  const isUnmatched = decision !== expect && decision === 'proceed' && runs.length + withheld.length === 0;
  const messages = [...faults, ...(isUnmatched ? [NOTHING_RAN] : []), ...warnings].map(redactOutput);
  return { ...facts, passed: faults.length === 0, got: decision, reason: redactOutput(reason), messages };
}
