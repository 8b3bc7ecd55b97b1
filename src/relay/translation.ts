// What every agent's translation is made of.
import { statSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { HookEvent, ToolInput } from '../api';
import { messageOf, quietly } from '../base/errors';
import { absolutePath } from '../base/paths';
import { isRecord, parseRecord } from '../base/values';
import { kindOf, parseEvent } from '../hooks/events';
import { SEARCH_TOOLS } from '../hooks/match/call';
import type { Dialect, Payload, Site, Step } from './adapter';

/** A tool call as Claude Code would have made it. */
export interface ClaudeCall extends Omit<Step, 'event'> {
  name: string;
  input: ToolInput;
}

/** One of an agent's tools: Claude Code's name for it, and for each field that is named differently. */
export type ToolShape = [name: string, fields?: Record<string, string>];

/** How a call ended. */
export interface Ending {
  text: string;
  exitCode?: number;
  /** Set if the tool itself failed. */
  error?: string;
}

/** Without these, a guard would not find what it looks for. */
const REQUIRED: Record<string, string[] | undefined> = {
  Bash: ['command'],
  Read: ['file_path'],
  Write: ['file_path', 'content'],
  Edit: ['file_path', 'old_string', 'new_string'],
};
/** A rewrite that adds these means the same without them. */
const INCIDENTAL = ['description', 'timeout'];
const COMMON_FIELDS =
  `source reason prompt stop_hook_active last_assistant_message agent_id agent_type trigger
  custom_instructions message title notification_type tool_use_id`.split(/\s+/);

/** For an agent whose events have Claude Code's names. A subagent's task is no prompt of the user's. */
export function identifyByName(payload: Payload): ReturnType<Dialect['identify']> {
  const { hook_event_name: event, cwd, session_id: sessionId, agent_id } = payload;
  if (typeof event !== 'string') throw new Error('The event has no "hook_event_name".');
  return { event: agent_id && event === 'UserPromptSubmit' ? undefined : event, cwd, sessionId };
}

/** The event with those of the payload's fields that Claude Code has too, and then `fields`. */
export function eventOf(payload: Payload, { cwd }: Site, fields: object = {}): HookEvent {
  const common = Object.entries(payload).filter(
    ([name, value]) => COMMON_FIELDS.includes(name) && value !== null,
  );
  return parseEvent({
    hook_event_name: payload.hook_event_name,
    cwd,
    ...Object.fromEntries(common),
    ...fields,
  });
}

/** The steps of an event about a tool. `calls` throws if it cannot translate the call. */
export function toolSteps(payload: Payload, site: Site, calls: () => ClaudeCall[], ending?: Ending): Step[] {
  const { hook_event_name: event, tool_name: name, tool_input: args, tool_use_id: id } = payload;
  if (typeof name !== 'string') throw new Error('The event names no tool.');
  const stepOf = ({ name: tool_name, input, ...step }: ClaudeCall, index: number): Step => ({
    ...step,
    event: eventOf(payload, site, {
      tool_name,
      tool_input: input,
      ...(index > 0 && typeof id === 'string' && { tool_use_id: `${id}-${index}` }),
      ...(ending && resultFields(tool_name, input, ending)),
    }),
  });
  try {
    // What is only implied or cannot be seen matters before the call.
    const all = calls();
    return (
      kindOf(String(event)).permits
        ? all
        : all.flatMap((call) => (call.implied ? [] : { ...call, fault: undefined }))
    ).map(stepOf);
  } catch (error) {
    // Hooks still see it, so that a refusal of the whole tool holds.
    const fault = `Hookline cannot translate this ${name} call for your hooks. ${messageOf(error)}`;
    return [stepOf({ name, input: isRecord(args) ? args : { input: args }, fault }, 0)];
  }
}

export function argsOf(given: unknown): ToolInput {
  const args = typeof given === 'string' ? parseRecord(given) : (given ?? {});
  if (!isRecord(args)) throw new Error('Its arguments are not an object.');
  return args;
}

/** The file that a tool takes a path to mean. */
export type Locate = (given: string) => string;

/** Unlike Claude Code's, the other agents' tools take a leading `~` for a folder of that name. */
export function fromCwd({ cwd }: Pick<Site, 'cwd'>): Locate {
  return (given) => path.resolve(cwd, given);
}

/** `defaults` are fields that the agent's tool does without. */
export function callFrom(
  [name, fields = {}]: ToolShape,
  args: ToolInput,
  locate: Locate,
  defaults = {},
): ClaudeCall {
  const input: ToolInput = { ...defaults, ...args };
  for (const theirs of Object.keys(fields)) delete input[theirs];
  for (const [theirs, ours] of Object.entries(fields))
    if (args[theirs] != null) input[ours] = args[theirs];
    else if (!(ours in defaults)) delete input[ours];
  const theirNames = new Map(Object.entries(fields).map(([theirs, ours]) => [ours, theirs]));
  const missing = REQUIRED[name]?.find((field) => typeof input[field] !== 'string');
  if (missing) throw new Error(`It has no "${theirNames.get(missing) ?? missing}".`);
  const place = SEARCH_TOOLS.includes(name) ? 'path' : 'file_path';
  if (theirNames.has(place) && typeof input[place] === 'string') input[place] = locate(input[place]);

  const toArgs = (rewritten: ToolInput): ToolInput | undefined => {
    if (REQUIRED[name]?.some((field) => typeof rewritten[field] !== 'string')) return undefined;
    const result = { ...args };
    for (const [field, value] of Object.entries(rewritten)) {
      if (isDeepStrictEqual(value, input[field])) continue;
      const theirs = theirNames.get(field) ?? (field in args ? field : undefined);
      if (theirs) result[theirs] = value;
      else if (value && !INCIDENTAL.includes(field)) return undefined;
    }
    return result;
  };
  return { name, input, toArgs };
}

/** A tool that Claude Code does not have, or whose input is a server's business. */
export function plainCall(name: string, input: ToolInput): ClaudeCall {
  return { name, input, toArgs: (rewritten) => rewritten };
}

/** A Read of some lines. `rangeOf` gives the agent's fields for the first line and the last. */
export function withLines(
  { name, input, toArgs }: ClaudeCall,
  [first, last]: unknown[],
  rangeOf: (first: number, last?: number) => ToolInput,
): ClaudeCall {
  const from = typeof first === 'number' ? first : undefined;
  const lines = {
    offset: from,
    limit: typeof last === 'number' && last >= (from ?? 1) ? last - (from ?? 1) + 1 : undefined,
  };
  return {
    name,
    input: { ...input, ...lines },
    toArgs({ offset, limit, ...rest }) {
      const args = toArgs?.(rest);
      if (!args || (offset === lines.offset && limit === lines.limit)) return args;
      const start = typeof offset === 'number' ? Math.max(offset, 1) : 1;
      return { ...args, ...rangeOf(start, typeof limit === 'number' ? start + limit - 1 : undefined) };
    },
  };
}

/**
 * An MCP tool that the agent calls `server` + `separator` + `tool`. Either part may hold the separator, so unless
 * the server is a known one, guards get to see each way of reading the name.
 */
export function mcpCalls(
  joined: string,
  separator: string,
  servers: string[],
  input: ToolInput,
): ClaudeCall[] {
  const parts = joined.split(separator);
  const readings = parts.slice(1).map((_, index) => {
    const server = parts.slice(0, index + 1).join(separator);
    return { server, call: plainCall(`mcp__${server}__${joined.slice(server.length + 1)}`, input) };
  });
  const known = readings.findLast(({ server }) => servers.includes(server));
  return known ? [known.call] : readings.map(({ call }, index) => ({ ...call, implied: index > 0 }));
}

/** A Read for each file that a prompt attaches. */
export function mentionedReads(event: HookEvent, site: Site): Step[] {
  if (event.hook_event_name !== 'UserPromptSubmit') return [];
  const names = [...event.prompt.matchAll(/(?<![\w@])@(?:"([^"\n]+)"|((?:\\ |\S)+))/g)].flatMap(
    ([, quoted, bare = '']) => {
      const name = quoted ?? bare.replaceAll('\\ ', ' ');
      return [name, name.replace(/#L?\d.*$|[.,;:!?)\]}]+$/, '')];
    },
  );
  const files = [...new Set(names.map((name) => absolutePath(name, site)))].filter((file) =>
    quietly(() => statSync(file).isFile()),
  );
  return files.map((file_path) => ({
    event: eventOf({ hook_event_name: 'PreToolUse' }, site, { tool_name: 'Read', tool_input: { file_path } }),
    implied: true,
  }));
}

export function textField(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

function resultFields(name: string, input: ToolInput, { text, exitCode, error }: Ending): object {
  if (error === undefined && !exitCode)
    return { hook_event_name: 'PostToolUse', tool_response: responseOf(name, input, text) };
  return {
    hook_event_name: 'PostToolUseFailure',
    error: error ?? `Exit code ${exitCode}\n${text}`.trimEnd(),
  };
}

function responseOf(name: string, input: ToolInput, text: string): ToolInput {
  const filePath = input.file_path;
  if (name === 'Bash') return { stdout: text, stderr: '', interrupted: false };
  if (name === 'Read') return { type: 'text', file: { filePath, content: text } };
  if (name === 'Write') return { type: 'create', filePath, content: input.content };
  if (name === 'Edit') return { filePath, oldString: input.old_string, newString: input.new_string };
  return { content: text };
}
