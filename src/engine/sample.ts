import path from 'node:path';
import type { HookEvent, ToolInput } from '../api';
import { isToolEvent, kindOf } from '../hooks/events';
import type { Hook } from '../hooks/hook';
import { compileMatcher, CORE_TOOLS, properToolName, testMatcher } from '../hooks/match/matcher';
import { parseRule } from '../hooks/match/rule';

/** An event that the hook is likely to apply to, as a start for the user to edit. */
export function sampleEventFor(hook: Hook, cwd: string): HookEvent {
  const firstFitting = (choices: string[]): string | undefined =>
    choices.find((choice) => testMatcher(hook.matcher, choice));
  const { subject, sample } = kindOf(hook.event);
  const matcher = compileMatcher(hook.matcher);
  const names = matcher.kind === 'names' ? matcher.names : [];
  if (!isToolEvent(hook.event)) {
    const values = subject?.values ?? names;
    const value = firstFitting(values) ?? values[0];
    return {
      hook_event_name: hook.event,
      ...sample,
      ...(subject && value && { [subject.field]: value }),
    } as HookEvent;
  }

  const { condition } = hook;
  const rule = condition?.kind === 'rule' ? parseRule(condition.text) : undefined;
  const tool_name = properToolName(rule?.tool ?? firstFitting([...CORE_TOOLS, ...names]) ?? 'Bash');
  const tool_input = inputFor(tool_name, rule ? rule.pattern : condition?.text, cwd);
  return { hook_event_name: hook.event, tool_name, tool_input, tool_use_id: 'test', ...sample } as HookEvent;
}

function inputFor(tool: string, pattern: string | undefined, cwd: string): ToolInput {
  const name = pattern?.replace(/\*\*\//g, '').replace(/\*+/g, 'example');
  const file_path = path.join(cwd, name ?? 'example.txt');
  const inputs: Record<string, ToolInput | undefined> = {
    Bash: { command: pattern?.replace(/:?\*/g, '').trim() || 'ls' },
    Read: { file_path },
    Write: { file_path, content: 'Hello\n' },
    Edit: { file_path, old_string: 'Hello', new_string: 'Goodbye' },
    Glob: { pattern: '**/*' },
    Grep: { pattern: 'TODO' },
  };
  return inputs[tool] ?? {};
}
