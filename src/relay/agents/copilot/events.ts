import type { HookEvent, ToolInput } from '../../../api';
import { messageOf } from '../../../base/errors';
import { isRecord } from '../../../base/values';
import { isToolEvent, parseEvent } from '../../../hooks/events';
import type { Payload, Site, Step } from '../../adapter';
import { callsOf, type CopilotCall } from './tools';

const SHELL_END = /\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>\s*$/;

export function stepsOf(payload: Payload, site: Site): Step[] {
  const { hook_event_name, tool_name: name, tool_input: args } = payload;
  const eventWith = (fields: object): HookEvent => parseEvent({ hook_event_name, cwd: site.cwd, ...fields });
  if (!isToolEvent(String(hook_event_name))) return [{ event: eventWith(chatFields(payload)) }];
  if (typeof name !== 'string') throw new Error('The event names no tool.');

  const stepOf = (call: CopilotCall): Step => ({
    event: eventWith({ tool_name: call.name, tool_input: call.input, ...resultFields(payload, call) }),
    toArgs: call.toArgs,
  });
  try {
    return callsOf(name, args, site).map(stepOf);
  } catch (error) {
    // Hooks still see it, so that a refusal of the whole tool holds.
    const fault = `Hookline cannot translate this ${name} call for your hooks. ${messageOf(error)}`;
    return [{ ...stepOf({ name, input: isRecord(args) ? args : { input: args } }), fault }];
  }
}

function chatFields(payload: Payload): object {
  const { source, reason, prompt, stop_hook_active, last_assistant_message } = payload;
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { source: source === 'new' ? 'startup' : source };
    case 'SessionEnd':
      return { reason: reason === 'user_exit' ? 'prompt_input_exit' : 'other' };
    case 'Stop':
      return { stop_hook_active, last_assistant_message };
    default:
      return { prompt };
  }
}

function resultFields({ hook_event_name, tool_result: result, error }: Payload, call: CopilotCall): object {
  if (hook_event_name === 'PreToolUse') return {};
  if (hook_event_name === 'PostToolUseFailure') return { error };
  const given = isRecord(result) ? result.text_result_for_llm : result;
  const text = typeof given === 'string' ? given : '';
  if (call.name !== 'Bash') return { tool_response: responseOf(call, text) };

  // To Copilot a command has succeeded whatever its exit code.
  const [, exitCode = '0'] = SHELL_END.exec(text) ?? [];
  const stdout = text.replace(SHELL_END, '');
  return exitCode === '0'
    ? { tool_response: { stdout, stderr: '', interrupted: false } }
    : { hook_event_name: 'PostToolUseFailure', error: `Exit code ${exitCode}\n${stdout}`.trimEnd() };
}

function responseOf({ name, input }: CopilotCall, text: string): ToolInput {
  const filePath = input.file_path;
  if (name === 'Read') return { type: 'text', file: { filePath, content: text } };
  if (name === 'Write') return { type: 'create', filePath, content: input.content };
  if (name === 'Edit') return { filePath, oldString: input.old_string, newString: input.new_string };
  return { content: text };
}
