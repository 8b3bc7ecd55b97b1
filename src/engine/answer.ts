import { constants } from 'node:os';
import type { Decision, RunResult, ToolInput } from '../api';
import { count, cut } from '../base/text';
import { isRecord, parseRecord } from '../base/values';
import { kindOf } from '../hooks/events';
import type { Behaviour } from '../hooks/hook';
import { MAX_REMINDER_CHARS } from '../hooks/limits';
import type { JobResult } from '../process/runner';
import type { HookPowers } from '../trust/decisions';
import { outputOf } from './failure';
import {
  cutRefusalIn,
  type Json,
  LOOKS_LIKE_REFUSAL,
  refusalIn,
  specificOutputOf,
  strayRefusalIn,
  strayStopIn,
  textIn,
} from './refusal';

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
  /** The same for a place that says already how the run ended: its cause, then the end of its output. */
  cause?: string;
  warnings: string[];
  /** It may have meant to refuse, so no hook's allow counts. */
  unclear?: boolean;
}

const RESULTS = { ask: 'asked', block: 'blocked', halt: 'halted' } as const;
const NO_REASON = 'The hook gave no reason.';

const KNOWN_FIELDS = new Set(
  `continue stopReason suppressOutput systemMessage decision reason hookSpecificOutput hookEventName async
  asyncTimeout additionalContext permissionDecision permissionDecisionReason updatedInput`.split(/\s+/),
);
/** How bash, dash, zsh, env and PowerShell say it. Bash says the same of a path as of a missing log, so its form must tell. */
const MISSING_PROGRAM =
  /(?:line |: )\d+: ([^\s:]+): (?:command )?not found$|^(?:\S*\/)?(?:ba)?sh: ([^\s:]+): (?:command )?not found$|command not found: (\S+)|env: \W?([\w.+-]+)\W?: No such file|'([^'\n]+)' is not recognized as|line \d+: (\S*bin\/[^\s:/]+|[^\s:]+\.(?:ba)?sh): No such file/m;

/** Bash goes on after this in a substitution, an `eval`, a sourced file or an inner shell. */
const UNPARSED =
  /^\S[^\n]{0,300}?: (?:line )?\d+: (?:[Ss]yntax error|unexpected (?:EOF|token|argument)|conditional binary operator|bad substitution)/m;

/** The output after its first line, if that line sends the hook to the background. */
export function afterAsyncLine(stdout: string): string | undefined {
  const [first = ''] = stdout.trimStart().split('\n', 1);
  return first.includes('"async"') && parseRecord(first)?.async === true && !LOOKS_LIKE_REFUSAL.test(first)
    ? stdout.trimStart().slice(first.length)
    : undefined;
}

export function readAnswer(hook: Behaviour, run: JobResult, powers: HookPowers): Answer {
  const rest = hook.async ? undefined : afterAsyncLine(run.stdout);
  if (rest !== undefined) return readAnswer({ ...hook, async: true }, { ...run, stdout: rest }, powers);
  const answer: Answer = { result: 'ran', decision: 'proceed', reason: '', warnings: [] };
  if (run.end === 'cancelled') return { ...answer, result: 'cancelled' };
  if (run.cut) doubt(answer, 'Its output was too long: only the first and last 512 KiB were read.');
  if (run.unfinished) doubt(answer, 'It exited, but its output had not come through its pipe in time.');

  const stdout = ((hook.async && afterAsyncLine(run.stdout)) || run.stdout).trim();
  const json = stdout.startsWith('{') ? parseRecord(stdout) : undefined;
  if (json) readFields(answer, json, hook.event, powers);
  const refused = readRefusal(answer, hook, run, json, powers);
  // Quotes in a reason that was pasted in unescaped are the usual way for a refusal to break.
  const triedToRefuse = !kindOf(hook.event).opensSession && LOOKS_LIKE_REFUSAL.test(stdout);
  if (!refused) readFailure(answer, hook, run, !json && (stdout.startsWith('{') || triedToRefuse));
  if (!refused && !answer.failure) warnOfUnread(answer, hook.event, run, json);

  const plainReminder = !json && !refused && !answer.failure && kindOf(hook.event).printsReminders;
  if (plainReminder && stdout) answer.context = stdout;
  const stop = json ?? (powers === 'limited' ? strayStopIn(run.stdout) : undefined);
  if (stop?.continue === false) readHalt(answer, stop, powers);

  answer.reason = bounded(answer, 'reason', answer.reason);
  answer.context &&= bounded(answer, 'reminder', answer.context);
  if (answer.result === 'ran' && answer.context) answer.result = 'reminded';
  return hook.async ? withoutDecision(answer) : answer;
}

