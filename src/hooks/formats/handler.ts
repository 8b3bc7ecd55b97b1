import type { Node } from 'jsonc-parser';
import { nearest } from '../../base/spelling';
import { cut } from '../../base/text';
import type { Shell } from '../../process/runner';
import { canonicalEvent, KNOWN_EVENTS } from '../events';
import type { Behaviour, Hook, Problem } from '../hook';
import { DEFAULT_TIMEOUT_MS } from '../limits';
import { booleanOf, type Document, field, stringOf } from './document';

const OTHER_TYPES = ['http', 'mcp_tool', 'prompt', 'agent'];

/** How a file's format fills in and scales a handler's fields. */
export interface Dialect {
  shell: Shell;
  timeoutUnitMs: number;
}

/** What a file declares. */
export interface Declared {
  hooks: Hook[];
  /** The further hooks files that a plugin's manifest names, from the plugin's root. */
  includes?: string[];
  /** From a plugin's manifest: its name, and the defaults of its options if it has any. */
  plugin?: { name?: string; defaults?: Map<string, string>; startsOff: boolean };
}

/** `entries` is what is lost if the name is no event's. */
export function readEventName(document: Document, node: Node, entries: Node): string | undefined {
  const written = String(node.value);
  const event = canonicalEvent(written);
  if (event === undefined) {
    const name = cut(written, 60);
    const guess = nearest(name, KNOWN_EVENTS);
    const hint = guess ? ` Did you mean "${guess}"?` : '';
    return document.drop(node, `"${name}" is not a hook event, so its hooks never run.${hint}`, {
      event: guess,
      mustRun: guess !== undefined && mustRun(document, entries),
    });
  }
  if (event !== written) document.tolerate(node, `The event is spelt "${event}".`);
  return event;
}

/** Reads one handler, or reports why it cannot run. */
export function readHandler(
  document: Document,
  event: string,
  nodes: Hook['nodes'],
  dialect: Dialect,
): Hook | undefined {
  const { handler } = nodes;
  const drop = (at: Node, message: string, severity?: Problem['severity']): undefined =>
    document.drop(
      at,
      message,
      { event, matcher: stringOf(nodes.matcher)?.trim(), mustRun: mustRun(document, handler) },
      severity,
    );
  if (handler.type !== 'object') {
    return drop(handler, `A ${event} hook must be an object with a "command".`);
  }
  const typeNode = field(handler, 'type');
  const type =
    typeNode &&
    cut(stringOf(typeNode) ?? document.text.slice(typeNode.offset, typeNode.offset + typeNode.length), 60);
  if (typeNode && type?.toLowerCase() !== 'command') {
    const message = `The ${event} hook of type "${type}" is not supported and does not run. Hookline runs "command" hooks.`;
    return drop(typeNode, message, OTHER_TYPES.includes(type ?? '') ? 'warning' : 'error');
  }
  if (type !== 'command' && field(handler, 'command'))
    document.tolerate(typeNode ?? handler, 'A hook needs "type": "command".');

  const command = field(handler, 'command');
  if (!stringOf(command)?.trim()) {
    return drop(command ?? handler, `This ${event} hook needs a "command" that is text.`);
  }
  const condition = field(handler, 'if');
  for (const [name, node] of [
    ['matcher', nodes.matcher],
    ['if', condition],
  ] as const) {
    if (node && node.type !== 'string') {
      return drop(node, `"${name}" must be text, so this ${event} hook does not run.`);
    }
  }
  for (const name of ['args', 'watch']) {
    const list = field(handler, name);
    if (list && (list.type !== 'array' || list.children?.some((item) => item.type !== 'string')))
      return drop(list, `"${name}" must be a list of text, so this ${event} hook does not run.`);
  }
  const listOf = (name: string): string[] | undefined =>
    field(handler, name)?.children?.map((item) => String(item.value));
  const shellNode = field(handler, 'shell');
  const shell = stringOf(shellNode)?.toLowerCase();
  if (shellNode && shell !== 'bash' && shell !== 'powershell') {
    return drop(shellNode, `"shell" must be "bash" or "powershell", so this ${event} hook does not run.`);
  }

  const rule = stringOf(condition)?.trim();
  return {
    event,
    matcher: stringOf(nodes.matcher)?.trim() ?? '',
    condition: rule ? { kind: 'rule', text: rule } : undefined,
    command: String(command?.value),
    args: listOf('args'),
    watch: listOf('watch'),
    shell: (shell as Shell | undefined) ?? dialect.shell,
    timeoutMs: readTimeout(document, field(handler, 'timeout'), dialect),
    statusMessage: stringOf(field(handler, 'statusMessage')),
    async: ['async', 'asyncRewake'].some((name) => booleanOf(field(handler, name))),
    onFailure: readOnFailure(document, field(handler, 'onFailure')),
    file: document.file,
    line: document.lineAt((command ?? handler).offset),
    nodes,
  };
}

/** By the text, since the entry's shape may be what is wrong with it. */
export function mustRun({ text }: Document, { offset, length }: Node): boolean {
  return /onFailure["']?\s*:\s*["']?block/i.test(text.slice(offset, offset + length));
}

function readTimeout(document: Document, node: Node | undefined, dialect: Dialect): number {
  if (!node) return DEFAULT_TIMEOUT_MS;
  const amount = node.type === 'number' || node.type === 'string' ? Number(node.value) : NaN;
  if (!(amount > 0 && Number.isFinite(amount))) {
    document.warn(
      node,
      `"timeout" must be a number above 0. The default of ${DEFAULT_TIMEOUT_MS / 1000} s applies.`,
    );
    return DEFAULT_TIMEOUT_MS;
  }
  if (node.type === 'string') document.tolerate(node, 'A timeout is written without quotes.');
  return Math.ceil(amount * dialect.timeoutUnitMs);
}

function readOnFailure(document: Document, node: Node | undefined): Behaviour['onFailure'] {
  const value = stringOf(node)?.toLowerCase();
  if (!node || value === 'continue') return 'continue';
  // Whoever writes this field wants more than the default, so a misspelling fails closed.
  if (value !== 'block')
    document.warn(node, '"onFailure" must be "continue" or "block". It is read as "block".');
  return 'block';
}
