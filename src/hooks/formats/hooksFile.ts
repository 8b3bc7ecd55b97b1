import { isUtf8 } from 'node:buffer';
import { type Node, parseTree } from 'jsonc-parser';
import type { FileContent } from '../../base/fileCache';
import { decodeText } from '../../base/files';
import { atOnce, type Work } from '../../base/slices';
import { count } from '../../base/text';
import { guardKindOf, type LostGuard, type Problem } from '../hook';
import { MAX_FILE_BYTES, MAX_HOOKS_PER_FILE } from '../limits';
import type { PermissionRule } from '../match/rules';
import { Document, Unreadable } from './document';
import type { Declared } from './handler';
import { firstLeniency } from './jsonTree';
import { type ClaudeSettings, readRules, readSettings, salvageRules, salvageSettings } from './settings';
import { type Format, FORMATS, isClaudeCode } from './table';

export interface HooksFile extends Declared {
  document: Document;
  format: Format;
  /** False when a fault in the file as a whole stops all its hooks. */
  readable: boolean;
  problems: Problem[];
  settings: ClaudeSettings;
  rules: PermissionRule[];
}

const MAX_PROBLEMS = 2000;

export function readHooksFile(file: string, content: FileContent, format: Format): HooksFile {
  return atOnce(readingOf(file, content, format));
}

export function* readingOf(file: string, content: FileContent, format: Format): Work<HooksFile> {
  if (format === 'stray') {
    const meant = yield* readingOf(file, content, 'hookline');
    return { ...meant, format, readable: true, hooks: [], rules: [], problems: strayProblems(meant) };
  }
  try {
    const document = new Document(file, textOf(content), isClaudeCode(format));
    return yield* readHooksTree(document, format, FORMATS[format].tree);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const unread = unreadableFile(new Document(file, ''), format, error);
    if (content.kind !== 'read') return unread;
    // Most of a file in another encoding can be made out. Its rules ask, since any of them may be misread.
    const { rules, problems } = unreadableFile(
      new Document(file, decodeText(content.bytes).replaceAll('\0', '')),
      format,
      error,
    );
    return { ...unread, problems, rules: rules.map((rule) => ({ ...rule, kind: 'ask' })) };
  }
}

/** Reads the hooks under the node that `rootOf` finds. */
export function* readHooksTree(
  document: Document,
  format: Format,
  rootOf: (document: Document) => Node | undefined,
): Work<HooksFile> {
  try {
    const root = rootOf(document);
    yield;
    const found = root ? yield* parse(document, root, format) : { hooks: [], settings: {}, rules: [] };
    return { document, format, readable: true, ...found, problems: document.problems.slice(0, MAX_PROBLEMS) };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return unreadableFile(document, format, error);
  }
}

export function unreadableFile(document: Document, format: Format, fault: Unreadable): HooksFile {
  const problem = {
    ...document.problem('error', fault.span, fault.message),
    dropsHooks: true,
    lostGuards: [{}, ...salvageGuards(document, format)],
  };
  return {
    document,
    format,
    readable: false,
    hooks: [],
    problems: [problem],
    settings: FORMATS[format].hasSettings ? salvageSettings(document) : {},
    rules: FORMATS[format].hasRules ? salvageRules(document) : [],
  };
}

/** The guards that must run, as far as the readable parts of a broken JSON file show them. */
function salvageGuards({ file, text }: Document, format: Format): LostGuard[] {
  try {
    const root = /onFailure/.test(text) ? parseTree(text) : undefined;
    const { hooks } = root ? atOnce(parse(new Document(file, text), root, format)) : { hooks: [] };
    return hooks.flatMap((hook) => (guardKindOf(hook) === 'block' ? [{ ...hook, mustRun: true }] : []));
  } catch {
    return [];
  }
}

function* parse(
  document: Document,
  root: Node,
  format: Format,
): Work<Declared & Pick<HooksFile, 'settings' | 'rules'>> {
  const shell = isClaudeCode(format) && process.platform === 'win32' ? 'prefer-bash' : 'default';
  const found = yield* FORMATS[format].read(document, root, { shell, timeoutUnitMs: 1000 });
  const excess = found.hooks[MAX_HOOKS_PER_FILE];
  if (excess) {
    throw new Unreadable(
      `The file has more than ${count(MAX_HOOKS_PER_FILE, 'hook')}.`,
      excess.nodes.handler,
    );
  }

  const leniency = isClaudeCode(format) && found.hooks.length > 0 ? firstLeniency(document) : undefined;
  if (leniency) document.tolerate(leniency, 'Plain JSON has no comments or trailing commas.');
  return {
    ...found,
    settings: FORMATS[format].hasSettings ? readSettings(root) : {},
    rules: FORMATS[format].hasRules ? readRules(document, root) : [],
  };
}

/** Throws `Unreadable` if there is no text to be had. */
export function textOf(content: FileContent): string {
  if (content.kind === 'unreadable') throw new Unreadable(`The file cannot be read: ${content.cause}.`);
  if (content.kind === 'too-large')
    throw new Unreadable(`The file is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB.`);
  const text = decodeText(content.bytes);
  // A command with a character replaced is another command.
  if (text.includes('\0') || (text.includes('\uFFFD') && !isUtf8(content.bytes)))
    throw new Unreadable('The file is not UTF-8 text. Save it with the encoding UTF-8.');
  return text;
}

/** A likely place for hooks, which no tool reads. */
export const STRAY_FILE = '.claude/hooks.json';

/** Says that nothing loads the file, if it holds hooks. */
export function strayProblems({ document, hooks, problems }: HooksFile): Problem[] {
  const triesHooks = problems.some(({ dropsHooks }) => dropsHooks) && /"(command|hooks)"/.test(document.text);
  if (hooks.length === 0 && !triesHooks) return [];
  const message = `Nothing loads ${STRAY_FILE}, so these hooks never run. Move them under "hooks" in .claude/settings.json or .hookline/hooks.json.`;
  const at = hooks[0]?.nodes.event ?? { offset: 0, length: 1 };
  return [
    { ...document.problem('error', at, message), dropsHooks: true, lostGuards: hooks.filter(guardKindOf) },
  ];
}
