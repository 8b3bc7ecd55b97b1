import type { HookEvent, ToolInput } from '../api';
import { absolutePath } from '../base/paths';
import { isToolEvent, kindOf } from '../hooks/events';
import type { Hook } from '../hooks/hook';
import { compileMatcher, CORE_TOOLS, properToolName, testMatcher } from '../hooks/match/matcher';
import type { Bases } from '../hooks/match/pathRule';
import { parseRule } from '../hooks/match/rule';

/** An event that the hook is likely to apply to, as a start for the user to edit. */
export function sampleEventFor(hook: Hook, bases: Bases): HookEvent {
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
  const tools = [...CORE_TOOLS, ...names, ...examplesOf(hook.matcher)];
  const named = rule && [rule.tool.replaceAll('*', 'example').replace(/^mcp__((?!__).)+$/, '$&__example')];
  const tool_name = properToolName(firstFitting([...(named ?? []), ...tools]) ?? 'Bash');
  const tool_input = inputFor(tool_name, rule ? rule.pattern : condition?.text, bases);
  return { hook_event_name: hook.event, tool_name, tool_input, tool_use_id: 'test', ...sample } as HookEvent;
}

/** Names that a regular expression may fit: its first choices, with a word for each gap. */
function examplesOf(matcher: string): string[] {
  return matcher
    .replace(/\((?:\?:)?([^()|]*)[^()]*\)\??/g, '$1')
    .split('|')
    .map((choice) => choice.replace(/(\.|\\w|\[[^\]]*\])[*+]\??/g, 'example').replace(/[\\^$]/g, ''))
    .flatMap((name) => [
      name.replace(/^mcp__((?!__).)*(__)?$/, (start) => `${start.replace(/__$/, '')}__example`),
      name,
    ]);
}

function inputFor(tool: string, pattern: string | undefined, bases: Bases): ToolInput {
  const name = pattern
    ?.replace(/\{([^{},]*)[^{}]*\}/g, '$1')
    .replace(/\*\*\//g, '')
    .replace(/\*+/g, 'example')
    .replace(/\?/g, 'x')
    .replace(/\/$/, '/example');
  // One slash starts at the project, and two at the root.
  const file_path = absolutePath(name?.replace(/^\//, '') ?? 'example.txt', bases);
  const command = pattern
    ?.replace(/[: ]\*$/, '')
    .replace(/(?<=^| )\*(?= )/g, 'example')
    .replaceAll('*', '')
    .trim();
  const inputs: Record<string, ToolInput | undefined> = {
    Bash: { command: command || 'ls' },
    Read: { file_path },
    Write: { file_path, content: 'Hello\n' },
    Edit: { file_path, old_string: 'Hello', new_string: 'Goodbye' },
    Glob: { pattern: '**/*', ...(name && { path: file_path }) },
    Grep: { pattern: 'TODO', ...(name && { path: file_path }) },
    WebFetch: { url: `https://${name?.replace(/^domain:/, '') ?? 'example.com'}/`, prompt: 'Summarise it.' },
  };
  return inputs[tool] ?? {};
}
