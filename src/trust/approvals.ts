import { isDeepStrictEqual } from 'node:util';
import { Blobs } from '../base/blobs';
import { type Places, statePath } from '../hooks/places';
import { redactOutput } from '../hooks/redact';
import { folderKey, type Group, hooksOf, type PlacedHook, rulesOf, standsFor } from '../hooks/sources/group';
import type { CheckedScript } from './code/approved';
import { MISSING } from './code/disk';
import { bytesOf } from './code/watch';
import { type Decisions, MASTER_SWITCH, subKey, switchOf, transcriptSwitch } from './decisions';
import { fileSignature, grantOf } from './fingerprint';
import type { Gate } from './gate';
import { liftedRules } from './lapses';
import { type Brought, type Change, type Grant, MIGRATED } from './records';
import { awaitsTrust, lastRevocation, listingOf, type Review } from './review';
import type { DecisionStore } from './store';

const MAX_APPROVED_CONTENTS = 10;
const NOTHING_BROUGHT: Brought = { rules: [], plugins: [] };

/** Everything the user can decide. Each method rejects if the decision could not be stored. */
export class Approvals {
  /** Approved code and listings, kept to show what changed. */
  readonly blobs: Blobs;

  constructor(
    private readonly store: DecisionStore,
    private readonly gate: () => Gate,
    places: Places,
  ) {
    this.blobs = new Blobs(statePath(places, 'approved'), 'quick');
  }

  /** Approves what the review holds, whatever is on disk by now. */
  async trust(review: Review, by?: Grant['by']): Promise<void> {
    const { group, fault } = review;
    if (fault !== undefined) throw new Error(`${fault}.`);
    const scripts = await this.keep(review.scripts);
    const listing = await this.blobs.put(JSON.stringify(await listingOf(group)));
    const decisions = this.store.current();
    if (lastRevocation(review, decisions) > review.revokedAt)
      throw new Error('Trust was revoked after this was shown, so nothing was trusted.');
    const brought = broughtWith(group, decisions);
    if (!awaitsTrust(review) || group.dropped) return this.store.decide({ scripts, brought });
    const earlier = grantOf(group, decisions)?.value.files ?? [];
    const files = group.files.flatMap((file) => {
      // Its hooks were not shown, so only what was approved before stays approved.
      if (file.content?.readable === false) return earlier.filter(({ name }) => standsFor(file, name));
      const signature = fileSignature(file.content);
      // A disabled hook guards nothing, so it cannot lapse.
      const hooks = this.gate()
        .ids.lastKnown(group, file, decisions)
        .map((hook) => (file.disabledBy ? { ...hook, guard: undefined } : hook));
      return signature ? [{ name: file.name, signature, hooks }] : [];
    });
    const rosters = this.gate().ids.rostersOf(group, decisions);
    await this.store.decide({ grants: { [group.key]: { files, listing, by } }, scripts, rosters, brought });
  }

  /** Ends the migration from format 1. */
  async adopt(scripts: CheckedScript[]): Promise<void> {
    const kept = await this.keep(scripts.map((script) => ({ ...script, joined: false })));
    await this.store.decide({ scripts: kept, settings: { [MIGRATED]: true } });
  }

  /** Notes the rules and plugins that folders have gained, so that those too are missed when they go. A folder with only rules has nothing to trust. */
  noteAdditions(groups: Group[]): void {
    const { decisions } = this.gate();
    const added = groups
      .filter(
        (group) => decisions.grant(group.key) ?? (group.kind === 'folder' && hooksOf(group).length === 0),
      )
      .filter((group) => !group.dropped && liftedRules(group, decisions).length === 0)
      .flatMap((group) => Object.entries(broughtWith(group, decisions)))
      .filter(([key, now]) => !isDeepStrictEqual(now, decisions.brought(key) ?? NOTHING_BROUGHT));
    // Each starts from what is stored, so of two for one folder the next look notes the other.
    if (added.length > 0) this.store.remember({ brought: Object.fromEntries(added) });
  }

  revoke(groupKey: string): Promise<void> {
    return this.store.decide({ revocations: { [groupKey]: true } });
  }

  setRunHooks(on: boolean): Promise<void> {
    return this.store.decide({ switches: { [MASTER_SWITCH]: on } });
  }

  shareTranscript(groupKey: string, on: boolean): Promise<void> {
    return this.store.decide({ switches: { [transcriptSwitch(groupKey)]: on } });
  }

  setSwitch(placed: PlacedHook, on: boolean): Promise<void> {
    return this.store.decide({
      switches: { [switchOf(this.gate().idOf(placed))]: on },
      rosters: this.gate().ids.rostersOf(placed.group, this.store.current()),
    });
  }

  private async keep(scripts: CheckedScript[]): Promise<Change['scripts']> {
    // A script that does not exist yet has nothing to approve, but its absence is remembered.
    const due = scripts.filter(({ approved, hash }) => !approved || hash === MISSING);
    for (const script of due) {
      const bytes = script.secret ? undefined : bytesOf(script);
      if (bytes) await this.blobs.put(bytes);
    }
    const decisions = this.store.current();
    return Object.fromEntries(
      due.map(({ owner, name, hash, joined }) => {
        const earlier = decisions.approvedContents(owner, name);
        // So that going back to a branch without the file does not ask again.
        const before = earlier.length === 0 && joined ? [MISSING] : earlier;
        return [subKey(owner, name), [...new Set([hash, ...before])].slice(0, MAX_APPROVED_CONTENTS)];
      }),
    );
  }
}

/** The record of the group's folder, with the group's part of it as it is now. */
function broughtWith(group: Group, decisions: Decisions): Record<string, Brought> {
  if (group.folder === undefined) return {};
  const key = folderKey(group.folder);
  const { rules, plugins } = decisions.brought(key) ?? NOTHING_BROUGHT;
  if (group.kind === 'plugin') {
    const others = plugins.filter((other) => other !== group.key);
    return { [key]: { rules, plugins: (group.dropped ? others : [...others, group.key]).sort() } };
  }
  // A rule that holds a secret is not stored.
  return { [key]: { rules: rulesOf(group).filter(({ text }) => redactOutput(text) === text), plugins } };
}
