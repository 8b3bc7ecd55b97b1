import { statSync } from 'node:fs';
import path from 'node:path';
import type { HookEvent, ToolInput } from '../../../api';
import { quietly } from '../../../base/errors';
import { hash } from '../../../base/hash';
import { isRecord } from '../../../base/values';
import { isToolEvent } from '../../../hooks/events';
import { SEARCH_TOOLS } from '../../../hooks/match/call';
import type { Dialect, Payload, Site, Step } from '../../adapter';
import type { RelayedChat } from '../../chat';
import {
  argsOf,
  callFrom,
  type ClaudeCall,
  type Ending,
  eventOf,
  mcpCalls,
  plainCall,
  textField,
  type ToolShape,
  toolSteps,
  withLines,
} from '../../translation';
import { TURN } from '../../turn';
import { decodedPath, editablePaths, filePath } from './paths';

/** Its names, and Claude Code's. */
export const GEMINI_EVENTS = new Map([
  ['SessionStart', 'SessionStart'],
  ['BeforeAgent', 'UserPromptSubmit'],
  ['BeforeTool', 'PreToolUse'],
  ['AfterTool', 'PostToolUse'],
  ['Notification', 'Notification'],
  ['PreCompress', 'PreCompact'],
  ['AfterAgent', 'Stop'],
  ['SessionEnd', 'SessionEnd'],
]);

const REPLIES = `${TURN}replies`;
const PROMPTED = 'prompted';
const FILE = { file_path: 'file_path' };
const SEARCH: ToolShape = ['Grep', { dir_path: 'path', include_pattern: 'glob' }];
const SHAPES = new Map<unknown, ToolShape>([
  ['run_shell_command', ['Bash', { is_background: 'run_in_background' }]],
  ['read_file', ['Read', FILE]],
  ['write_file', ['Write', FILE]],
  ['replace', ['Edit', { ...FILE, allow_multiple: 'replace_all' }]],
  ['glob', ['Glob', { dir_path: 'path' }]],
  ['list_directory', ['Glob', { dir_path: 'path' }]],
  ['grep_search', SEARCH],
  ['search_file_content', SEARCH],
  ['google_web_search', ['WebSearch']],
  ['invoke_agent', ['Agent', { agent_name: 'subagent_type' }]],
  ['activate_skill', ['Skill', { name: 'skill' }]],
  ['write_todos', ['TodoWrite']],
  ['ask_user', ['AskUserQuestion']],
  ['exit_plan_mode', ['ExitPlanMode']],
]);

