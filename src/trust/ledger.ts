import { FileCache } from '../base/fileCache';
import { statePath, type Places } from '../hooks/places';
import { memoize, parseRecord } from '../base/values';
import { Decisions, readSettings, type DecisionSource } from './decisions';
import { FORMAT, NO_RECORDS, readRecords, type Records, type Stored } from './records';

const MAX_LEDGER_BYTES = 256 * 1024 * 1024;
const EMPTY: Stored = { records: NO_RECORDS };

export function ledgerText(records: Records): string {
  return `${JSON.stringify({ format: FORMAT, ...records })}\n`;
}

/** The file through which decisions reach other windows at once, and the command line at all. */
export class Ledger implements DecisionSource {
  readonly file: string;

  private readonly cache = new FileCache<Stored>(MAX_LEDGER_BYTES, (content, file) => {
    const where = `Hookline's ledger (${file})`;
    if (content.kind === 'unreadable')
      return { records: NO_RECORDS, fault: `${where} cannot be read: ${content.cause}` };
    return readRecords(content.kind === 'read' ? parseRecord(content.bytes.toString()) : undefined, where);
  });

  private readonly decisionsIn = memoize(({ records, fault }: Stored) => {
    return new Decisions(
      records,
      readSettings((name) => records.settings[name]?.value),
      fault,
    );
  });

  constructor(places: Places) {
    this.file = statePath(places, 'ledger.json');
  }

  read(): Stored {
    return this.cache.get(this.file) ?? EMPTY;
  }

  current(): Decisions {
    return this.decisionsIn(this.read());
  }

  remember(): void {
    // Only the editor writes the ledger, so that a terminal cannot grant lasting trust.
  }
}
