import type { Node } from 'jsonc-parser';
import type * as Yaml from 'yaml';
import { MAX_DEPTH, MAX_FILE_BYTES } from '../limits';
import { cut, visibleLine } from '../../base/text';
import { itemsOf, Unreadable, type Document, type Span } from './document';
import { TOO_DEEP } from './jsonTree';

/** What a copied node counts as besides its text, so that aliases add at most some 60,000 nodes. */
const NODE_BYTES = 32;
const MAX_COMMENT_CHARS = 1000;

/** The file as the same kind of tree that JSON gives, or undefined for an empty file. Every scalar is text. */
export function yamlTree(document: Document): Node | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most people have no YAML file to pay for
  const yaml = require('yaml') as typeof Yaml;
  // The library's own check for repeated keys is quadratic.
  const composer = new yaml.Composer({ schema: 'failsafe', uniqueKeys: false });
  const roots = [...composer.compose(tokensOf(yaml, document.text), true)].flatMap(({ errors, contents }) => {
    const [error] = errors;
    if (error) throw invalid(document, { offset: error.pos[0], length: 1 }, error.message);
    const root = new Converter(yaml, document).convert(contents, { offset: 0, length: 0 }, 0);
    return root.type === 'null' ? [] : [root];
  });
  if (roots[1]) throw new Unreadable('The file holds more than one YAML document.', roots[1]);
  return roots[0];
}

/** Feeds the parser by hand, to stop at the first level too many. */
function* tokensOf(yaml: typeof Yaml, text: string): Generator<Yaml.CST.Token> {
  const parser = new yaml.Parser();
  // YAML counts a lone CR as a line break, and the library does not.
  for (const lexeme of new yaml.Lexer().lex(text.replace(/\r(?!\n)/g, '\n'))) {
    yield* parser.next(lexeme);
    // The stack also holds the document and, at its top, perhaps a scalar.
    const inCollection = yaml.CST.isCollection(parser.stack.at(-1));
    if (parser.stack.length - (inCollection ? 1 : 2) > MAX_DEPTH)
      throw new Unreadable(TOO_DEEP, { offset: parser.offset, length: 0 });
  }
  yield* parser.end();
}

function invalid(document: Document, at: Span, cause: string): Unreadable {
  const line = document.lineAt(at.offset);
  return new Unreadable(`The file is not valid YAML: ${visibleLine(cut(cause, 200))} on line ${line}.`, at);
}

class Converter {
  private readonly anchors = new Map<string, Node>();
  private copiedBytes = 0;

  constructor(
    private readonly yaml: typeof Yaml,
    private readonly document: Document,
  ) {}

  convert(source: Yaml.ParsedNode | null, near: Span, depth: number): Node {
    if (!source) return { type: 'null', value: null, offset: near.offset, length: near.length };
    const span = { offset: source.range[0], length: source.range[1] - source.range[0] };
    if (this.yaml.isAlias(source)) {
      const target = this.anchors.get(source.source);
      if (!target) throw invalid(this.document, span, `the alias *${source.source} has no anchor before it`);
      return this.copy(target, span, depth);
    }
    if (source.tag?.startsWith('!')) {
      const tag = visibleLine(cut(source.tag, 60));
      this.document.warn(span, `YAML reads "${tag}" as a tag and leaves it out. Put the value in quotes.`);
    }
    const node = this.build(source, span, depth);
    if (source.anchor) this.anchors.set(source.anchor, node);
    return node;
  }

  private build(source: Exclude<Yaml.ParsedNode, Yaml.Alias.Parsed>, span: Span, depth: number): Node {
    if (this.yaml.isMap(source)) return branch('object', span, this.properties(source, span, depth + 1));
    if (this.yaml.isSeq(source))
      return branch(
        'array',
        span,
        source.items.map((item) => this.convert(item, span, depth + 1)),
      );
    const isNull = source.type === 'PLAIN' && /^(~|null|Null|NULL|)$/.test(source.source);
    return isNull
      ? { type: 'null', value: null, ...span }
      : { type: 'string', value: source.source, ...span };
  }

  private properties(map: Yaml.YAMLMap.Parsed, span: Span, depth: number): Node[] {
    const byName = new Map<unknown, Node>();
    const merged: Node[] = [];
    for (const pair of map.items) {
      const key = this.convert(pair.key, span, depth);
      const value = this.convert(pair.value, key, depth);
      if (key.value === 'command' || key.value === 'if') this.warnIfCutShort(pair.value);
      const whole = {
        offset: key.offset,
        length: Math.max(key.length, value.offset + value.length - key.offset),
      };
      if (key.value === '<<') merged.push(value);
      else if (byName.has(key.value)) throw invalid(this.document, key, `the key "${key.value}" is repeated`);
      else byName.set(key.value ?? key, branch('property', whole, [key, value]));
    }
    // A map's own keys win over merged ones, and earlier merges over later ones.
    for (const property of merged.flatMap(itemsOf).flatMap((other) => other.children ?? [])) {
      const name: unknown = property.children?.[0]?.value;
      if (!byName.has(name)) byName.set(name, property);
    }
    return [...byName.values()];
  }

  private warnIfCutShort(source: Yaml.ParsedNode | null): void {
    if (!this.yaml.isScalar(source) || source.type !== 'PLAIN') return;
    const [offset, end] = source.range;
    const comment = /^[ \t]*(#.*)/.exec(this.document.text.slice(end, end + MAX_COMMENT_CHARS))?.[1];
    if (!comment || !continues(source.source, comment)) return;
    this.document.warn(
      { offset, length: end - offset },
      `YAML reads "${visibleLine(cut(comment, 60))}" as a comment and leaves it out. Put the value in quotes.`,
    );
  }

  private copy(node: Node, alias: Span, depth: number): Node {
    this.copiedBytes += NODE_BYTES + String(node.value ?? '').length;
    if (this.copiedBytes > MAX_FILE_BYTES)
      throw new Unreadable(`The file's aliases expand to more than ${MAX_FILE_BYTES / 2 ** 20} MiB.`, alias);
    if (!node.children) return { ...node };
    const below = node.type === 'property' ? depth : depth + 1;
    if (below > MAX_DEPTH) throw new Unreadable(TOO_DEEP, alias);
    return branch(
      node.type,
      node,
      node.children.map((child) => this.copy(child, alias, below)),
    );
  }
}

/** Whether a comment looks like the rest of the shell text before it, and not like a note on it. */
function continues(value: string, comment: string): boolean {
  const openQuote = /['"]/.exec(value.replace(/\\.|'[^']*'|"[^"]*"/g, ''))?.[0];
  if (openQuote && comment.includes(openQuote)) return true;
  if (/>&2|[;&|] *exit \d/.test(comment)) return true;
  // A note has a space after its "#", or at least is plain words.
  return (
    /^#(?:\d|(?!\s).*[;&|>$])/.test(comment) ||
    (/^#\w/.test(comment) && /\b(?:echo|printf|grep)\b/.test(value))
  );
}

function branch(type: Node['type'], { offset, length }: Span, children: Node[]): Node {
  const parent = { type, offset, length, children };
  for (const child of children) Object.assign(child, { parent });
  return parent;
}
