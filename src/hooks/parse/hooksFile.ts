import type { Node } from 'jsonc-parser';
import type { FileContent } from '../fileCache';
import type { Hook, Problem } from '../hook';
import { MAX_HOOKS_PER_FILE } from '../limits';
import { count } from '../text';
import { readClaudeShape } from './claudeShape';
import { Document, Unreadable } from './document';
import { readDynamoShape } from './dynamoShape';
import { textOf } from './fileText';
import { isClaudeCode, type Format } from './format';
import type { Dialect } from './handler';
import { firstLeniency, jsonTree } from './jsonTree';
import { readDeclaration } from './pluginShape';
import { readSettings, salvageSettings, type ClaudeSettings } from './settings';
import { strayProblems } from './strayFile';
import { yamlTree } from './yamlTree';

export interface HooksFile {
  document: Document;
  format: Format;
  /** False when a fault in the file as a whole stops all its hooks. */
  readable: boolean;
  hooks: Hook[];
  problems: Problem[];
  settings: ClaudeSettings;
  /** The further hooks files that a plugin's manifest names. */
  includes?: string[];
}

const MAX_PROBLEMS = 2000;

export function readHooksFile(file: string, content: FileContent, format: Format): HooksFile {
  if (format === 'stray') {
    const meant = readHooksFile(file, content, 'hookline');
    return { ...meant, format, readable: true, hooks: [], problems: strayProblems(meant) };
  }
  try {
    const document = new Document(file, textOf(content), isClaudeCode(format));
    return readHooksTree(document, format, format === 'dynamo' ? yamlTree : jsonTree);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return unreadableFile(new Document(file, ''), format, error);
  }
}

/** Reads the hooks under the node that `rootOf` finds. */
export function readHooksTree(
  document: Document,
  format: Format,
  rootOf: (document: Document) => Node | undefined,
): HooksFile {
  try {
    const root = rootOf(document);
    const found = root ? parse(document, root, format) : { hooks: [], settings: {} };
    return { document, format, readable: true, ...found, problems: document.problems.slice(0, MAX_PROBLEMS) };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return unreadableFile(document, format, error);
  }
}

export function unreadableFile(document: Document, format: Format, fault: Unreadable): HooksFile {
  const problem = { ...document.problem('error', fault.span, fault.message), dropsHooks: true };
  return {
    document,
    format,
    readable: false,
    hooks: [],
    problems: [problem],
    settings: format === 'claude' ? salvageSettings(document) : {},
  };
}

function parse(
  document: Document,
  root: Node,
  format: Format,
): Pick<HooksFile, 'hooks' | 'settings' | 'includes'> {
  const found = readShape(document, root, format);
  const excess = found.hooks[MAX_HOOKS_PER_FILE];
  if (excess) {
    throw new Unreadable(
      `The file has more than ${count(MAX_HOOKS_PER_FILE, 'hook')}.`,
      excess.nodes.handler,
    );
  }

  const leniency = isClaudeCode(format) && found.hooks.length > 0 ? firstLeniency(document) : undefined;
  if (leniency) document.tolerate(leniency, 'Plain JSON has no comments or trailing commas.');
  return { ...found, settings: format === 'claude' ? readSettings(document, root) : {} };
}

function readShape(document: Document, root: Node, format: Format): Pick<HooksFile, 'hooks' | 'includes'> {
  if (format === 'dynamo') return { hooks: readDynamoShape(document, root) };
  const shell = isClaudeCode(format) && process.platform === 'win32' ? 'prefer-bash' : 'default';
  const dialect: Dialect = { shell, timeoutUnitMs: 1000 };
  if (format === 'manifest') return readDeclaration(document, root, dialect);
  return { hooks: readClaudeShape(document, root, dialect) };
}
