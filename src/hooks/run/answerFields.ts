import type { HookPowers } from '../../trust/decisions';
import { MAX_REMINDER_CHARS } from '../limits';
import { cut } from '../text';
import { isRecord } from '../values';
import type { Answer } from './answer';
import { refusalIn, specificOutputOf, textIn, type Json } from './refusal';

/** Reads the fields that, unlike a refusal, count only in their proper place. */
export function readFields(answer: Answer, json: Json, event: string, powers: HookPowers): void {
  answer.message = cut(textIn(json.systemMessage), MAX_REMINDER_CHARS) || undefined;
  if (event === 'PreToolUse' && json.decision === 'approve') answer.decision = 'allow';

  const specific = specificOutputOf(json);
  const wellFormed = specific.hookEventName === event;
  const misplaced = misplacedFields(json, specific, wellFormed);
  for (const name of misplaced) {
    answer.warnings.push(
      `Its "${name}" was ignored: it belongs in "hookSpecificOutput" with "hookEventName": "${event}".`,
    );
  }

  if (wellFormed) answer.context = textIn(specific.additionalContext) || undefined;
  if (wellFormed && event === 'PreToolUse') {
    readPermission(answer, json, specific.permissionDecision);
    readRewrite(answer, specific.updatedInput, powers);
  }
  // An allow is meant for the rewritten input, not for the one that would run.
  if (misplaced.includes('updatedInput')) answer.decision = 'proceed';
}

function misplacedFields(json: Json, specific: Json, wellFormed: boolean): string[] {
  const wrongPlaces = wellFormed ? [json] : [json, specific];
  const lost = ['additionalContext', 'updatedInput'].filter(
    (name) => wrongPlaces.some((place) => place[name]) && !(wellFormed && specific[name]),
  );
  const allowLost = wrongPlaces.some((place) => place.permissionDecision === 'allow');
  return allowLost ? [...lost, 'permissionDecision'] : lost;
}

function readPermission(answer: Answer, json: Json, permission: unknown): void {
  if (permission === 'allow') answer.decision = 'allow';
  else if (permission != null && !refusalIn(json, 'PreToolUse')) {
    answer.decision = 'proceed';
    answer.warnings.push(`Its "permissionDecision" was ignored: it must be "allow", "deny" or "ask".`);
  }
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
