import { rename } from 'node:fs/promises';
import { withLock } from '../base/lock';
import { writePrivate } from '../base/files';
import PQueue from 'p-queue';
import type { Slot } from '../base/values';
import { Signal } from '../base/signal';
import { Decisions, EVERY_GROUP, faultMessage, type DecisionSource, type Settings } from './decisions';
import { ledgerText, type Ledger } from './ledger';
import {
  FORMAT,
  hasNewer,
  merge,
  NO_RECORDS,
  readRecords,
  stamp,
  type Change,
  type Records,
  type Stored,
} from './records';

/**
 * The editor's decisions. A grant counts only if this profile made it; revocations and switches
 * count from the ledger too, because the profile's state reaches other windows late.
 */
export class DecisionStore implements DecisionSource {
  readonly changed = new Signal();
  /** What this window decided. Another window's stale write of the profile's state must not lose it. */
  private own = NO_RECORDS;
  private last?: { inputs: unknown[]; decisions: Decisions };
  private readonly writes = new PQueue({ concurrency: 1 });

  constructor(
    private readonly ledger: Ledger,
    private readonly profile: Slot,
    private settings: Settings,
  ) {}

  current(): Decisions {
    const shared = this.ledger.read();
    const inputs = [shared, this.profile.get(), this.own, this.settings];
    if (this.last?.inputs.every((input, index) => input === inputs[index])) return this.last.decisions;

    const stored = this.readProfile();
    const local = merge(stored.records, this.own);
    const records = { ...merge(local, shared.records), grants: local.grants, scripts: local.scripts };
    this.last = { inputs, decisions: new Decisions(records, this.settings, shared.fault ?? stored.fault) };
    return this.last.decisions;
  }

  /** Rejects if the change could not be stored. A grant then does not count; anything else holds in this profile. */
  decide(change: Change): Promise<void> {
    // Dated now, so that waiting for the lock cannot put it after a later decision.
    const decided = this.stamp(change);
    if (change.grants === undefined && change.scripts === undefined) this.adopt(decided);

    return this.writes.add(async () => {
      try {
        await this.updateLedger(decided);
      } finally {
        await this.updateProfile();
      }
    });
  }

  remember(change: Change): void {
    // Nobody waits for bookkeeping. It holds in memory, and the next decision reports a disk that fails.
    queueMicrotask(() => void this.decide(change).catch(() => undefined));
  }

  useSettings(settings: Settings): void {
    this.settings = settings;
    this.changed.emit();
  }

  /** Writes back what another window's stale write, or a deleted ledger, has dropped. */
  reconcile(): Promise<void> {
    return this.writes.add(async () => {
      const { fault, records, settings } = this.current();
      if (fault !== undefined) return;
      // The profile's grant would come back with the loss of a revocation that only the ledger holds.
      const revoked = { ...NO_RECORDS, revocations: records.revocations };
      if (hasNewer(revoked, this.own)) this.own = merge(this.own, revoked);
      await this.updateProfile();
      const shared = this.ledger.current();
      const settingsDiffer = JSON.stringify(shared.settings) !== JSON.stringify(settings);
      if (settingsDiffer || hasNewer(records, shared.records)) {
        await this.updateLedger(this.stamp(settingsDiffer ? { settings: { ...settings } } : {}));
      }
    });
  }

  /** Sets unreadable trust data aside. Revocations may have been lost with it, so no grant survives. */
  reset(): Promise<void> {
    return this.writes.add(async () => {
      const suffix = `.unreadable-${Date.now()}`;
      const revocation = this.stamp({ revocations: { [EVERY_GROUP]: true } });
      if (this.ledger.read().fault) await rename(this.ledger.file, this.ledger.file + suffix);
      if (this.readProfile().fault) {
        await writePrivate(`${this.ledger.file}.profile${suffix}`, JSON.stringify(this.profile.get()));
        await this.profile.set(undefined);
      }
      await this.updateLedger(revocation);
      await this.updateProfile();
    });
  }

  private stamp(change: Change): Records {
    return stamp(change, [this.current().records, this.ledger.read().records]);
  }

  private adopt(records: Records): void {
    this.own = merge(this.own, records);
    this.changed.emit();
  }

  private readProfile(): Stored {
    const stored = this.profile.get();
    return stored === undefined
      ? { records: NO_RECORDS }
      : readRecords(stored, "The trust data in VS Code's profile");
  }

  private async updateProfile(): Promise<void> {
    const { records, fault } = this.readProfile();
    if (fault === undefined && hasNewer(this.own, records)) {
      await this.profile.set({ format: FORMAT, ...merge(records, this.own) });
    }
  }

  private updateLedger(added: Records): Promise<void> {
    return withLock(this.ledger.file, async () => {
      const { fault, records } = this.current();
      if (fault !== undefined) throw new Error(faultMessage(fault));
      await writePrivate(this.ledger.file, ledgerText(merge(this.ledger.read().records, records, added)));
      this.adopt(added);
    });
  }
}
