import type { Node } from 'jsonc-parser';
import { toPosix } from '../../base/paths';
import type { Work } from '../../base/slices';
import { readClaudeShape, readManifest } from './claude';
import type { Document } from './document';
import { readDynamoShape } from './dynamo';
import type { Declared, Dialect } from './handler';
import { jsonTree } from './jsonTree';
import { yamlTree } from './yamlTree';

/** A kind of hooks file. Its differences end here: every format yields the same `Hook`. */
interface FileFormat {
  /** Whose file it is, as the user knows them. */
  tool: string;
  /** How to tell it by its path. The first row that fits counts. */
  path: RegExp;
  /** The file's syntax tree, or undefined for an empty file. */
  tree: (document: Document) => Node | undefined;
  read: (document: Document, root: Node, dialect: Dialect) => Work<Declared>;
  /** It also holds Claude Code's settings. */
  hasSettings?: boolean;
  /** It may hold `permissions.deny` and `permissions.ask`. */
  hasRules?: boolean;
}

const CLAUDE_CODE = 'Claude Code';
const CLAUDE_SHAPE = { tree: jsonTree, read: readClaudeShape };

const ROWS = {
  hookline: { tool: 'Hookline', path: /\/\.hookline\/hooks\.json$/, ...CLAUDE_SHAPE, hasRules: true },
  dynamo: { tool: 'Dynamo', path: /\.ya?ml$/i, tree: yamlTree, read: readDynamoShape },
  craft: { tool: 'DotCraft', path: /\/\.craft\/hooks\.json$/, ...CLAUDE_SHAPE },
  /** A likely place for hooks, which no tool reads. */
  stray: { tool: 'Unused', path: /\/\.claude\/hooks\.json$/, ...CLAUDE_SHAPE },
  manifest: {
    tool: CLAUDE_CODE,
    path: /\/\.claude-plugin\/plugin\.json$/,
    tree: jsonTree,
    read: readManifest,
  },
  plugin: { tool: CLAUDE_CODE, path: /\/hooks\/hooks\.json$/, ...CLAUDE_SHAPE },
  claude: { tool: CLAUDE_CODE, path: /./, ...CLAUDE_SHAPE, hasSettings: true, hasRules: true },
} satisfies Record<string, FileFormat>;

export type Format = keyof typeof ROWS;
export const FORMATS: Record<Format, FileFormat> = ROWS;

export function formatOfPath(file: string): Format {
  return (
    (Object.keys(FORMATS) as Format[]).find((name) => FORMATS[name].path.test(toPosix(file))) ?? 'claude'
  );
}

export function isClaudeCode(format: Format): boolean {
  return FORMATS[format].tool === CLAUDE_CODE;
}
