import { entryOf } from '../hooks/describe';
import type { HooksFile } from '../hooks/formats/hooksFile';
import { type Group, hooksOf } from '../hooks/sources/group';
import { fingerprintOf } from './fingerprint';
import type { CheckedScript, Gate, TrustState } from './gate';

/** A group and its scripts as read at one moment: what a trust question shows, and what its button approves. */
export interface Review {
  group: Group;
  trust: TrustState;
  scripts: CheckedScript[];
  fingerprint: string;
}

export function reviewOf(group: Group, folders: readonly string[], gate: Gate): Review {
  const scripts = gate.allScriptsOf(group, folders);
  return { group, trust: gate.trustOf(group), scripts, fingerprint: fingerprintOf(group, scripts) };
}

/** Whether the group as a whole waits for the user's trust. */
export function awaitsTrust({ group, trust }: Pick<Review, 'group' | 'trust'>): boolean {
  return trust !== 'trusted' && hooksOf(group).length > 0;
}

/** Whether anything in the group is withheld: all of it, or the hooks that start a changed script. */
export function awaitsApproval(review: Review): boolean {
  return awaitsTrust(review) || review.scripts.some((script) => !script.approved);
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
