import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { writePrivate } from '../base/files';
import { Signal } from '../base/signal';
import { mapped, type Work } from '../base/slices';
import { isRecord, memoize, type Slot } from '../base/values';
import { Decisions, type DecisionSource, EVERY_GROUP, faultMessage, type Settings } from './decisions';
import type { Ledger } from './ledger';
import {
  type Change,
  combine,
  FORMAT,
  hasNewer,
  merge,
  NO_RECORDS,
  NOTHING_STORED,
  readRecords,
  type Records,
  stamp,
  type Stored,
} from './records';

/** The user's decisions: the newest of those in VS Code's profile and in the ledger. */
export class DecisionStore implements DecisionSource {
  readonly changed = new Signal();
  /** What this window decided. Another window's stale write of the profile's state must not lose it. */
  private own = NO_RECORDS;
  private last?: { inputs: unknown[]; decisions: Decisions };
  /** Two editors may have different settings, so each gives the command line its own only when they are new. */
  private sharedSettings?: Settings;
  private readonly writes = new PQueue({ concurrency: 1 });

  constructor(
    private readonly ledger: Ledger,
    /** Where this format is kept in the profile, then where format 1 was. A terminal has neither. */
    private readonly profile: Slot[],
    private settings: Settings,
  ) {}

  current(): Decisions {
    const shared = this.ledger.read();
    const inputs = [shared, ...this.profile.map((slot) => slot.get()), this.own, this.settings];
    if (this.last?.inputs.every((input, index) => input === inputs[index])) return this.last.decisions;

    const stored = combine([{ records: this.own }, shared, ...this.profile.map(readProfile)]);
    this.last = { inputs, decisions: new Decisions(stored, this.settings) };
    return this.last.decisions;
  }

  /** Reads each store by itself, since a thousand hooks make them large. */
  *readAhead(): Work {
    this.ledger.read();
    yield;
    yield* mapped(this.profile, readProfile);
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
      const settingsDiffer =
        this.sharedSettings !== settings && !isDeepStrictEqual(shared.settings, settings);
      this.sharedSettings = settings;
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
      await this.ledger.setAside(suffix);
      for (const [index, slot] of this.profile.entries()) {
        if (readProfile(slot).fault === undefined) continue;
        await writePrivate(`${this.ledger.file}.profile-${index}${suffix}`, JSON.stringify(slot.get()));
        await slot.set(undefined);
      }
      await this.updateLedger(revocation);
      await this.updateProfile();
    });
  }

  private stamp(change: Change): Records {
    return stamp(change, this.current().records);
  }

  private adopt(records: Records): void {
    this.own = merge(this.own, records);
    this.changed.emit();
  }

  private async updateProfile(): Promise<void> {
    const [slot] = this.profile;
    if (!slot) return;
    const { records, fault } = readProfile(slot);
    if (fault === undefined && hasNewer(this.own, records))
      await slot.set({ format: FORMAT, ...merge(records, this.own) });
  }

  private async updateLedger(added: Records): Promise<void> {
    await this.ledger.add(() => {
      const { fault, records } = this.current();
      if (fault !== undefined) throw new Error(faultMessage(fault));
      return merge(records, added);
    });
    this.adopt(added);
  }
}

const recordsIn = (stored: unknown): Stored => readRecords(stored, "The trust data in VS Code's profile");
const knownRecordsIn = memoize<object, Stored>(recordsIn);

function readProfile(slot: Slot): Stored {
  const stored = slot.get();
  if (stored === undefined) return NOTHING_STORED;
  return isRecord(stored) ? knownRecordsIn(stored) : recordsIn(stored);
}
