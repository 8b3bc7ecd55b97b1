import { entryOf } from '../hooks/describe';
import type { HooksFile } from '../hooks/formats/hooksFile';
import type { PermissionRule } from '../hooks/match/rules';
import { type Group, hooksOf } from '../hooks/sources/group';
import { fingerprintOf } from './fingerprint';
import type { CheckedScript, Gate, TrustState } from './gate';
import { liftedRules } from './lapses';

/** A group and its scripts as read at one moment: what a trust question shows, and what its button approves. */
export interface Review {
  group: Group;
  trust: TrustState;
  scripts: CheckedScript[];
  /** Rules that have gone, and new exceptions. */
  liftedRules: PermissionRule[];
  fingerprint: string;
}

export function reviewOf(group: Group, folders: readonly string[], gate: Gate): Review {
  const scripts = gate.allScriptsOf(group, folders);
  const lifted = liftedRules(group, gate.decisions);
  return {
    group,
    trust: gate.trustOf(group),
    scripts,
    liftedRules: lifted,
    fingerprint: fingerprintOf(group, scripts, lifted),
  };
}

/** Whether the group as a whole waits for the user's trust. */
export function awaitsTrust({ group, trust }: Pick<Review, 'group' | 'trust'>): boolean {
  return trust === 'changed' || (trust === 'untrusted' && hooksOf(group).length > 0);
}

/** Whether the user has anything to decide: the whole group, a changed script or a lifted rule. */
export function awaitsApproval(review: Review): boolean {
  return (
    awaitsTrust(review) || review.liftedRules.length > 0 || review.scripts.some((script) => !script.approved)
  );
}

/** A group's hooks as text to compare, one entry a hook. Secrets are left out, since it is stored. */
export type Listing = { file: string; entries: string[] }[];

export function listingOf(group: Group): Listing {
  return group.files.flatMap(({ name, content }) => {
    if (!content?.readable) return [];
    return [
      {
        file: name,
        entries: [...settingEntries(content), ...content.hooks.map((hook) => entryOf(hook, 'redacted'))],
      },
    ];
  });
}

/** `false` counts too, since it can turn another file's hooks back on. */
export function settingEntries(content: HooksFile | undefined): string[] {
  const value = content?.settings.disableAllHooks;
  return value === undefined ? [] : [`disableAllHooks: ${value}`];
}
