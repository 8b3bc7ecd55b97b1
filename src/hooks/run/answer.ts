import type { Decision, RunResult, ToolInput } from '../../api';
import type { HookPowers } from '../../trust/decisions';
import { isGuardEvent } from '../events';
import type { Behaviour } from '../hook';
import { MAX_REMINDER_CHARS } from '../limits';
import type { JobResult } from '../process/runner';
import { count, cut } from '../text';
import { parseRecord } from '../values';
import { readFields } from './answerFields';
import { LOOKS_LIKE_REFUSAL, refusalIn, strayRefusalIn, strayStopIn, textIn, type Json } from './refusal';

/** What one run of one hook says. */
export interface Answer {
  result: RunResult;
  decision: Decision;
  reason: string;
  context?: string;
  updatedInput?: ToolInput;
  /** For the user, not the model. */
  message?: string;
  /** How the hook failed, as a sentence. */
  failure?: string;
  warnings: string[];
}

const RESULTS = { ask: 'asked', block: 'blocked', halt: 'halted' } as const;
const NO_REASON = 'The hook gave no reason.';

export function readAnswer(hook: Behaviour, run: JobResult, powers: HookPowers): Answer {
  const answer: Answer = { result: 'ran', decision: 'proceed', reason: '', warnings: [] };
  if (run.end === 'cancelled') return { ...answer, result: 'cancelled' };
  if (run.cut) answer.warnings.push('Its output was too long: only the first and last 512 KiB were read.');

  const stdout = run.stdout.trim();
  const json = stdout.startsWith('{') ? parseRecord(stdout) : undefined;
  if (json) readFields(answer, json, hook.event, powers);
  const refused = readRefusal(answer, hook, run, json, powers);
  // Quotes in a reason that was pasted in unescaped are the usual way for a refusal to break.
  const triedToRefuse = hook.event !== 'SessionStart' && LOOKS_LIKE_REFUSAL.test(stdout);
  if (!refused) readFailure(answer, hook, run, !json && (stdout.startsWith('{') || triedToRefuse));
  if (!refused && !answer.failure) warnOfUnread(answer, run, json);

  const plainReminder =
    !json && !refused && !answer.failure && /^(SessionStart|UserPromptSubmit)$/.test(hook.event);
  if (plainReminder && stdout) answer.context = stdout;
  const stop = json ?? (powers === 'limited' ? strayStopIn(run.stdout) : undefined);
  if (stop?.continue === false) readHalt(answer, stop, powers);

  answer.reason = bounded(answer, 'reason', answer.reason);
  answer.context &&= bounded(answer, 'reminder', answer.context);
  if (answer.result === 'ran' && answer.context) answer.result = 'reminded';
  return answer;
}

/** True if the hook blocks or asks. */
function readRefusal(
  answer: Answer,
  hook: Behaviour,
  run: JobResult,
  json: Json | undefined,
  powers: HookPowers,
): boolean {
  const refusal = json
    ? refusalIn(json, hook.event)
    : strayRefusalIn(run.stdout, hook.event, powers === 'full');
  if (refusal?.flaw)
    answer.warnings.push(`Its refusal ${refusal.flaw}. It counts here, but Claude Code may miss it.`);

  const failed = run.exitCode !== 0;
  const [stdout, stderr] = [json || refusal ? '' : run.stdout.trim(), run.stderr.trim()];
  if (hook.anyExitBlocks && failed && run.end === 'exited') {
    decide(answer, 'block', refusal?.reason || [stdout, stderr].filter(Boolean).join('\n') || NO_REASON);
    return true;
  }
  if (run.exitCode === 2 || refusal?.decision === 'block' || (refusal && failed && failsClosed(hook))) {
    decide(answer, 'block', refusal?.reason || stderr || stdout || NO_REASON);
    return true;
  }
  if (!refusal) return false;

  if (!isGuardEvent(hook.event)) {
    answer.warnings.push(
      `It asked for approval, but on ${hook.event} there is no step to approve. ${refusal.reason}`.trim(),
    );
    return false;
  }
  decide(answer, 'ask', refusal.reason || 'A hook asks for your approval.');
  return true;
}

/** An answer in the wrong place is not obeyed, and its author must learn that. */
function warnOfUnread(answer: Answer, { stdout, stderr }: JobResult, json: Json | undefined): void {
  if (LOOKS_LIKE_REFUSAL.test(stderr))
    answer.warnings.push('Its refusal was ignored: JSON is read from stdout, not stderr.');
  if (!json && /"hookSpecificOutput"\s*:|"continue"\s*:\s*false/.test(stdout)) {
    answer.warnings.push('Its JSON answer was not used, because there is other output beside it.');
  }
}

function decide(answer: Answer, decision: keyof typeof RESULTS, reason: string): void {
  answer.result = RESULTS[decision];
  answer.decision = decision;
  answer.reason = reason;
}

function failsClosed(hook: Behaviour): boolean {
  return hook.onFailure === 'block' && hook.event !== 'Stop' && !hook.async;
}

function readFailure(answer: Answer, hook: Behaviour, run: JobResult, brokenJson: boolean): void {
  const detail = cut(run.stderr.trim() || run.stdout.trim(), 2000);
  const fail = (result: RunResult, what: string): void => {
    answer.result = result;
    answer.failure = detail ? `${what}: ${detail}` : `${what}.`;
    answer.decision = failsClosed(hook) ? 'block' : 'proceed';
    if (failsClosed(hook)) answer.reason = `A hook that must succeed did not. ${answer.failure}`;
  };
  if (run.end === 'could-not-run') fail('could-not-run', 'Could not run');
  else if (run.end === 'timed-out') fail('timed-out', `Timed out after ${hook.timeoutMs / 1000} s`);
  else if (run.exitCode !== 0) fail('failed', `Failed with exit code ${run.exitCode}`);
  else if (brokenJson) fail('failed', 'Its answer is not valid JSON');
}

function readHalt(answer: Answer, json: Json, powers: HookPowers): void {
  const reason = textIn(json.stopReason) || answer.reason || 'A hook ended the turn.';
  if (powers === 'full') return decide(answer, 'halt', reason);
  answer.warnings.push(
    `It asked to stop, which hookline.hookPowers "limited" does not allow: ${cut(reason, 500)}`,
  );
  if (answer.decision === 'allow') answer.decision = 'proceed';
  if (answer.result === 'ran') answer.result = 'halted';
}

function bounded(answer: Answer, what: string, text: string): string {
  if (text.length <= MAX_REMINDER_CHARS) return text;
  const note = `cut from ${count(text.length, 'character')} to ${MAX_REMINDER_CHARS.toLocaleString('en-US')}`;
  answer.warnings.push(`Its ${what} was ${note}.`);
  return `${text.slice(0, MAX_REMINDER_CHARS)}\n[This ${what} was ${note}.]`;
}
