import type { Node } from 'jsonc-parser';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { kindOf } from '../events';
import type { LostGuard, Problem } from '../hook';

export type Span = Pick<Node, 'offset' | 'length'>;

/** A fault that makes a whole file unreadable. */
export class Unreadable extends Error {
  constructor(
    message: string,
    readonly span: Span = { offset: 0, length: 0 },
  ) {
    super(message);
  }
}

/** A file's text and the problems found in it so far. */
export class Document {
  readonly problems: Problem[] = [];
  /** Claude Code would skip some of it. */
  hasSlips = false;
  private lines?: TextDocument;

  constructor(
    readonly file: string,
    readonly text: string,
    /** Whether Claude Code reads this file too, and is stricter about it. */
    private readonly readByClaudeCode = false,
  ) {}

  /** Counts lines and characters from 0. */
  positionAt(offset: number): { line: number; character: number } {
    return (this.lines ??= TextDocument.create(this.file, '', 0, this.text)).positionAt(offset);
  }

  lineAt(offset: number): number {
    return this.positionAt(offset).line + 1;
  }

  problem(severity: Problem['severity'], { offset, length }: Span, message: string): Problem {
    return { severity, file: this.file, line: this.lineAt(offset), message, span: { offset, length } };
  }

  warn(at: Span, message: string): void {
    this.problems.push(this.problem('warning', at, message));
  }

  /** Reports an entry that is not loaded. Unless `lost` says otherwise, it may have been any guard. */
  drop(at: Span, message: string, lost: LostGuard = {}, severity: Problem['severity'] = 'error'): undefined {
    const isGuard = lost.event === undefined || kindOf(lost.event).guards;
    this.problems.push({
      ...this.problem(severity, at, message),
      dropsHooks: true,
      lostGuards: isGuard ? [lost] : [],
    });
  }

  /** Reports a slip that Hookline reads past, where another reader of the file would not. */
  tolerate(at: Span, slip: string): void {
    if (!this.readByClaudeCode) return;
    this.hasSlips = true;
    this.warn(at, `${slip} Hookline loads this anyway, but Claude Code would skip it.`);
  }
}

export interface Property {
  name: string;
  key: Node;
  value: Node;
}

/** An object's properties in order, repeated names included. */
export function propertiesOf(node: Node | undefined): Property[] {
  if (node?.type !== 'object') return [];
  return (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    key && value ? [{ name: String(key.value), key, value }] : [],
  );
}

/** A property's value. The last of a repeated name wins, as in `JSON.parse`; null counts as absent. */
export function field(node: Node | undefined, name: string): Node | undefined {
  if (node?.type !== 'object') return undefined;
  let value: Node | undefined;
  for (const { children } of node.children ?? []) if (children?.[0]?.value === name) value = children[1];
  return value?.type === 'null' ? undefined : value;
}

/** A list's items. A lone value stands for a list of one. */
export function itemsOf(node: Node | undefined): Node[] {
  if (!node || node.type === 'null') return [];
  return node.type === 'array' ? (node.children ?? []) : [node];
}

export function stringOf(node: Node | undefined): string | undefined {
  return node?.type === 'string' ? String(node.value) : undefined;
}

/** True or false, also when written in quotes. */
export function booleanOf(node: Node | undefined): boolean | undefined {
  const text = String(node?.value).toLowerCase();
  return text === 'true' || text === 'false' ? text === 'true' : undefined;
}
