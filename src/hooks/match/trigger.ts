import type { HookEvent } from '../../api';
import { memoize } from '../../base/values';
import { subjectOf, toolOf } from '../events';
import type { Trigger } from '../hook';
import { type Call, callOf } from './call';
import { compileMatcher, testMatcher } from './matcher';
import type { Bases } from './pathRule';
import { parseRule } from './rule';

/** `matcher` and `if` name the part that did not fit. `slow` counts as a match. */
export type Match = 'match' | 'slow' | 'matcher' | 'if';

export function isMatch(match: Match): match is 'match' | 'slow' {
  return match === 'match' || match === 'slow';
}

/** Returns a test of whether a hook of this event applies to it. Paths in its `if` start from any of `roots`. */
export function matchAgainst(
  event: HookEvent,
  bases: Bases,
): (trigger: Trigger, roots?: readonly string[]) => Match {
  const subject = subjectOf(event);
  const tool = toolOf(event);
  const call = tool && callOf(tool, bases);

  return ({ matcher, condition }, roots) => {
    const matched = subject === undefined || testMatcher(matcher, subject);
    if (!matched) return 'matcher';
    if (condition && !(call && conditionFits(condition, call, roots))) return 'if';
    return matched === 'slow' ? 'slow' : 'match';
  };
}

/** A guard runs on a call that may fit. Its allow counts only for one that fits beyond doubt. */
export function mayAllow(
  { matcher, condition }: Trigger,
  event: HookEvent,
  bases: Bases,
  roots?: readonly string[],
): boolean {
  const tool = toolOf(event);
  if (!tool || testMatcher(matcher, tool.tool_name) !== true) return false;
  if (!condition) return true;
  const call = callOf(tool, bases);
  if (condition.kind === 'substring') return call.plainlyContains(condition.text);
  const rule = ruleOf(condition);
  return rule !== undefined && call.plainlyFits(rule, roots);
}

/** Why a hook can never match, if its matcher or its `if` cannot be read. The end of a sentence. */
export function triggerFault({ matcher, condition }: Trigger): string | undefined {
  const compiled = compileMatcher(matcher);
  if (compiled.kind === 'invalid') return `its matcher is not a valid regular expression (${compiled.cause})`;
  return condition?.kind === 'rule' && !ruleOf(condition)
    ? 'its "if" is not a rule such as Bash(git push *)'
    : undefined;
}

const ruleOf = memoize((condition: { text: string }) => parseRule(condition.text));

/** A call that cannot be told to fit counts as fitting. */
function conditionFits(
  condition: NonNullable<Trigger['condition']>,
  call: Call,
  roots?: readonly string[],
): boolean {
  if (condition.kind === 'substring') return call.contains(condition.text);
  const rule = ruleOf(condition);
  return rule !== undefined && call.fits(rule, roots) !== false;
}
