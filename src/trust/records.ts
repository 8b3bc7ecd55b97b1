import * as v from 'valibot';
import { isRecord } from '../base/values';

export const FORMAT = 2;
/** Set among the settings once the trust of format 1 has been widened. That format keeps settings that it does not know. */
export const MIGRATED = 'migrated';

/** Enough about a hook to recognise it later, and to tell whether it would have guarded a step. */
const hookSummary = v.object({
  id: v.string(),
  signature: v.string(),
  event: v.string(),
  matcher: v.string(),
  condition: v.optional(v.object({ kind: v.picklist(['rule', 'substring']), text: v.string() })),
  /** The start of its command, redacted. */
  label: v.string(),
  /** What its absence does to a step. Not set for hooks that guard nothing. */
  guard: v.optional(v.picklist(['ask', 'block'])),
});

const grant = v.object({
  files: v.array(v.object({ name: v.string(), signature: v.string(), hooks: v.array(hookSummary) })),
  /** Names the stored text of the approved hooks, for the diff when they change. */
  listing: v.string(),
  /** Absent for trust that was given in the editor. */
  by: v.optional(v.literal('terminal')),
});

const roster = v.object({
  present: v.array(hookSummary),
  departed: v.array(hookSummary),
  /** How many of the file's entries cannot be read, and the guards that went as their number rose. */
  faults: v.optional(v.number()),
  broken: v.optional(v.array(hookSummary)),
});

/** What a folder has brought besides its hooks. Neither needs its trust, but both are missed when they go. */
const brought = v.object({
  rules: v.array(
    v.object({ kind: v.picklist(['deny', 'ask']), text: v.string(), file: v.string(), line: v.number() }),
  ),
  plugins: v.array(v.string()),
});

function table<T extends v.GenericSchema>(value: T): v.GenericSchema<unknown, Table<v.InferOutput<T>>> {
  return v.record(v.string(), v.object({ at: v.number(), value })) as v.GenericSchema<
    unknown,
    Table<v.InferOutput<T>>
  >;
}

const records = v.object({
  /** By group. */
  grants: table(grant),
  /** By group. Kept apart from grants, so that a newer grant cannot bring an older one back to life. */
  revocations: table(v.literal(true)),
  /** By group and script: the hashes of its approved contents, newest first. */
  scripts: table(v.array(v.string())),
  /** By hook id, `all` for the master switch, and by group for its share of the transcript. */
  switches: table(v.boolean()),
  /** By group and file. */
  rosters: table(roster),
  /** The editor's settings, for the command line. */
  settings: table(v.union([v.boolean(), v.string()])),
  /** By real path: the folders that have been open in the editor. */
  folders: table(v.literal(true)),
  /** By folder group. Format 1 has none. */
  brought: v.optional(table(brought), {}),
});

export interface Entry<T = unknown> {
  at: number;
  value: T;
}

type Table<T> = Record<string, Entry<T>>;
export type HookSummary = v.InferOutput<typeof hookSummary>;
export type Grant = v.InferOutput<typeof grant>;
export type Roster = v.InferOutput<typeof roster>;
export type Brought = v.InferOutput<typeof brought>;
export type Records = v.InferOutput<typeof records>;
/** New values for some keys of some tables. */
export type Change = { [T in keyof Records]?: Record<string, Records[T][string]['value']> };

const TABLES = Object.keys(records.entries) as (keyof Records)[];

function eachTable(make: (name: keyof Records) => Table<unknown>): Records {
  return Object.fromEntries(TABLES.map((name) => [name, make(name)])) as Records;
}

export const NO_RECORDS = eachTable(() => ({}));

/** Stored decisions, or why they cannot be used. */
export interface Stored {
  records: Records;
  fault?: string;
  /** Some of them were approved under format 1. */
  hasOldTrust?: boolean;
}

export const NOTHING_STORED: Stored = { records: NO_RECORDS };

export function combine(parts: Stored[]): Stored {
  return {
    records: merge(...parts.map(({ records }) => records)),
    fault: parts.find(({ fault }) => fault !== undefined)?.fault,
    hasOldTrust: parts.some(({ hasOldTrust }) => hasOldTrust),
  };
}

export function readRecords(stored: unknown, where: string): Stored {
  const format = isRecord(stored) ? stored.format : undefined;
  const result = format === 1 || format === FORMAT ? v.safeParse(records, stored) : undefined;
  if (result?.success) {
    const { grants, scripts } = result.output;
    return {
      records: result.output,
      hasOldTrust: format === 1 && Object.keys({ ...grants, ...scripts }).length > 0,
    };
  }
  const newer = typeof format === 'number' && format > FORMAT;
  return {
    records: NO_RECORDS,
    fault: `${where} ${newer ? 'was written by a newer Hookline' : 'is damaged'}`,
  };
}

/** For each key the newest entry wins. */
export function merge(...all: Records[]): Records {
  return eachTable((name) => {
    const merged: Table<unknown> = {};
    for (const [key, entry] of all.flatMap((one) => Object.entries<Entry>(one[name]))) {
      if (entry.at > (merged[key]?.at ?? -1)) merged[key] = entry;
    }
    return merged;
  });
}

/** Dates a change later than everything in `known`, so that it wins even if the clock was put back. */
export function stamp(change: Change, known: Records): Records {
  const times = TABLES.flatMap((name) => Object.values<Entry>(known[name]));
  const at = times.reduce((latest, entry) => Math.max(latest, entry.at + 1), Date.now());
  return eachTable((name) =>
    Object.fromEntries(
      Object.entries<unknown>(change[name] ?? {}).map(([key, value]) => [key, { at, value }]),
    ),
  );
}

/** Whether `records` has an entry that `other` lacks or has only an older one for. */
export function hasNewer(records: Records, other: Records): boolean {
  return TABLES.some((name) =>
    Object.entries<Entry>(records[name]).some(([key, { at }]) => at > (other[name][key]?.at ?? -1)),
  );
}
