import { type Group, type GroupFile, hooksOf, loadProblemsOf, standsFor } from '../hooks/sources/group';
import { hooksSignature } from './fingerprint';
import type { ChatTrust, Gate } from './gate';
import type { HookSummary } from './records';

/** A guard that was active and now cannot run. */
export interface Lapse {
  guard: Pick<HookSummary, 'event' | 'matcher' | 'condition' | 'label' | 'guard'>;
  file: string;
  /** `deleted` is told and voids allows, but asks nothing, since the user would have no way to settle it. */
  reason: 'deleted' | 'changed' | 'unreadable' | 'script-changed' | 'untrusted';
  /** Why, as the end of a sentence. */
  cause: string;
  /** The same for as long as the same change is behind it. */
  change: string;
}

/** The guards that the group had, and that are out of action because its files changed or broke. */
export function lapsesOf(group: Group, chat: ChatTrust, gate: Gate): Lapse[] {
  const { decisions } = gate;
  const trust = gate.trustOf(group);
  const broken = group.files.filter((file) => file.content?.readable === false && !file.disabledBy);
  if (!decisions.runHooks || (trust !== 'changed' && broken.length === 0)) return [];
  if (isDisabledFromAbove(group)) return [];

  const approved = decisions.grant(group.key)?.value.files;
  const exempt = gate.isExempt(group, chat);
  const active = (hooks: HookSummary[]): HookSummary[] =>
    hooks.filter(({ id, guard }) => guard && decisions.isOn(id));

  if (trust === 'changed' && !exempt) {
    const cause = `the hooks of ${group.title} changed since you trusted them`;
    return (approved ?? []).flatMap(({ name, hooks }) =>
      active(hooks).map((guard) => ({
        guard,
        file: name,
        reason: isEmptied(group) ? 'deleted' : 'changed',
        cause,
        change: hooksSignature(group),
      })),
    );
  }

  if (trust === 'untrusted' && !exempt) return [];
  const formerHooks = (file: GroupFile): HookSummary[] =>
    approved && !exempt
      ? approved.filter(({ name }) => standsFor(file, name)).flatMap(({ hooks }) => hooks)
      : gate.ids.lastKnown(group, file, decisions);
  return broken.flatMap((file) => {
    const cause = `${file.path} cannot be loaded. ${file.content?.problems[0]?.message.replace(/\.$/, '')}`;
    return active(formerHooks(file)).map((guard) => ({
      guard,
      file: file.path,
      reason: 'unreadable',
      cause,
      change: cause,
    }));
  });
}

/** Then its guards would not have run anyway. */
function isDisabledFromAbove({ files }: Group): boolean {
  return (
    files.length > 0 &&
    files.every(({ disabledBy }) => disabledBy && !files.some(({ path }) => path === disabledBy.file))
  );
}

export function isEmptied(group: Group): boolean {
  return hooksOf(group).length === 0 && !loadProblemsOf(group).some((problem) => problem.dropsHooks);
}
