import { setTimeout as sleep } from 'node:timers/promises';
import type { ToolInput } from '../../../api';
import { lastRecords } from '../../../base/files';
import { hash } from '../../../base/hash';
import { isRecord } from '../../../base/values';
import { isToolEvent } from '../../../hooks/events';
import type { Dialect, Payload, Site, Step } from '../../adapter';
import {
  argsOf,
  type ClaudeCall,
  type Ending,
  eventOf,
  identifyByName,
  textField,
  toolSteps,
} from '../../translation';
import { copilotCalls } from './tools';

const SHELL_END = /\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>\s*$/;
const STILL_RUNNING = /<[^<>]*shellId: ([^\s>]+)[^<>]*>\s*$/;
const LOG_TAIL_BYTES = 1024 * 1024;
const LOG_PATIENCE_MS = 1000;

export function identifyInCopilot(given: Payload): ReturnType<Dialect['identify']> {
  const payload = inOneSpelling(given);
  const { event, cwd, sessionId } = identifyByName(payload);
  // A subagent's Stop is followed by a SubagentStop, which has its reply.
  const isRepeated = given.hook_event_name === 'Stop' && given.parent_agent_id !== undefined;
  return { event: isRepeated ? undefined : event, cwd, sessionId: payload.parent_agent_id ?? sessionId };
}

export async function copilotSteps(given: Payload, site: Site): Promise<Step[]> {
  const payload = inOneSpelling(given);
  const { hook_event_name: event, tool_name: name, tool_input: args } = payload;
  if (!isToolEvent(String(event)))
    return [{ event: eventOf(payload, site, await chatFields(payload, site)) }];
  if (event === 'PermissionRequest')
    return toolSteps(payload, site, () => [requestedCall(String(name), argsOf(args), site)]);

  const ending = event === 'PreToolUse' ? undefined : endingIn(payload);
  const steps = toolSteps(payload, site, () => copilotCalls(String(name), args, site), ending);
  return ending ? withBackground(payload, ending, steps, site) : steps;
}

/** Some events come in its older spelling whatever they are called in the file, and one has no name. */
function inOneSpelling(payload: Payload): Payload {
  const { hook_event_name: name, hookName, sessionId, toolName, toolInput, agentName, agent_id } = payload;
  const unnamed = hookName === 'permissionRequest' ? 'PermissionRequest' : agentName && 'SubagentStart';
  const hook_event_name = name === 'Stop' && agent_id ? 'SubagentStop' : (name ?? unnamed);
  return { session_id: sessionId, tool_name: toolName, tool_input: toolInput, ...payload, hook_event_name };
}

async function chatFields(payload: Payload, site: Site): Promise<object> {
  const { hook_event_name, source, reason, last_assistant_message: said, transcript_path } = payload;
  switch (hook_event_name) {
    case 'SessionStart':
      return { source: source === 'new' ? 'startup' : source };
    case 'SessionEnd':
      return { reason: reason === 'user_exit' ? 'prompt_input_exit' : 'other' };
    case 'Stop':
      return {
        last_assistant_message:
          said ?? (site.isHeard('Stop') ? await lastReplyIn(textField(transcript_path)) : undefined),
      };
    default:
      return {};
  }
}

/** Stop does not carry the reply, and its log gets it only a moment later. */
async function lastReplyIn(log: string): Promise<string | undefined> {
  for (const deadline = performance.now() + LOG_PATIENCE_MS; log; await sleep(10)) {
    const entries = lastRecords(log, LOG_TAIL_BYTES) as { type?: string; data?: Payload }[];
    const last = entries.findLast(({ type }) => type?.startsWith('hook.'));
    const isFlushed = last?.type === 'hook.start' && last.data?.hookType === 'agentStop';
    if (isFlushed || !log.endsWith('events.jsonl') || performance.now() > deadline)
      return (
        textField(entries.findLast(({ type }) => type === 'assistant.message')?.data?.content) || undefined
      );
  }
  return undefined;
}

function endingIn({
  hook_event_name,
  tool_name,
  tool_result: result,
  tool_response,
  error,
}: Payload): Ending {
  const text = textField(isRecord(result) ? result.text_result_for_llm : (result ?? tool_response));
  if (hook_event_name === 'PostToolUseFailure') return { text, error: textField(error) };
  // To Copilot a command has succeeded whatever its exit code.
  const [, code] =
    (/^Bash$|_(bash|powershell)$/.test(String(tool_name)) && SHELL_END.exec(text.slice(-200))) || [];
  return code === undefined ? { text } : { text: text.replace(SHELL_END, ''), exitCode: Number(code) };
}

/** A command that is still running has its event when a later call reads how it ended. */
function withBackground(
  { tool_name, tool_input }: Payload,
  ending: Ending,
  steps: Step[],
  site: Site,
): Step[] {
  const fact = (shellId: unknown): string => `shell-${hash(String(shellId))}`;
  if (tool_name === 'Bash') {
    const [, shellId] = (ending.exitCode === undefined && STILL_RUNNING.exec(ending.text.slice(-500))) || [];
    if (shellId === undefined) return steps;
    site.chat.set(fact(shellId), JSON.stringify(tool_input));
    return [];
  }
  const started =
    ending.exitCode !== undefined && isRecord(tool_input) && site.chat.take(fact(tool_input.shellId));
  if (!started) return steps;
  const payload = { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_input: argsOf(started) };
  return toolSteps(payload, site, () => copilotCalls('Bash', payload.tool_input, site), ending);
}

/** A request for permission names the kind of call, and only some of its input. */
function requestedCall(kind: string, input: ToolInput, site: Site): ClaudeCall {
  const name = {
    bash: 'Bash',
    powershell: 'Bash',
    edit: 'Edit',
    create: 'Write',
    view: 'Read',
    web_fetch: 'WebFetch',
  }[kind === 'edit' && /^create file mode/m.test(textField(input.diff)) ? 'create' : kind];
  // Only here does it say where the name of an MCP server ends.
  if (kind.includes('/')) return { name: `mcp__${kind.replace('/', '__')}`, input };
  return {
    name: name ?? copilotCalls(kind, input, site)[0]?.name ?? kind,
    input: { file_path: input.path, ...input },
  };
}
