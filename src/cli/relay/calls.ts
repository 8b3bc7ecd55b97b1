import path from 'node:path';
import type { ToolInput } from '../../api';
import { isRecord, parseRecord } from '../../hooks/values';
import { mcpName } from './mcpNames';
import { patchCalls } from './patch';

export interface Site {
  /** Where Copilot's relative paths start, which may be below the project's folder. */
  cwd: string;
  folder: string;
  home: string;
}

/** A tool call as Claude Code would have made it. */
export interface Call {
  name: string;
  input: ToolInput;
  /** Gives Copilot's arguments for a rewritten input, if they can express it. */
  toArgs?: (input: ToolInput) => ToolInput | undefined;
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
export function callsOf(name: string, given: unknown, site: Site): Call[] {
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

function shellCall(args: ToolInput): Call {
  if (typeof args.command !== 'string') throw new Error('It has no "command".');
  return {
    name: 'Bash',
    input: args,
    toArgs: (input) => (typeof input.command === 'string' ? { ...args, ...input } : undefined),
  };
}

function searchCalls(name: string, { paths, ...args }: ToolInput, site: Site): Call[] {
  const named = [paths ?? [], args.path ?? []].flat();
  const roots = named.length === 0 && site.cwd !== site.folder ? [site.cwd] : named;
  const toArgs = ({ path: root, ...input }: ToolInput): ToolInput | undefined =>
    roots.length > 1 ? undefined : { ...input, [args.path === undefined ? 'paths' : 'path']: root };
  if (roots.length === 0) return [{ name, input: args, toArgs }];
  return roots.map((root) => ({ name, input: { ...args, path: absolute(root, site) }, toArgs }));
}

function editorCall({ command, ...args }: ToolInput): Call {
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

function fileCall(name: FileTool, { view_range: range, ...given }: ToolInput): Call {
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

function placed(call: Call, site: Site): Call {
  return { ...call, input: { ...call.input, file_path: absolute(call.input.file_path, site) } };
}

function absolute(file: unknown, { cwd, home }: Site): string {
  if (typeof file !== 'string') throw new Error('One of its paths is not text.');
  return path.resolve(
    cwd,
    file.replace(/^~(?=$|[\\/])/, () => home),
  );
}
