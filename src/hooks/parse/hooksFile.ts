import type { Node } from 'jsonc-parser';
import type { FileContent } from '../fileCache';
import type { Hook, Problem } from '../hook';
import { MAX_FILE_BYTES, MAX_HOOKS_PER_FILE } from '../limits';
import { count } from '../text';
import { readClaudeShape } from './claudeShape';
import { booleanOf, Document, field, itemsOf, stringOf, Unreadable } from './document';
import { firstLeniency, jsonTree } from './jsonTree';

/** Whose file it is. */
export type Format = 'hookline' | 'claude';

export const TOOL_NAMES: Record<Format, string> = { hookline: 'Hookline', claude: 'Claude Code' };

export interface HooksFile {
  document: Document;
  format: Format;
  /** False when a fault in the file as a whole stops all its hooks. */
  readable: boolean;
  hooks: Hook[];
  problems: Problem[];
  settings: ClaudeSettings;
}

/** The keys of a Claude Code settings file, besides `hooks`, that Hookline honours. */
export interface ClaudeSettings {
  disableAllHooks?: boolean;
  denyRules?: { rule: string; line: number }[];
}

const MAX_PROBLEMS = 2000;

export function readHooksFile(file: string, content: FileContent, format: Format): HooksFile {
  let document = new Document(file, '');
  try {
    document = new Document(file, textOf(content), format === 'claude');
    return { document, format, readable: true, ...parse(document, format) };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const problem = { ...document.problem('error', error.span, error.message), dropsHooks: true };
    return { document, format, readable: false, hooks: [], problems: [problem], settings: {} };
  }
}

function textOf(content: FileContent): string {
  if (content.kind === 'unreadable') throw new Unreadable(`The file cannot be read: ${content.cause}.`);
  if (content.kind === 'too-large')
    throw new Unreadable(`The file is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(content.bytes);
  } catch {
    throw new Unreadable('The file is not UTF-8 text. Save it with the encoding UTF-8.');
  }
}

function parse(document: Document, format: Format): Pick<HooksFile, 'hooks' | 'problems' | 'settings'> {
  const root = jsonTree(document);
  if (!root) return { hooks: [], problems: [], settings: {} };

  const shell = format === 'claude' && process.platform === 'win32' ? 'prefer-bash' : 'default';
  const hooks = readClaudeShape(document, root, { shell, timeoutUnitMs: 1000 });
  const excess = hooks[MAX_HOOKS_PER_FILE];
  if (excess) {
    throw new Unreadable(
      `The file has more than ${count(MAX_HOOKS_PER_FILE, 'hook')}.`,
      excess.nodes.handler,
    );
  }

  const leniency = format === 'claude' && hooks.length > 0 ? firstLeniency(document) : undefined;
  if (leniency) document.tolerate(leniency, 'Plain JSON has no comments or trailing commas.');
  const settings = format === 'claude' ? readSettings(document, root) : {};
  return { hooks, problems: document.problems.slice(0, MAX_PROBLEMS), settings };
}

function readSettings(document: Document, root: Node): ClaudeSettings {
  return {
    disableAllHooks: booleanOf(field(root, 'disableAllHooks')),
    denyRules: itemsOf(field(field(root, 'permissions'), 'deny')).flatMap((node) => {
      const rule = stringOf(node)?.trim();
      return rule ? [{ rule, line: document.lineAt(node.offset) }] : [];
    }),
  };
}
