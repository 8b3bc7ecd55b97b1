import type { OwnFile } from '../../history/ownFiles';
import { problemsInText } from '../../hooks/checks/problems';
import { addHook, changeHook, removeHook, type HookFields } from '../../hooks/edit';
import { canonicalEvent, EVENTS, isFired } from '../../hooks/events';
import { signatureOf, type Hook } from '../../hooks/hook';
import { readHooksFile, type HooksFile } from '../../hooks/formats/hooksFile';

export type HookRequest =
  { action: 'add'; fields: HookFields } | { action: 'change' | 'remove'; id: string; fields: HookFields };

/** A change to a file, worked out and validated but not written. */
export interface PlannedEdit {
  before: HooksFile;
  after: HooksFile;
  added: Hook[];
  removed: Hook[];
  warnings: string[];
}

export function readOwn(file: OwnFile, bytes: Buffer | undefined): HooksFile {
  return readHooksFile(file.path, { kind: 'read', bytes: bytes ?? Buffer.alloc(0) }, 'hookline');
}

/** Throws a sentence that names the cause if the result would not be a working hook. */
export function planChange(file: OwnFile, before: HooksFile, request: HookRequest): PlannedEdit {
  if (!before.readable)
    throw new Error(`${file.path} must be repaired first. ${before.problems[0]?.message}`);
  const after = readOwn(file, Buffer.from(edit(before, request)));

  const known = problemsInText(before).map(({ message }) => message);
  const fresh = problemsInText(after).filter(({ message }) => {
    const index = known.indexOf(message);
    // Each old problem excuses only one new one with its message.
    if (index >= 0) known.splice(index, 1);
    return index < 0;
  });
  const errors = fresh.filter(({ severity, dropsHooks }) => severity === 'error' || dropsHooks);
  if (errors.length > 0)
    throw new Error(`The hook is not valid. ${errors.map(({ message }) => message).join(' ')}`);

  const [added, removed] = [onlyIn(after, before), onlyIn(before, after)];
  if (added.length === 0 && request.action !== 'remove')
    throw new Error('The file has exactly that hook already.');
  const expected = before.hooks.length + { add: 1, change: 0, remove: -1 }[request.action];
  if (after.hooks.length !== expected || removed.length > 1)
    throw new Error('That would affect other hooks too, so the file must be edited by hand.');
  const warnings = fresh.map(({ message }) => message);
  return {
    before,
    after,
    added,
    removed: removed.length > 0 || request.action === 'add' ? removed : [hookAt(before, request.id)],
    warnings,
  };
}

function edit(content: HooksFile, request: HookRequest): string {
  const { text } = content.document;
  const given = request.fields.event;
  const event = given === undefined ? undefined : canonicalEvent(given);
  if ((given !== undefined || request.action === 'add') && !isFired(event ?? '')) {
    throw new Error(`The hook is not valid. Its event must be one of ${EVENTS.join(', ')}.`);
  }
  if (request.action === 'add') return addHook(text, { ...request.fields, event });
  const hook = hookAt(content, request.id);
  return request.action === 'remove'
    ? removeHook(text, hook)
    : changeHook(text, hook, { ...request.fields, event });
}

/**
 * A hook's name in a request. It follows from what the hook does, so it stays when others come and go, and
 * never leads to a hook that has taken its place. Copies of a hook are told apart by a count.
 */
export function idOf(hook: Hook, { hooks }: HooksFile): string {
  const earlier = hooks.slice(0, hooks.indexOf(hook)).filter((other) => stemOf(other) === stemOf(hook));
  return earlier.length === 0 ? stemOf(hook) : `${stemOf(hook)}-${earlier.length + 1}`;
}

function stemOf(hook: Hook): string {
  return signatureOf(hook).slice(0, 8);
}

function hookAt({ hooks, document }: HooksFile, id: string): Hook {
  const [stem, nth = 1] = id.split('-');
  const copies = hooks.filter((hook) => stemOf(hook) === stem);
  // An earlier copy may have gone since the list was made.
  const hook = copies[Number(nth) - 1] ?? copies.at(-1);
  if (!hook) throw new Error(`No hook has that id in ${document.file}. List the hooks to get their ids.`);
  return hook;
}

function onlyIn(content: HooksFile, other: HooksFile): Hook[] {
  const others = new Set(other.hooks.map(signatureOf));
  return content.hooks.filter((hook) => !others.has(signatureOf(hook)));
}
