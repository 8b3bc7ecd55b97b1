// VS Code's Local agent, which loads Copilot's hooks but has tools and answers of its own.
import type { ToolInput } from '../../../api';
import { quoteWord } from '../../../base/text';
import { kindOf } from '../../../hooks/events';
import type { Payload, Reply, Site } from '../../adapter';
import { claudeAnswer, haltFields, specificOutput, wordingOf } from '../../answers';
import { patchCalls } from '../../patch';
import {
  argsOf,
  callFrom,
  type ClaudeCall,
  fromCwd,
  textField,
  type ToolShape,
  withLines,
} from '../../translation';

const FILE = { filePath: 'file_path' };
const REPLACE: ToolShape = ['Edit', { ...FILE, oldString: 'old_string', newString: 'new_string' }];
const SHAPES = new Map<unknown, ToolShape>([
  ['run_in_terminal', ['Bash', { explanation: 'description', isBackground: 'run_in_background' }]],
  ['send_to_terminal', ['Bash']],
  ['read_file', ['Read', FILE]],
  ['view_image', ['Read', FILE]],
  ['create_file', ['Write', FILE]],
  ['replace_string_in_file', REPLACE],
  ['insert_edit_into_file', ['Edit', { ...FILE, code: 'new_string' }]],
  ['edit_notebook_file', ['NotebookEdit', { filePath: 'notebook_path', newCode: 'new_source' }]],
  ['grep_search', ['Grep', { query: 'pattern', includePattern: 'glob' }]],
  ['file_search', ['Glob', { query: 'pattern' }]],
  ['list_dir', ['Glob', { path: 'path' }]],
  ['runSubagent', ['Agent', { agentName: 'subagent_type' }]],
]);
const DEFAULTS = new Map<unknown, ToolInput>([
  ['insert_edit_into_file', { old_string: '' }],
  ['list_dir', { pattern: '*' }],
]);

/** Its calls have ids, unlike those of Copilot's command line. */
export function isLocalCall({ tool_name, tool_use_id }: Payload): boolean {
  return tool_use_id !== undefined || SHAPES.has(tool_name);
}

/** Undefined for a tool that Claude Code has nothing like. */
export function localCalls(name: string, args: ToolInput, site: Site): ClaudeCall[] | undefined {
  if (name === 'apply_patch') return patchCalls(textField(args.input), fromCwd(site));
  if (name === 'fetch_webpage')
    return listIn(args, 'urls').map((url) => ({ name: 'WebFetch', input: { url, prompt: args.query } }));
  if (name === 'multi_replace_string_in_file')
    return listIn(args, 'replacements').map((one) => ({
      ...callFrom(REPLACE, argsOf(one), fromCwd(site)),
      toArgs: undefined,
    }));
  if (name === 'create_and_run_task') {
    const { command, args: words = [] } = argsOf(args.task);
    return [
      {
        name: 'Bash',
        input: { command: [textField(command), ...[words].flat().map(String).map(quoteWord)].join(' ') },
      },
    ];
  }
  const shape = SHAPES.get(name);
  const call = shape && callFrom(shape, args, fromCwd(site), DEFAULTS.get(name));
  if (!call || name !== 'read_file' || 'offset' in args) return call && [call];
  return [
    withLines(call, [args.startLine, args.endLine], (startLine, endLine = Number.MAX_SAFE_INTEGER) => ({
      startLine,
      endLine,
    })),
  ];
}

export function localAnswer(event: string, given: Reply): object {
  const answer = { ...claudeAnswer(event, given), ...haltFields(given) };
  const { decision, reason } = wordingOf(event, given);
  return kindOf(event).endsTurn
    ? { ...answer, hookSpecificOutput: specificOutput(event, { decision, reason }) }
    : answer;
}

function listIn(args: ToolInput, field: string): unknown[] {
  const list = args[field];
  if (!Array.isArray(list) || list.length === 0) throw new Error(`It has no "${field}".`);
  return list;
}