/** A command's output comes first, and may itself hold such lines. */
const SHELL_END = /(?:\nExit Code: (-?\d+))?(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*$/;

export function identifyInGemini(payload: Payload): ReturnType<Dialect['identify']> {
  const { hook_event_name: name, cwd, session_id: sessionId, tool_name, tool_input } = payload;
  const event = GEMINI_EVENTS.get(textField(name));
  if (!event) throw new Error(`Gemini CLI has no event ${JSON.stringify(name)}.`);
  const runsIn =
    tool_name === 'run_shell_command' && isRecord(tool_input) ? textField(tool_input.dir_path) : '';
  return { event, sessionId, cwd: path.resolve(textField(cwd), runsIn) };
}

export function geminiSteps(given: Payload, site: Site): Step[] {
  const event = identifyInGemini(given).event ?? '';
  const payload: Payload = { ...given, hook_event_name: event };
  if (!isToolEvent(event)) return [{ event: eventOf(payload, site, chatFields(payload, site)) }];
  const ending = event === 'PostToolUse' ? endingIn(payload) : undefined;
  const steps = toolSteps(payload, site, () => callsOf(payload, site, ending), ending);
  if (payload.tool_name !== 'invoke_agent') return steps;

  // A subagent has no events of its own, but it lives as long as this call.
  const { agent_name: agent_type, prompt } = argsOf(payload.tool_input);
  const subagent = (hook_event_name: string, fields = {}): HookEvent =>
    eventOf({ hook_event_name }, site, {
      agent_type,
      agent_id: hash(textField(prompt)).slice(0, 16),
      ...fields,
    });
  if (!ending) return [...steps, { event: subagent('SubagentStart'), implied: true }];
  const last_assistant_message = ending.text.replace(/^[^]*?\nResult:\n/, '');
  return [{ event: subagent('SubagentStop', { last_assistant_message }) }, ...steps];
}

function chatFields({ hook_event_name, prompt, prompt_response, reason }: Payload, { chat }: Site): object {
  switch (hook_event_name) {
    case 'SessionStart':
      chat.take(PROMPTED);
      return {};
    case 'UserPromptSubmit':
      return { prompt: ownWords(textField(prompt), chat) };
    case 'Stop':
      return { prompt: undefined, last_assistant_message: lastReply(textField(prompt_response), chat) };
    case 'SessionEnd':
      return { reason: reason === 'exit' ? 'other' : reason };
    case 'Notification':
      return { notification_type: 'permission_prompt' };
    default:
      return {};
  }
}

/** It puts SessionStart's reminders in front of the first prompt. In a later one, such text is the author's. */
function ownWords(prompt: string, chat: RelayedChat): string {
  if (chat.get(PROMPTED) !== undefined) return prompt;
  chat.set(PROMPTED, '');
  return prompt.replace(/^<hook_context>[^]*?<\/hook_context>\s*/, '');
}

/** After a forced step it sends all of the turn's replies again. */
function lastReply(replies: string, chat: RelayedChat): string {
  const [length, known] = chat.get(REPLIES)?.split(' ') ?? [];
  chat.set(REPLIES, `${replies.length} ${hash(replies)}`);
  const isRepeated = hash(replies.slice(0, Number(length))) === known;
  return (isRepeated && replies.slice(Number(length)).trim()) || replies;
}

function callsOf(
  { tool_name: name, tool_input, mcp_context: mcp }: Payload,
  site: Site,
  ending?: Ending,
): ClaudeCall[] {
  const args = argsOf(tool_input);
  if (isRecord(mcp))
    return [plainCall(`mcp__${textField(mcp.server_name)}__${textField(mcp.tool_name)}`, args)];
  if (/^mcp_[^_]+_./.test(String(name))) return mcpCalls(String(name).slice('mcp_'.length), '_', [], args);
  if (name === 'web_fetch') return fetchCalls(args);
  if (name === 'read_many_files')
    return [args.include ?? args.paths].flat().map((entry) => readOf(entry, site));

  const shape = SHAPES.get(name);
  if (!shape) return [plainCall(String(name), args)];
  if (name === 'replace' && args.old_string) return editCalls(shape, args, site, ending);
  const defaults = {
    Glob: { pattern: '*' },
    Grep: { output_mode: args.names_only ? 'files_with_matches' : 'content' },
  }[shape[0]];
  const locate = SEARCH_TOOLS.includes(shape[0]) ? decodedPath : filePath;
  const call = callFrom(shape, args, (given) => locate(given, site.cwd), defaults);
  if (name !== 'read_file') return [call];
  return [
    withLines(call, [args.start_line, args.end_line], (start_line, end_line) => ({ start_line, end_line })),
  ];
}

/** Guards see each file that it may pick. Its result names the one that it did. */
function editCalls(shape: ToolShape, args: ToolInput, { cwd }: Site, ending?: Ending): ClaudeCall[] {
  const files = editablePaths(textField(args.file_path), cwd);
  const edited = files.filter((file) => ending?.text.includes(`${file} (`));
  return (edited.length > 0 ? edited : files).map((file, index) => ({
    ...callFrom(shape, args, () => file),
    implied: index > 0,
  }));
}

/** Its addresses stand somewhere in a prompt. */
function fetchCalls(args: ToolInput): ClaudeCall[] {
  const urls = `${textField(args.url)} ${textField(args.prompt)}`.match(/\w+:\/\/\S+/g) ?? [''];
  return urls.map((url) => ({ name: 'WebFetch', input: { ...args, url } }));
}

/** Reading a folder or a glob is a search that finds every line. */
function readOf(entry: unknown, site: Site): ClaudeCall {
  if (typeof entry !== 'string') throw new Error('One of its paths is not text.');
  const file_path = path.resolve(site.cwd, entry);
  if (quietly(() => statSync(file_path).isFile())) return { name: 'Read', input: { file_path } };
  const place = /[*?[{]/.test(entry) ? { path: site.cwd, glob: entry } : { path: file_path };
  return { name: 'Grep', input: { pattern: '^', output_mode: 'content', ...place } };
}

function endingIn({ tool_name, tool_response }: Payload): Ending {
  const { llmContent, error } = isRecord(tool_response) ? tool_response : ({} as Payload);
  const parts = [llmContent].flat().map((part) => textField(isRecord(part) ? part.text : part));
  const text = parts.join('').replace(/^<untrusted_context>\n|\n<\/untrusted_context>[^<]*$/g, '');
  const [end = '', code] = (tool_name === 'run_shell_command' && SHELL_END.exec(text.slice(-2000))) || [];
  if (code === undefined && isRecord(error)) return { text, error: textField(error.message) };
  if (tool_name !== 'run_shell_command') return { text };
  const output = text.slice(0, text.length - end.length).replace(/^Output: (\(empty\)$)?/, '');
  return { text: output, exitCode: Number(code ?? 0) };
}
