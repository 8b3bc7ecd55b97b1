import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { ToolInput } from '../../../api';
import { absolutePath } from '../../../base/paths';
import { isRecord, parseRecord } from '../../../base/values';
import { MAX_FILE_BYTES } from '../../../hooks/limits';
import type { Site, Step } from '../../adapter';
import { patchCalls } from '../../patch';

/** A tool call as Claude Code would have made it. */
export interface CopilotCall extends Pick<Step, 'toArgs'> {
  name: string;
  input: ToolInput;
}

/** Copilot's names for the fields of its file tools, and Claude Code's. All of them are required. */
const FILE_FIELDS = {
  Read: { path: 'file_path' },
  Write: { path: 'file_path', file_text: 'content' },
  Edit: { path: 'file_path', old_str: 'old_string', new_str: 'new_string' },
};
type FileTool = keyof typeof FILE_FIELDS;

/** `str_replace_editor` arrives as Edit, whatever its command does. */
const EDITOR_COMMANDS = new Map<unknown, FileTool>([
  ['view', 'Read'],
  ['create', 'Write'],
  ['str_replace', 'Edit'],
  ['edit', 'Edit'],
  ['insert', 'Edit'],
]);

/** Throws if hooks would not find what they look for. */
export function callsOf(name: string, given: unknown, site: Site): CopilotCall[] {
  const args = typeof given === 'string' ? (parseRecord(given) ?? given) : (given ?? {});
  const patch = isRecord(args) ? (args.path === undefined ? (args.input ?? args.patch) : undefined) : args;
  if (name === 'Edit' && typeof patch === 'string')
    return patchCalls(patch).map((call) => placed(call, site));
  if (!isRecord(args)) throw new Error('Its arguments are not an object.');

  if (name === 'Bash') return [shellCall(args)];
  if (name === 'Grep' || name === 'Glob') return searchCalls(name, args, site);
  if (name === 'Edit' && 'command' in args) return [placed(editorCall(args), site)];
  if (name === 'Read' || name === 'Write' || name === 'Edit') return [placed(fileCall(name, args), site)];
  return [{ name: mcpName(name, site.folder, site.home), input: args, toArgs: (input) => input }];
}

function shellCall(args: ToolInput): CopilotCall {
  if (typeof args.command !== 'string') throw new Error('It has no "command".');
  return {
    name: 'Bash',
    input: args,
    toArgs: (input) => (typeof input.command === 'string' ? { ...args, ...input } : undefined),
  };
}

function searchCalls(name: string, { paths, ...args }: ToolInput, site: Site): CopilotCall[] {
  const named = [paths ?? [], args.path ?? []].flat();
  const roots = named.length === 0 && site.cwd !== site.folder ? [site.cwd] : named;
  const toArgs = ({ path: root, ...input }: ToolInput): ToolInput | undefined =>
    roots.length > 1 ? undefined : { ...input, [args.path === undefined ? 'paths' : 'path']: root };
  if (roots.length === 0) return [{ name, input: args, toArgs }];
  return roots.map((root) => ({ name, input: { ...args, path: absolute(root, site) }, toArgs }));
}

function editorCall({ command, ...args }: ToolInput): CopilotCall {
  const name = EDITOR_COMMANDS.get(command);
  if (!name) throw new Error(`The editor command ${JSON.stringify(command)} is not known.`);
  if (command === 'insert') {
    const { input } = fileCall(name, { new_str: args.insert_text, ...args, old_str: '' });
    return { name, input };
  }
  const call = fileCall(name, args);
  const toArgs = (input: ToolInput): ToolInput | undefined => {
    const rewritten = call.toArgs?.(input);
    return rewritten && { ...rewritten, command };
  };
  return { ...call, toArgs };
}

function fileCall(name: FileTool, { view_range: range, ...given }: ToolInput): CopilotCall {
  // An edit without new text deletes the old.
  const args = name === 'Edit' ? { new_str: '', ...given } : given;
  const fields = Object.entries(FILE_FIELDS[name]);
  const input: ToolInput = { ...args, ...linesOf(range) };
  for (const [theirs, ours] of fields) {
    if (typeof input[theirs] !== 'string') throw new Error(`It has no "${theirs}".`);
    input[ours] = input[theirs];
    delete input[theirs];
  }
  const toArgs = (rewritten: ToolInput): ToolInput | undefined => {
    if (rewritten.replace_all === true || fields.some(([, ours]) => typeof rewritten[ours] !== 'string'))
      return undefined;
    const renamed = Object.fromEntries(fields.map(([theirs, ours]) => [theirs, rewritten[ours]]));
    return { ...args, ...renamed, view_range: rangeOf(rewritten) };
  };
  return { name, input, toArgs };
}

/** A range holds the first and the last line, with -1 for the end of the file. */
function linesOf(range: unknown): ToolInput {
  const [first, last] = Array.isArray(range) ? (range as unknown[]) : [];
  if (typeof first !== 'number') return {};
  return typeof last === 'number' && last >= first
    ? { offset: first, limit: last - first + 1 }
    : { offset: first };
}

function rangeOf({ offset, limit }: ToolInput): number[] | undefined {
  if (typeof offset !== 'number' && typeof limit !== 'number') return undefined;
  const first = typeof offset === 'number' ? Math.max(offset, 1) : 1;
  return [first, typeof limit === 'number' ? first + limit - 1 : -1];
}

function placed(call: CopilotCall, site: Site): CopilotCall {
  return { ...call, input: { ...call.input, file_path: absolute(call.input.file_path, site) } };
}

function absolute(file: unknown, site: Site): string {
  if (typeof file !== 'string') throw new Error('One of its paths is not text.');
  return absolutePath(file, site);
}

export function copilotHome(home: string, env: NodeJS.ProcessEnv): string {
  return env.COPILOT_HOME || path.join(home, '.copilot');
}

const BUILT_IN_SERVER = 'github-mcp-server';
const FOLDER_CONFIGS = ['.mcp.json', '.github/mcp.json', '.vscode/mcp.json'];

/** Copilot's `server-tool` as `mcp__server__tool`. Both parts may hold dashes, so the server must be known. */
function mcpName(name: string, folder: string, home: string): string {
  if (!name.includes('-') || name.startsWith('mcp__')) return name;
  const configs = [
    path.join(copilotHome(home, process.env), 'mcp-config.json'),
    ...FOLDER_CONFIGS.map((config) => path.join(folder, config)),
  ];
  const [server] = [BUILT_IN_SERVER, ...configs.flatMap(serversIn)]
    .filter((known) => name.startsWith(`${known}-`))
    .sort((a, b) => b.length - a.length);
  return server === undefined ? name : `mcp__${server}__${name.slice(server.length + 1)}`;
}

function serversIn(file: string): string[] {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return [];
    const config = parseRecord(readFileSync(file, 'utf8'));
    const servers = config?.mcpServers ?? config?.servers;
    return isRecord(servers) ? Object.keys(servers) : [];
  } catch {
    return [];
  }
}
