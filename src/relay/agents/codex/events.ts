import { statSync } from 'node:fs';
import type { ToolInput } from '../../../api';
import { quietly } from '../../../base/errors';
import { lastRecords } from '../../../base/files';
import { isRecord, uniqueBy } from '../../../base/values';
import { isToolEvent } from '../../../hooks/events';
import { Call } from '../../../hooks/match/call';
import type { Payload, Site, Step } from '../../adapter';
import { patchCalls } from '../../patch';
import {
  argsOf,
  callFrom,
  type ClaudeCall,
  eventOf,
  fromCwd,
  plainCall,
  textField,
  type ToolShape,
  toolSteps,
} from '../../translation';

const SHAPES = new Map<unknown, ToolShape>([
  ['Bash', ['Bash']],
  ['view_image', ['Read', { path: 'file_path' }]],
  ['spawn_agent', ['Agent', { message: 'prompt', agent_type: 'subagent_type' }]],
]);
/** Room for the lines that follow a command's in the session's log. */
const LOG_TAIL_BYTES = 64 * 1024;

export function codexSteps(payload: Payload, site: Site): Step[] {
  const { hook_event_name: event, tool_response: response } = payload;
  if (!isToolEvent(String(event))) return [{ event: eventOf(payload, site) }];
  const text = typeof response === 'string' ? response : (JSON.stringify(response) ?? '');
  const ending = event === 'PostToolUse' ? { text, exitCode: exitCodeOf(payload, text, site) } : undefined;
  return toolSteps(payload, site, () => callsOf(payload, site), ending);
}

function callsOf({ hook_event_name: event, tool_name: name, tool_input }: Payload, site: Site): ClaudeCall[] {
  const args = argsOf(tool_input);
  if (name === 'apply_patch') return patchCalls(textField(args.command), fromCwd(site));
  if (String(name).startsWith('mcp__')) return respelledCalls(String(name), args, site);
  const shape = SHAPES.get(name);
  const call = shape ? callFrom(shape, args, fromCwd(site)) : plainCall(String(name), args);
  if (name !== 'Bash' || event !== 'PreToolUse') return [call];

  const shell = new Call('Bash', call.input, site);
  return [{ ...call, fault: typingFault(shell) }, ...readsOf(shell)];
}

/** It writes `_` for each `-` in the names of an MCP server and its tools. Rules and matchers show where one was. */
function respelledCalls(name: string, args: ToolInput, site: Site): ClaudeCall[] {
  const words = site
    .patterns()
    .filter((pattern) => pattern.includes('mcp__'))
    .flatMap((pattern) => pattern.split(/__|\[.*?\]|[^\w-]/))
    .filter((word) => /[a-z]/i.test(word));
  const respell = (part: string): string =>
    words
      .filter((word) => word.includes('-'))
      .reduce((now, word) => now.replace(new RegExp(word.replace(/[-_]/g, '[-_]')), word), part);
  const respelled = name.split('__').map(respell).join('__');
  // Another guard may be written in its own spelling.
  const isLost = words.some((word) => name.includes(word) && !respelled.includes(word));
  return [plainCall(respelled, args), ...(isLost ? [{ ...plainCall(name, args), implied: true }] : [])];
}

/** It has no tool for reading, so a guard on Read gets the files that a command reads. */
function readsOf({ targets }: Call): ClaudeCall[] {
  const files = targets.filter(({ path, writes }) => !writes && quietly(() => statSync(path).isFile()));
  return uniqueBy(files, ({ path }) => path).map(({ path }) => ({
    name: 'Read',
    input: { file_path: path },
    implied: true,
  }));
}

/** It fires no event for what the model types into a running program. */
function typingFault({ line }: Call): string | undefined {
  const waiting = line.reading.steps.find(
    ({ started, program, command, redirects, words }) =>
      started?.readsStdin &&
      program.interpreter?.shell &&
      !words.some(({ value }) => /^--(version|help)$/.test(value)) &&
      !command.input &&
      command.fedBy.length === 0 &&
      !redirects.some(({ operator }) => operator === '<'),
  );
  return (
    waiting &&
    `This starts ${waiting.name} to wait for input, and Codex shows no hook what is typed into it. Run each command by itself.`
  );
}

/** Its event does not say how a command ended, but its log does. */
function exitCodeOf(
  { tool_name, tool_use_id, transcript_path }: Payload,
  text: string,
  site: Site,
): number | undefined {
  if (tool_name !== 'Bash' || !(site.isHeard('PostToolUse') || site.isHeard('PostToolUseFailure')))
    return undefined;
  // The log holds the output several times over.
  const items = lastRecords(textField(transcript_path), LOG_TAIL_BYTES + 8 * text.length).map(
    ({ payload }) => isRecord(payload) && payload.item,
  );
  const code = items.filter(isRecord).findLast(({ id }) => id === tool_use_id)?.exit_code;
  return typeof code === 'number' ? code : undefined;
}
