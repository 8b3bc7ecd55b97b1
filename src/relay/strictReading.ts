import type { HookEvent } from '../api';
import { subjectOf, toolOf } from '../hooks/events';
import { fitsAsWritten } from '../hooks/match/matcher';
import { parseRule } from '../hooks/match/rule';
import { fits } from '../hooks/match/wildcard';
import { parseShell } from '../hooks/shell/line';
import type { PlacedHook } from '../hooks/sources/group';

/**
 * Whether an agent that reads Claude Code's format to the letter would load the hook, and run it on an event that
 * it fits. Hookline forgives more in a file, and sees through more in a command.
 */
export function readsAlike({ file: { content }, hook }: PlacedHook, event?: HookEvent): boolean {
  if (!content || content.document.hasSlips) return false;
  if (content.problems.some(({ severity, dropsHooks }) => severity === 'error' && dropsHooks)) return false;
  const subject = event && subjectOf(event);
  if (subject !== undefined && !fitsAsWritten(hook.matcher, subject)) return false;
  const command = event && toolOf(event)?.tool_input.command;
  const pattern = hook.condition && parseRule(hook.condition.text)?.pattern;
  if (typeof command !== 'string' || !pattern) return true;
  return parseShell(command).commands.some(({ words }) => {
    const text = words.map((word) => word.text).join(' ');
    return [text, `${text} `].some((spelling) => fits(pattern.replace(/:\*$/, ' *').split('*'), spelling));
  });
}
