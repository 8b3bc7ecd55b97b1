import type { Node } from 'jsonc-parser';
import type { Work } from '../../base/slices';
import { kindOf } from '../events';
import type { Hook } from '../hook';
import { readClaudeShape } from './claude';
import { type Document, field, itemsOf, propertiesOf } from './document';
import { type Declared, type Dialect, readEventName, readHandler } from './handler';

const DIALECT: Dialect = { shell: 'default', timeoutUnitMs: 1 };

/** Reads `hooks: [{event, matcher, if, command, timeout}]`, and the ways people shorten it. */
export function* readDynamoShape(document: Document, root: Node): Work<Declared> {
  return { hooks: (yield* readHooks(document, root)).map(withDynamoMeaning) };
}

function* readHooks(document: Document, root: Node): Work<Hook[]> {
  const list = propertiesOf(root).find(({ name }) => /^hooks?$/i.test(name))?.value;
  const wrapped = list ?? root;
  if (wrapped.type === 'object' && !isEntry(wrapped))
    return (yield* readClaudeShape(document, root, DIALECT)).hooks;
  // Without the wrapper, the file may be about something else altogether.
  const entries = list || itemsOf(root).some(isEntry) ? itemsOf(wrapped) : [];
  return entries.flatMap((entry) => readEntry(document, entry) ?? []);
}

function isEntry(node: Node): boolean {
  return field(node, 'event') !== undefined;
}

function readEntry(document: Document, handler: Node): Hook | undefined {
  const eventNode = field(handler, 'event');
  if (eventNode?.type !== 'string')
    return document.drop(eventNode ?? handler, 'A hook needs an "event", such as PreToolUse.');
  const event = readEventName(document, eventNode, handler);
  if (event === undefined) return undefined;
  return readHandler(
    document,
    event,
    { handler, event: eventNode, matcher: field(handler, 'matcher') },
    DIALECT,
  );
}

function withDynamoMeaning(hook: Hook): Hook {
  const editTools = /^[\w\s|,-]+$/.test(hook.matcher) ? 'Edit|Write' : '(?:Edit|Write)';
  return {
    ...hook,
    matcher: hook.matcher.replace(/\brun_command\b/gi, 'Bash').replace(/\bedit_file\b/gi, editTools),
    condition: hook.condition && { kind: 'substring', text: hook.condition.text },
    camelCaseInput: true,
    anyExitBlocks: kindOf(hook.event).endsTurn,
  };
}
