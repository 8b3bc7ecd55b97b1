// How runs from the command line and from other agents reach the editor: one private file for each call.
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import * as v from 'valibot';
import { hash } from '../base/hash';
import { parseRecord } from '../base/values';
import type { EventTrace } from '../engine/engine';
import { HOOK_REASONS } from '../engine/plan';
import { type Places, statePath } from '../hooks/places';
import { isUneventful, storedRun, type StoredRun } from './runs';

const FORMAT = 1;
export const MAX_BATCHES = 500;
/** VS Code writes its state to disk a moment after it says that it has stored it. */
const KEEP_AFTER_COLLECTING_MS = 10_000;
const UNEVENTFUL = '.quiet.json';

const trace = v.object({
  at: v.number(),
  agent: v.string(),
  folder: v.optional(v.string()),
  event: v.string(),
  subject: v.optional(v.string()),
  /** The stored name of `hooks`. */
  fates: v.array(v.tuple([v.string(), v.picklist(HOOK_REASONS)])),
});

const batch = v.object({ format: v.literal(FORMAT), runs: v.array(storedRun), traces: v.array(trace) });

/** The runs and events of one call. */
export interface Batch {
  runs: StoredRun[];
  traces: EventTrace[];
}

export class Inbox {
  private readonly folder: string;
  /** Files of a newer Hookline, which are left for it. */
  private readonly unknown = new Set<string>();
  private readonly collectedAt = new Map<string, number>();

  constructor(places: Places, projectFolder: string) {
    this.folder = statePath(places, 'inbox', hash(projectFolder));
  }

  post(content: Batch): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const quiet = content.runs.every(isUneventful);
    const traces = content.traces.map(({ hooks, ...rest }) => ({ ...rest, fates: hooks }));
    const stem = path.join(
      this.folder,
      `${Date.now()}-${process.pid}-${Math.random().toString(36).slice(2, 8)}`,
    );
    try {
      writeFileSync(`${stem}.part`, JSON.stringify({ format: FORMAT, runs: content.runs, traces }), {
        mode: 0o600,
      });
      renameSync(`${stem}.part`, stem + (quiet ? UNEVENTFUL : '.json'));
    } catch (error) {
      rmSync(`${stem}.part`, { force: true });
      throw error;
    }
    this.trim();
  }

  /** Hands over what has arrived, oldest first, and deletes it only well after `keep` has stored it. */
  async collect(keep: (batches: Batch[]) => Promise<void>, now = Date.now()): Promise<void> {
    const names = await readdir(this.folder).catch(() => []);
    const batches: Batch[] = [];
    const done: string[] = [];
    for (const name of names.filter((each) => each.endsWith('.json') && !this.unknown.has(each)).sort()) {
      const file = path.join(this.folder, name);
      if (this.collectedAt.has(file)) continue;
      const text = await readFile(file, 'utf8').catch(() => undefined);
      const stored = parseRecord(text ?? '');
      if (Number(stored?.format) > FORMAT) this.unknown.add(name);
      else if (text !== undefined) done.push(file);
      if (!v.is(batch, stored)) continue;
      batches.push({
        runs: stored.runs,
        traces: stored.traces.map(({ fates, ...rest }) => ({ ...rest, hooks: fates })),
      });
    }
    if (batches.length > 0) await keep(batches);
    for (const file of done) this.collectedAt.set(file, now);
    for (const [file, at] of this.collectedAt) {
      if (now - at < KEEP_AFTER_COLLECTING_MS) return;
      await rm(file, { force: true });
      this.collectedAt.delete(file);
    }
  }

  /** Drops uneventful batches before any other, oldest first. */
  private trim(): void {
    const names = readdirSync(this.folder);
    if (names.length <= MAX_BATCHES) return;
    const weight = (name: string): number => (name.endsWith(UNEVENTFUL) ? 0 : 1);
    const dropped = names
      .sort()
      .sort((a, b) => weight(a) - weight(b))
      .slice(0, -MAX_BATCHES);
    for (const name of dropped) rmSync(path.join(this.folder, name), { force: true });
  }
}
