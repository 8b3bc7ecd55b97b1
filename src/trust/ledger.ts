import { FileCache } from '../hooks/fileCache';
import { isToolEvent } from '../hooks/events';
import { CORE_TOOLS, testMatcher } from '../hooks/match/matcher';
import { statePath, type Places } from '../hooks/places';
import { memoize, parseRecord } from '../hooks/values';
import { Decisions, readSettings, type DecisionSource } from './decisions';
import { FORMAT, NO_RECORDS, readRecords, type Records, type Stored } from './records';

const MAX_LEDGER_BYTES = 256 * 1024 * 1024;
const EMPTY: Stored = { records: NO_RECORDS };

export const LEDGER_START = `{"format":${FORMAT},"events":"`;

export function ledgerPath(places: Places): string {
  return statePath(places, 'ledger.json');
}

/** The first line names the events and tools that approved hooks listen for, which is all that the relay's launcher reads. */
export function ledgerText(records: Records): string {
  const decisions = new Decisions(
    records,
    readSettings(() => undefined),
  );
  const trusted = Object.keys(records.grants).flatMap((key) => decisions.grant(key)?.value.files ?? []);
  // These need no trust, and must be missed when their file breaks.
  const own = Object.entries(records.rosters).filter(([key]) => /^(personal|managed)\n/.test(key));
  const hooks = [
    ...trusted.flatMap((file) => file.hooks),
    ...own.flatMap(([, roster]) => roster.value.present),
  ];
  const events = new Set(
    hooks.flatMap(({ event, matcher }) => {
      const tools = isToolEvent(event) ? CORE_TOOLS.filter((tool) => testMatcher(matcher, tool)) : [];
      return [event, ...tools.map((tool) => `${event}:${tool}`)];
    }),
  );
  return `${LEDGER_START}${[...events].join(' ')}",\n${JSON.stringify(records).slice(1)}\n`;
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
    this.file = ledgerPath(places);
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
