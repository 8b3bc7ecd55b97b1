import path from 'node:path';
import { parse } from 'jsonc-parser';
import type { ToolInput } from '../../../api';
import { FileCache } from '../../../base/fileCache';
import { decodeText } from '../../../base/files';
import { isRecord, parseRecord } from '../../../base/values';
import { MAX_FILE_BYTES } from '../../../hooks/limits';
import { otherMcpNames } from '../../../hooks/match/mcpNames';
import type { Site } from '../../adapter';
import { patchCalls } from '../../patch';
import {
  argsOf,
  callFrom,
  type ClaudeCall,
  fromCwd,
  mcpCalls,
  plainCall,
  textField,
  type ToolShape,
  withLines,
} from '../../translation';
import { localCalls } from './local';
import { copilotHooks } from './ownHooks';

const SHAPES = new Map<unknown, ToolShape>([
  ['Bash', ['Bash']],
  ['Read', ['Read', { path: 'file_path' }]],
  ['Write', ['Write', { path: 'file_path', file_text: 'content' }]],
  ['Edit', ['Edit', { path: 'file_path', old_str: 'old_string', new_str: 'new_string' }]],
  ['Agent', ['Agent', { agent_type: 'subagent_type' }]],
]);

/** `str_replace_editor` arrives as Edit, whatever its command does. */
const EDITOR_COMMANDS = new Map<unknown, string>([
  ['view', 'Read'],
  ['create', 'Write'],
  ['str_replace', 'Edit'],
  ['edit', 'Edit'],
  ['insert', 'Edit'],
]);

const BUILT_IN_SERVER = 'github-mcp-server';
const FOLDER_CONFIGS = ['.mcp.json', '.github/mcp.json', '.vscode/mcp.json'];

const serverNames = new FileCache(MAX_FILE_BYTES, (content): string[] => {
  const config: unknown = content.kind === 'read' ? parse(decodeText(content.bytes)) : undefined;
  const servers = isRecord(config) ? (config.mcpServers ?? config.servers) : undefined;
  return isRecord(servers) ? Object.keys(servers) : [];
});

/** Throws if hooks would not find what they look for. */
export function copilotCalls(name: string, given: unknown, site: Site): ClaudeCall[] {
  if (name === 'Edit' && typeof given === 'string' && !parseRecord(given))
    return patchCalls(given, fromCwd(site));
  const args = argsOf(given);
  const patch = args.path === undefined ? (args.input ?? args.patch) : undefined;
  if (name === 'Edit' && typeof patch === 'string') return patchCalls(patch, fromCwd(site));
  if (name === 'Edit' && 'command' in args) return [editorCall(args, site)];
  if (name === 'Grep' || name === 'Glob') return searchCalls(name, args, site);
  if (/^write_(bash|powershell)$/.test(name)) return [typedCall(args)];
  if (SHAPES.has(name)) return [shapedCall(name, args, site)];
  if (name.startsWith('mcp__')) return [plainCall(name, args)];
  const calls = /^mcp_[^_]+_./.test(name)
    ? shortenedCalls(name, args, site)
    : name.includes('-')
      ? mcpCalls(name, '-', serversIn(site), args)
      : localCalls(name, args, site);
  return calls ?? [plainCall(name, args)];
}

/** VS Code shortens the name of an MCP server, so guards also see the call under the name that they have for it. */
function shortenedCalls(name: string, args: ToolInput, site: Site): ClaudeCall[] {
  const calls = mcpCalls(name.slice('mcp_'.length), '_', serversIn(site), args);
  const others = otherMcpNames(name, site.patterns()).filter(
    (other) => !calls.some((call) => call.name === other),
  );
  return [...calls, ...others.map((other) => ({ ...plainCall(other, args), implied: true }))];
}

function shapedCall(name: string, { view_range: range, ...args }: ToolInput, site: Site): ClaudeCall {
  // An edit without new text deletes the old.
  const call = callFrom(
    SHAPES.get(name) ?? [name],
    args,
    fromCwd(site),
    name === 'Edit' ? { new_string: '' } : {},
  );
  if (name !== 'Read') return call;
  const lines = withLines(call, [range].flat(), (first, last = -1) => ({ view_range: [first, last] }));
  const toArgs = (input: ToolInput): ToolInput | undefined => {
    const rewritten = lines.toArgs?.(input);
    return rewritten && { view_range: range, ...rewritten };
  };
  return { ...lines, toArgs };
}

function searchCalls(name: string, { paths, ...args }: ToolInput, site: Site): ClaudeCall[] {
  const named = [paths ?? [], args.path ?? []].flat();
  const roots = named.length === 0 && site.cwd !== site.folder ? [site.cwd] : named;
  const toArgs = ({ path: root, ...rest }: ToolInput): ToolInput | undefined =>
    roots.length > 1 ? undefined : { ...rest, [args.path === undefined ? 'paths' : 'path']: root };
  const input = name === 'Grep' ? { output_mode: 'files_with_matches', ...args } : args;
  if (roots.length === 0) return [{ name, input, toArgs }];
  return roots.map((root) => {
    if (typeof root !== 'string') throw new Error('One of its paths is not text.');
    return { name, input: { ...input, path: fromCwd(site)(root) }, toArgs };
  });
}

function editorCall({ command, ...args }: ToolInput, site: Site): ClaudeCall {
  const name = EDITOR_COMMANDS.get(command);
  if (!name) throw new Error(`The editor command ${JSON.stringify(command)} is not known.`);
  if (command === 'insert')
    return { name, input: shapedCall(name, { new_str: args.insert_text, ...args, old_str: '' }, site).input };
  const call = shapedCall(name, args, site);
  const toArgs = (input: ToolInput): ToolInput | undefined => {
    const rewritten = call.toArgs?.(input);
    return rewritten && { ...rewritten, command };
  };
  return { ...call, toArgs };
}

/** What is typed into a running shell is a command like any other. */
function typedCall({ input, ...args }: ToolInput): ClaudeCall {
  return {
    name: 'Bash',
    input: { shellId: '', ...args, command: textField(input).replaceAll('{enter}', '\n') },
  };
}

function serversIn({ places, folder, caller }: Site): string[] {
  const configs = [
    path.join(copilotHooks.home({ places, env: caller.env }), 'mcp-config.json'),
    ...FOLDER_CONFIGS.map((config) => path.join(folder, config)),
  ];
  return [BUILT_IN_SERVER, ...configs.flatMap((file) => serverNames.get(file) ?? [])];
}
