import { hash } from '../base/hash';
import { inSlices, mapped } from '../base/slices';
import { count, visibleLine } from '../base/text';
import { entryOf } from '../hooks/describe';
import type { HooksFile } from '../hooks/formats/hooksFile';
import type { PermissionRule } from '../hooks/match/rules';
import { type Group, hooksOf } from '../hooks/sources/group';
import type { CheckedScript } from './code/approved';
import type { Decisions } from './decisions';
import { fingerprintOf } from './fingerprint';
import type { Gate, TrustState } from './gate';
import { liftedRules } from './lapses';

/** A group and its scripts as read at one moment: what a trust question shows, and what its button approves. */
export interface Review {
  group: Group;
  trust: TrustState;
  scripts: CheckedScript[];
  /** Rules that have gone, and new exceptions. */
  liftedRules: PermissionRule[];
  fingerprint: string;
  /** When trust in it, or in a folder whose code it starts, was last revoked. */
  revokedAt: number;
  /** What a button carries. It goes stale when the question would read differently. */
  ticket: string;
  /** Why it cannot be approved. */
  fault?: string;
}

export function reviewOf(group: Group, folders: readonly string[], gate: Gate, isLookedAt = false): Review {
  const scripts = gate.allScriptsOf(group, folders, isLookedAt);
  const lifted = liftedRules(group, gate.decisions);
  const trust = gate.trustOf(group);
  const fingerprint = fingerprintOf(group, scripts, lifted);
  const revokedAt = lastRevocation({ group, scripts }, gate.decisions);
  const deleted = scripts.flatMap(({ state, name }) => (state === 'deleted' ? name : []));
  const ticket = hash(JSON.stringify([group.key, fingerprint, trust, revokedAt, deleted]));
  const fault = scripts.find((script) => script.fault)?.fault;
  return { group, trust, scripts, liftedRules: lifted, fingerprint, revokedAt, ticket, fault };
}

export function lastRevocation(
  { group, scripts }: Pick<Review, 'group' | 'scripts'>,
  decisions: Decisions,
): number {
  return Math.max(
    ...[...new Set([group.key, ...scripts.map(({ owner }) => owner)])].map((key) => decisions.revokedAt(key)),
  );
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

export async function listingOf(group: Group): Promise<Listing> {
  const listing: Listing = [];
  for (const { name, content } of group.files) {
    if (!content?.readable) continue;
    const entries = await inSlices(mapped(content.hooks, (hook) => entryOf(hook, 'redacted')));
    listing.push({ file: name, entries: [...settingEntries(content), ...entries] });
  }
  return listing;
}

/** `false` counts too, since it can turn another file's hooks back on. */
export function settingEntries(content: HooksFile | undefined): string[] {
  const value = content?.settings.disableAllHooks;
  return value === undefined ? [] : [`disableAllHooks: ${value}`];
}

/** The first few names, and how many more there are. */
export function someNames(scripts: Pick<CheckedScript, 'name'>[]): string {
  const names = [...new Set(scripts.map(({ name }) => name))];
  const first = names.slice(0, 3).map(visibleLine).join(', ');
  return names.length > 3 ? `${first} and ${count(names.length - 3, 'more file')}` : first;
}