/** An async hook decides nothing: its objection reaches the model as a reminder. */
function withoutDecision(answer: Answer): Answer {
  const objection = answer.decision === 'block' || answer.decision === 'ask' ? answer.reason : undefined;
  const context = [answer.context, objection].filter(Boolean).join('\n') || undefined;
  return { ...answer, decision: 'proceed', updatedInput: undefined, context };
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
    : (strayRefusalIn(run.stdout, hook.event, powers === 'full') ??
      (run.cut && kindOf(hook.event).block ? cutRefusalIn(run.stdout) : undefined));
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

  // The user is about to be asked anyway, so this only voids the other hooks' allows.
  if (kindOf(hook.event).approves) return (answer.unclear = true);
  if (!kindOf(hook.event).guards) {
    answer.warnings.push(
      `It asked for approval, but on ${hook.event} there is no step to approve. ${refusal.reason}`.trim(),
    );
    return false;
  }
  decide(answer, 'ask', refusal.reason || 'A hook asks for your approval.');
  return true;
}

/** An answer in the wrong place is not obeyed, and its author must learn that. */
function warnOfUnread(
  answer: Answer,
  event: string,
  { stdout, stderr }: JobResult,
  json: Json | undefined,
): void {
  if (LOOKS_LIKE_REFUSAL.test(stderr))
    doubt(answer, 'Its refusal was ignored: JSON is read from stdout, not stderr.');
  if (!json && /"hookSpecificOutput"\s*:|"continue"\s*:\s*false/.test(stdout))
    doubt(answer, 'Its JSON answer was not used, because there is other output beside it.');
  if (json && isUnknownAnswer(json)) {
    const form = kindOf(event).permits
      ? {
          hookSpecificOutput: {
            hookEventName: event,
            permissionDecision: 'deny',
            permissionDecisionReason: '…',
          },
        }
      : { decision: 'block', reason: '…' };
    doubt(
      answer,
      `Its answer ${cut(JSON.stringify(json), 200)} means nothing here. To block, exit with 2 or print ${JSON.stringify(form)}.`,
    );
  }
}

/** Whether the JSON has no known field, or says something like "no" in a way that is not known. */
function isUnknownAnswer(json: Json): boolean {
  const fields = [json, specificOutputOf(json)].flatMap((place) => Object.entries(place));
  const says = ([name, value]: [string, unknown]): string =>
    typeof value === 'boolean' ? `${value ? '' : 'not '}${name}` : textIn(value);
  const unknown = fields.filter(([name]) => name === 'decision' || !KNOWN_FIELDS.has(name));
  return (
    (fields.length > 0 && !fields.some(([name]) => KNOWN_FIELDS.has(name))) ||
    unknown.some((field) =>
      /^(block|den(y|ied)|reject|refuse|cancel|not (allow|approve|ok))\w*$/i.test(says(field)),
    )
  );
}

function doubt(answer: Answer, warning: string): void {
  answer.warnings.push(warning);
  answer.unclear = true;
}

function decide(answer: Answer, decision: keyof typeof RESULTS, reason: string): void {
  answer.result = RESULTS[decision];
  answer.decision = decision;
  answer.reason = reason;
}

function failsClosed(hook: Behaviour): boolean {
  return hook.onFailure === 'block' && !kindOf(hook.event).endsTurn && !hook.async;
}

