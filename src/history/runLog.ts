import * as v from 'valibot';
import { Signal } from '../base/signal';
import { isRecord, memoize, type Slot, uniqueBy } from '../base/values';
import { isUneventful, type StoredRun, storedRun } from './runs';

const FORMAT = 1;
const RUNS_PER_HOOK = 20;
export const MAX_LOG_BYTES = 400 * 1024;
const MAX_CLEARINGS = 100;
/** What is left for runs once the clearings and the wrapping are stored. */
const RUN_BYTES = MAX_LOG_BYTES - 8 * 1024;
/** Saving cannot wait for shutdown, when the workbench is already out of reach. */
const SAVE_DELAY_MS = 200;
const EVERY_HOOK = '*';

const storedLog = v.object({
  format: v.literal(FORMAT),
  runs: v.array(v.unknown()),
  /** When runs were last cleared, by hook, so that another window cannot bring them back. */
  cleared: v.record(v.string(), v.number()),
});

const sizeOf = memoize((run: StoredRun): number => Buffer.byteLength(JSON.stringify(run)) + 1);

/** Each hook's last runs. */
export class RunLog {
  /** Gives the id of a hook whose runs have changed. */
  readonly changed = new Signal<string>();
  private readonly byHook = new Map<string, StoredRun[]>();
  private cleared: Record<string, number> = {};
  private lastRead: unknown;
  private saving?: NodeJS.Timeout;

  constructor(private readonly slot: Slot) {}

  /** Set when a newer Hookline wrote the log. It is left as it is, and new runs last until the window closes. */
  get isFromNewerVersion(): boolean {
    const stored = this.slot.get();
    return isRecord(stored) && Number(stored.format) > FORMAT;
  }

  /** Newest first. */
  runsOf(hookId: string): StoredRun[] {
    this.load();
    return this.byHook.get(hookId) ?? [];
  }

  /** When the newest run began. */
  get latest(): number {
    this.load();
    return [...this.byHook.values()].reduce((latest, [run]) => Math.max(latest, run?.at ?? 0), 0);
  }

  add({ id, hookId, at, agent, tool, result, exitCode, ms, detail, test }: StoredRun): void {
    this.load();
    // What else the journal knows of a run would only take room here.
    if (at >= this.clearedAt(hookId))
      this.insert({ id, hookId, at, agent, tool, result, exitCode, ms, detail, test });
    this.saveSoon();
  }

  /** Clears one hook's runs, or everyone's. */
  clear(hookId?: string): void {
    this.load();
    this.cleared[hookId ?? EVERY_HOOK] = Date.now();
    for (const id of hookId === undefined ? [...this.byHook.keys()] : [hookId]) this.replace(id, []);
    this.saveSoon();
  }

  async save(): Promise<void> {
    clearTimeout(this.saving);
    this.saving = undefined;
    this.load();
    this.trim();
    if (this.isFromNewerVersion) return;
    const written = this.slot.set({
      format: FORMAT,
      runs: [...this.byHook.values()].flat(),
      cleared: latestClearings(this.cleared),
    });
    this.lastRead = this.slot.get();
    await written;
  }

  private saveSoon(): void {
    // If saving fails the runs are still in memory, and the next run tries again.
    this.saving ??= setTimeout(() => void this.save().catch(() => undefined), SAVE_DELAY_MS);
  }

  /** Takes in what is stored, which another window on this workspace may have changed. */
  private load(): void {
    const stored = this.slot.get();
    if (stored === this.lastRead) return;
    this.lastRead = stored;
    if (!v.is(storedLog, stored)) return;
    for (const [id, at] of Object.entries(stored.cleared))
      this.cleared[id] = Math.max(at, this.cleared[id] ?? 0);

    const all = new Map(this.byHook);
    for (const run of stored.runs)
      if (v.is(storedRun, run)) all.set(run.hookId, [...(all.get(run.hookId) ?? []), run]);
    for (const [hookId, runs] of all) {
      this.replace(
        hookId,
        runs.filter((run) => run.at >= this.clearedAt(hookId)),
      );
    }
  }

  private clearedAt(hookId: string): number {
    return Math.max(this.cleared[hookId] ?? 0, this.cleared[EVERY_HOOK] ?? 0);
  }

  private insert(run: StoredRun): void {
    this.replace(run.hookId, [run, ...(this.byHook.get(run.hookId) ?? [])]);
  }

  private replace(hookId: string, runs: StoredRun[]): void {
    const kept = uniqueBy(runs, (run) => run.id)
      .sort((a, b) => b.at - a.at)
      .slice(0, RUNS_PER_HOOK);
    const before = this.byHook.get(hookId) ?? [];
    if (kept.length === before.length && kept.every((run, index) => run === before[index])) return;
    if (kept.length > 0) this.byHook.set(hookId, kept);
    else this.byHook.delete(hookId);
    this.changed.emit(hookId);
  }

  /** Drops uneventful runs before any other, oldest first. */
  private trim(): void {
    const all = [...this.byHook.values()].flat();
    let excess = all.reduce((sum, run) => sum + sizeOf(run), 0) - RUN_BYTES;
    if (excess <= 0) return;
    const weight = (run: StoredRun): number => (isUneventful(run) ? 0 : 1);
    for (const run of all.sort((a, b) => weight(a) - weight(b) || a.at - b.at)) {
      if (excess <= 0) return;
      excess -= sizeOf(run);
      this.replace(
        run.hookId,
        (this.byHook.get(run.hookId) ?? []).filter((other) => other !== run),
      );
    }
  }
}

/** The clearing of every hook is always kept, since it stands for all that came before it. */
function latestClearings({
  [EVERY_HOOK]: all = 0,
  ...byHook
}: Record<string, number>): Record<string, number> {
  const latest = Object.entries(byHook)
    .filter(([, at]) => at >= all)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_CLEARINGS);
  return { ...Object.fromEntries(latest), [EVERY_HOOK]: all };
}
