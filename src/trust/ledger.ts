import { existsSync } from 'node:fs';
import { FileCache } from '../base/fileCache';
import { moveFile, writePrivate } from '../base/files';
import { withLock } from '../base/lock';
import { memoize, parseRecord } from '../base/values';
import { type Places, statePath } from '../hooks/places';
import { Decisions, type DecisionSource, faultMessage, readSettings } from './decisions';
import {
  combine,
  FORMAT,
  hasNewer,
  merge,
  MIGRATED,
  NO_RECORDS,
  NOTHING_STORED,
  readRecords,
  type Records,
  type Stored,
} from './records';

const MAX_LEDGER_BYTES = 256 * 1024 * 1024;

/** The file through which decisions reach other windows at once, and the command line at all. */
export class Ledger implements DecisionSource {
  readonly file: string;
  /** Format 1 has a file of its own, so that a window which still runs that release neither fails on the new one nor erases it. */
  readonly oldFile: string;
  private last?: { parts: Stored[]; stored: Stored };

  /** Saves reading a large ledger back. */
  private written?: { bytes: Buffer; stored: Stored };

  private readonly cache = new FileCache<Stored>(MAX_LEDGER_BYTES, (content, file) => {
    const where = `Hookline's ledger (${file})`;
    if (content.kind === 'unreadable')
      return { records: NO_RECORDS, fault: `${where} cannot be read: ${content.cause}` };
    if (content.kind === 'read' && this.written?.bytes.equals(content.bytes)) return this.written.stored;
    return readRecords(content.kind === 'read' ? parseRecord(content.bytes.toString()) : undefined, where);
  });

  private readonly decisionsIn = memoize(
    (stored: Stored) =>
      new Decisions(
        stored,
        readSettings((name) => stored.records.settings[name]?.value),
      ),
  );

  constructor(places: Places) {
    this.file = statePath(places, 'ledger-2.json');
    this.oldFile = statePath(places, 'ledger.json');
  }

  /** The same object for as long as nothing has changed. */
  read(): Stored {
    const parts = [this.file, this.oldFile].map((file) => this.readOne(file));
    if (!this.last?.parts.every((part, index) => part === parts[index]))
      this.last = { parts, stored: combine(parts) };
    return this.last.stored;
  }

  current(): Decisions {
    return this.decisionsIn(this.read());
  }

  remember(): void {
    // A command that only runs hooks stores nothing.
  }

  /** Merges records into the ledger. `make` is called under the lock. */
  add(make: () => Records): Promise<void> {
    return withLock(this.file, async () => {
      const records = make();
      await this.write(this.file, FORMAT, records);
      if (!existsSync(this.oldFile)) return;
      // What the old release must obey too.
      const { revocations, switches, rosters, settings } = records;
      const migrated = settings[MIGRATED] ? { [MIGRATED]: settings[MIGRATED] } : NO_RECORDS.settings;
      const mirrored = { ...NO_RECORDS, revocations, switches, rosters, settings: migrated };
      if (hasNewer(mirrored, this.readOne(this.oldFile).records))
        await withLock(this.oldFile, () => this.write(this.oldFile, 1, mirrored));
    });
  }

  /** Renames what cannot be read, and starts it afresh. */
  async setAside(suffix: string): Promise<void> {
    for (const [file, format] of [
      [this.file, FORMAT],
      [this.oldFile, 1],
    ] as const) {
      if (this.readOne(file).fault === undefined) continue;
      await moveFile(file, file + suffix);
      await this.write(file, format, NO_RECORDS);
    }
  }

  private readOne(file: string): Stored {
    return this.cache.get(file) ?? NOTHING_STORED;
  }

  private write(file: string, format: number, added: Records): Promise<void> {
    const { records, fault } = this.readOne(file);
    if (fault !== undefined) throw new Error(faultMessage(fault));
    const merged = merge(records, added);
    const bytes = Buffer.from(`${JSON.stringify({ format, ...merged })}\n`);
    if (format === FORMAT) this.written = { bytes, stored: { records: merged } };
    return writePrivate(file, bytes);
  }
}