function readFailure(answer: Answer, hook: Behaviour, run: JobResult, brokenJson: boolean): void {
  const fail = (result: RunResult, what: string, isNews: boolean): void => {
    const output = outputOf(run, !isNews || run.end === 'could-not-run');
    answer.result = result;
    answer.failure = output ? `${what}: ${output}` : `${what}.`;
    answer.cause = isNews || !output ? answer.failure : output;
    answer.decision = failsClosed(hook) ? 'block' : 'proceed';
    if (failsClosed(hook)) answer.reason = `A hook that must succeed did not. ${answer.failure}`;
  };
  // A script goes on after such an error, and then usually finds nothing to object to.
  const output = `${run.stderr.slice(-4000)}\n${run.stdout.startsWith('{') ? '' : run.stdout.slice(-4000)}`;
  const passes = kindOf(hook.event).guards && run.exitCode === 0;
  const missing = passes && MISSING_PROGRAM.exec(output)?.slice(1).find(Boolean);
  const signal = Object.entries(constants.signals).find(([, number]) => number + 128 === run.exitCode)?.[0];
  if (run.end === 'could-not-run') fail('could-not-run', 'Could not run', false);
  else if (run.end === 'timed-out') fail('timed-out', `Timed out after ${hook.timeoutMs / 1000} s`, true);
  else if (missing) fail('failed', `Failed, because the program ${missing} was not found`, true);
  else if (passes && UNPARSED.test(run.stderr.slice(-4000)))
    fail('failed', 'Failed, because the shell could not parse a part of it', true);
  else if (signal)
    fail('failed', `Failed with exit code ${run.exitCode}, which means that ${signal} ended it`, true);
  else if (run.exitCode !== 0) fail('failed', `Failed with exit code ${run.exitCode}`, false);
  else if (brokenJson) fail('failed', 'Its answer is not valid JSON', true);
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

/** Reads the fields that, unlike a refusal, count only in their proper place. */
function readFields(answer: Answer, json: Json, event: string, powers: HookPowers): void {
  answer.message = cut(textIn(json.systemMessage), MAX_REMINDER_CHARS) || undefined;
  if (kindOf(event).permits && json.decision === 'approve') answer.decision = 'allow';

  const specific = specificOutputOf(json);
  const wellFormed = specific.hookEventName === event;
  const misplaced = misplacedFields(json, specific, wellFormed);
  for (const name of misplaced) {
    answer.warnings.push(
      `Its "${name}" was ignored: it belongs in "hookSpecificOutput" with "hookEventName": "${event}".`,
    );
  }

  answer.context = textIn(specific.additionalContext) || textIn(json.additionalContext) || undefined;
  if (wellFormed && kindOf(event).permits) {
    readPermission(answer, specific.permissionDecision, refusalIn(json, event) !== undefined);
    readRewrite(answer, specific.updatedInput, powers);
  }
  if (wellFormed && kindOf(event).approves && isRecord(specific.decision))
    readApproval(answer, specific.decision);
  // An allow is meant for the rewritten input, not for the one that would run.
  if (misplaced.includes('updatedInput')) answer.decision = 'proceed';
}

function misplacedFields(json: Json, specific: Json, wellFormed: boolean): string[] {
  const wrongPlaces = wellFormed ? [json] : [json, specific];
  const rewriteLost =
    wrongPlaces.some((place) => place.updatedInput) && !(wellFormed && specific.updatedInput);
  const allowLost = wrongPlaces.some((place) => place.permissionDecision === 'allow');
  return [...(rewriteLost ? ['updatedInput'] : []), ...(allowLost ? ['permissionDecision'] : [])];
}

function readPermission(answer: Answer, permission: unknown, refuses: boolean): void {
  if (permission === 'allow') answer.decision = 'allow';
  else if (permission != null && !refuses) {
    answer.decision = 'proceed';
    doubt(answer, `Its "permissionDecision" was ignored: it must be "allow", "deny" or "ask".`);
  }
}

function readApproval(answer: Answer, { behavior, updatedInput }: Json): void {
  if (behavior !== 'allow') return;
  if (updatedInput == null) answer.decision = 'allow';
  else
    answer.warnings.push(
      'Its allow does not count, since no guard would see its "updatedInput". Rewrite on PreToolUse.',
    );
}

function readRewrite(answer: Answer, input: unknown, powers: HookPowers): void {
  if (input == null) return;
  if (isRecord(input) && powers === 'full') {
    answer.updatedInput = input;
    return;
  }
  answer.decision = 'proceed';
  const why = isRecord(input) ? 'hookline.hookPowers is "limited"' : 'it must be an object';
  answer.warnings.push(`Its "updatedInput" was not used: ${why}.`);
}
