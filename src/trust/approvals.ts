import type { Blobs } from '../base/blobs';
import { type PlacedHook, standsFor } from '../hooks/sources/group';
import { MASTER_SWITCH, subKey } from './decisions';
import { fileSignature } from './fingerprint';
import type { CheckedScript, Gate } from './gate';
import type { Change } from './records';
import { listingOf, type Review } from './review';
import type { DecisionStore } from './store';

const MAX_APPROVED_CONTENTS = 10;

/** Everything the user can decide. Each method rejects if the decision could not be stored. */
export class Approvals {
  constructor(
    private readonly store: DecisionStore,
    private readonly gate: () => Gate,
    /** Approved scripts and listings, kept to show what changed. */
    readonly blobs: Blobs,
  ) {}

  /** Approves what the review holds, whatever is on disk by now. */
  async trust({ group, scripts, trust }: Review): Promise<void> {
    if (trust === 'trusted') return this.approveScripts(scripts);
    const decisions = this.store.current();
    const earlier = decisions.grant(group.key)?.value.files ?? [];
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
    const listing = await this.blobs.put(JSON.stringify(listingOf(group)));
    await this.store.decide({
      grants: { [group.key]: { files, listing } },
      scripts: await this.keep(scripts),
      rosters,
    });
  }

  async approveScripts(scripts: CheckedScript[]): Promise<void> {
    await this.store.decide({ scripts: await this.keep(scripts) });
  }

  revoke(groupKey: string): Promise<void> {
    return this.store.decide({ revocations: { [groupKey]: true } });
  }

  setRunHooks(on: boolean): Promise<void> {
    return this.store.decide({ switches: { [MASTER_SWITCH]: on } });
  }

  setSwitch(placed: PlacedHook, on: boolean): Promise<void> {
    return this.store.decide({
      switches: { [this.gate().idOf(placed)]: on },
      rosters: this.gate().ids.rostersOf(placed.group, this.store.current()),
    });
  }

  private async keep(scripts: CheckedScript[]): Promise<Change['scripts']> {
    await Promise.all(scripts.flatMap(({ bytes }) => (bytes ? [this.blobs.put(bytes)] : [])));
    const decisions = this.store.current();
    return Object.fromEntries(
      scripts.map(({ owner, name, hash }) => [
        subKey(owner, name),
        [...new Set([hash, ...decisions.approvedContents(owner, name)])].slice(0, MAX_APPROVED_CONTENTS),
      ]),
    );
  }
}
