import { type Node, type ParseError, parseTree } from 'jsonc-parser';
import type { FileContent } from '../../base/fileCache';
import { decodeText } from '../../base/files';
import { Document, type Span, Unreadable } from '../../hooks/formats/document';
import { textOf } from '../../hooks/formats/hooksFile';
import { firstLeniency, jsonTree } from '../../hooks/formats/jsonTree';
import { tomlTree } from '../../hooks/formats/tomlTree';
import { yamlTree } from '../../hooks/formats/yamlTree';

/** What an agent accepts beyond plain JSON. */
export interface Takes {
  byteOrderMark?: boolean;
  comments?: boolean;
}

export interface Tree {
  document: Document;
  root?: Node;
  fault?: Unreadable;
  /** What Hookline reads past, but makes the agent skip the file. */
  refused?: { at: Span; what: string };
}

/** A JSON or TOML file, or the hooks in a Markdown file's front matter. */
export function treeOf(file: string, content: FileContent, takes: Takes): Tree {
  let document = new Document(file, '');
  try {
    if (file.endsWith('.md') && content.kind === 'read') {
      document = new Document(file, hooksBlockOf(decodeText(content.bytes)));
      return { document, root: document.text ? yamlTree(document) : undefined };
    }
    document = new Document(file, textOf(content));
    if (file.endsWith('.toml')) return { document, root: tomlTree(document) };
    const root = jsonTree(document);
    return { document, root, refused: root && refusalOf(document, content, takes) };
  } catch (fault) {
    if (!(fault instanceof Unreadable)) throw fault;
    return { document, fault };
  }
}

/**
 * The front matter's `hooks`, with all before it blanked so that places stay. The other keys are often
 * not YAML (a description with a colon in it), which Claude Code forgives.
 */
function hooksBlockOf(text: string): string {
  const end = /^---[ \t]*\r?\n/.test(text) ? text.indexOf('\n---') : -1;
  const matter = text.slice(0, end + 1);
  const start = matter.search(/^["']?hooks["']?[ \t]*:/m);
  if (start < 0) return '';
  const [block] = matter.slice(start).split(/\n(?=[\w"'])/, 1);
  return matter.slice(0, start).replace(/./g, ' ') + block;
}

function refusalOf(document: Document, content: FileContent, takes: Takes): Tree['refused'] {
  const isMarked = content.kind === 'read' && (content.bytes[0] ?? 0) >= 0xef;
  if (isMarked && !takes.byteOrderMark) return { at: { offset: 0, length: 1 }, what: 'a byte-order mark' };
  const leniency = firstLeniency(document);
  if (!takes.comments) return leniency && { at: leniency, what: 'a comment or a trailing comma' };
  const commas: ParseError[] = [];
  if (leniency) parseTree(document.text, commas);
  return commas[0] && { at: commas[0], what: 'a trailing comma' };
}
