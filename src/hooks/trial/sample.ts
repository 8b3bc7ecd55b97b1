import path from 'node:path';
import type { HookEvent, ToolInput } from '../../api';
import type { Hook } from '../hook';
import { compileMatcher, CORE_TOOLS, properToolName, testMatcher } from '../match/matcher';
import { parseRule } from '../match/rule';

/** An event that the hook is likely to apply to, as a start for the user to edit. */
export function sampleEventFor(hook: Hook, cwd: string): HookEvent {
  const firstFitting = (choices: string[]): string | undefined =>
    choices.find((choice) => testMatcher(hook.matcher, choice));
  switch (hook.event) {
    case 'SessionStart':
      return {
        hook_event_name: hook.event,
        source: firstFitting(['startup', 'resume', 'clear']) ?? 'startup',
      };
    case 'SessionEnd':
      return { hook_event_name: hook.event, reason: firstFitting(['other', 'clear']) ?? 'other' };
    case 'UserPromptSubmit':
      return { hook_event_name: hook.event, prompt: 'Fix the failing test.' };
    case 'Stop':
      return { hook_event_name: hook.event, stop_hook_active: false, last_assistant_message: 'Done.' };
  }

  const { condition } = hook;
  const rule = condition?.kind === 'rule' ? parseRule(condition.text) : undefined;
  const matcher = compileMatcher(hook.matcher);
  const tool_name = properToolName(
    rule?.tool ?? firstFitting([...CORE_TOOLS, ...(matcher.kind === 'names' ? matcher.names : [])]) ?? 'Bash',
  );
  const call = {
    tool_name,
    tool_input: inputFor(tool_name, rule ? rule.pattern : condition?.text, cwd),
    tool_use_id: 'test',
  };
  if (hook.event === 'PostToolUse') return { hook_event_name: hook.event, ...call, tool_response: {} };
  if (hook.event === 'PostToolUseFailure')
    return { hook_event_name: hook.event, ...call, error: 'Exit code 1' };
  return { hook_event_name: 'PreToolUse', ...call };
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
