import type { WithheldHook } from '../api';
import { memoize } from '../base/values';
import type { HooksFile } from '../hooks/formats/hooksFile';
import type { PermissionRule } from '../hooks/match/rules';
import { triggerFault } from '../hooks/match/trigger';
import { type Group, type GroupFile, hooksOf, needsTrust, rulesOf, standsFor } from '../hooks/sources/group';
import type { Decisions } from './decisions';
import { grantOf, hooksSignature } from './fingerprint';
import type { ChatTrust, Gate } from './gate';
import type { HookSummary } from './records';

/** A guard that was active and now cannot run. */
export interface Lapse {
  guard: Pick<HookSummary, 'event' | 'matcher' | 'condition' | 'label' | 'guard'> & { signature?: string };
  file: string;
  reason: WithheldHook['reason'];
  /** Why, as the end of a sentence. */
  cause: string;
  /** The same for as long as the same change is behind it. */
  change: string;
}

/** The guards that the group had, and that are out of action because its files changed or broke. */
export function lapsesOf(group: Group, chat: ChatTrust, gate: Gate): Lapse[] {
  const { decisions } = gate;
  const trust = gate.trustOf(group);
  const faulty = group.files.filter(
    ({ content, disabledBy }) => content && !disabledBy && hasFaults(content),
  );
  if (!decisions.runHooks || (trust !== 'changed' && faulty.length === 0)) return [];
  if (isDisabledFromAbove(group)) return [];

  const approved = grantOf(group, decisions)?.value.files;
  const exempt = gate.isExempt(group, chat);
  const active = (hooks: HookSummary[]): HookSummary[] =>
    hooks.filter(({ id, guard }) => guard && decisions.isOn(id));

  if (trust === 'changed' && !exempt) {
    const cause = `the hooks of ${group.title} ${hooksOf(group).length === 0 && faulty.length === 0 ? 'are gone' : 'changed'} since you trusted them`;
    return (approved ?? []).flatMap(({ name, hooks }) =>
      active(hooks).map((guard) => ({
        guard,
        file: name,
        reason: 'changed',
        cause,
        change: hooksSignature(group),
      })),
    );
  }

  if (trust === 'untrusted' && !exempt) return [];
  const formerHooks = (file: GroupFile): HookSummary[] => {
    // In a group that needs trust, an entry that breaks is a change, and trusting it again accepts the loss.
    if (file.content?.readable) return needsTrust(group) ? [] : gate.ids.brokenGuards(group, file, decisions);
    if (!approved || exempt) return gate.ids.lastKnown(group, file, decisions);
    return approved.filter(({ name }) => standsFor(file, name)).flatMap(({ hooks }) => hooks);
  };
  return faulty.flatMap((file) => {
    const { content } = file;
    const fault =
      content?.problems.find(({ dropsHooks }) => dropsHooks)?.message ??
      content?.hooks.map(triggerFault).find(Boolean);
    const cause = `${content?.readable ? 'an entry of ' : ''}${file.path} cannot be loaded: ${fault?.replace(/\.$/, '')}`;
    return active(formerHooks(file)).map((guard) => ({
      guard,
      file: file.path,
      reason: 'unreadable',
      cause,
      change: cause,
    }));
  });
}

const hasFaults = memoize(
  ({ problems, hooks }: HooksFile): boolean =>
    problems.some(({ dropsHooks }) => dropsHooks) || hooks.some(triggerFault),
);

/** The rules that a folder no longer has, and the exceptions that it has gained, since the user last accepted them. */
export function liftedRules(group: Group, decisions: Decisions): PermissionRule[] {
  const before = decisions.brought(group.key)?.rules;
  if (!before?.length) return [];
  const now = rulesOf(group);
  const lacks = (rules: PermissionRule[], { kind, text }: PermissionRule): boolean =>
    !rules.some((other) => other.text === text && (other.kind === kind || other.kind === 'deny'));
  return [
    ...before.filter((rule) => !isException(rule) && lacks(now, rule)),
    ...now.filter((rule) => isException(rule) && lacks(before, rule)),
  ];
}

export function isException({ text }: PermissionRule): boolean {
  return /^[^(]*\(\s*!/.test(text);
}

/** Then its guards would not have run anyway. */
function isDisabledFromAbove({ files }: Group): boolean {
  return (
    files.length > 0 &&
    files.every(({ disabledBy }) => disabledBy && !files.some(({ path }) => path === disabledBy.file))
  );
}
