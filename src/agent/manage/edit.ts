import type { OwnFile } from '../../history/ownFiles';
import { problemsInText } from '../../hooks/checks/problems';
import { addHook, changeHook, removeHook, type HookFields } from '../../hooks/edit';
import { canonicalEvent, EVENTS, isFired } from '../../hooks/events';
import { signatureOf, type Hook } from '../../hooks/hook';
import { readHooksFile, type HooksFile } from '../../hooks/formats/hooksFile';

export type HookRequest =
  { action: 'add'; fields: HookFields } | { action: 'change' | 'remove'; number: number; fields: HookFields };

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
  const warnings = fresh.map(({ message }) => message);
  return {
    before,
    after,
    added,
    removed: removed.length > 0 || request.action === 'add' ? removed : [hookAt(before, request.number)],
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
  const hook = hookAt(content, request.number);
  return request.action === 'remove'
    ? removeHook(text, hook)
    : changeHook(text, hook, { ...request.fields, event });
}

function hookAt({ hooks, document }: HooksFile, number: number): Hook {
  const hook = hooks[number - 1];
  if (!hook) throw new Error(`${document.file} has no hook with that number. List the hooks first.`);
  return hook;
}

function onlyIn(content: HooksFile, other: HooksFile): Hook[] {
  const others = new Set(other.hooks.map(signatureOf));
  return content.hooks.filter((hook) => !others.has(signatureOf(hook)));
}
