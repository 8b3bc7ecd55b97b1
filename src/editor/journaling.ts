import * as vscode from 'vscode';
import { quietly } from '../base/errors';
import { Signal } from '../base/signal';
import { inSlices, mapped, type Work } from '../base/slices';
import { getOrAdd } from '../base/values';
import type { Engine } from '../engine/engine';
import { toStoredRun, toStoredTrace } from '../history/entries';
import { type Batch, Journal } from '../history/journal';
import type { RecentEvents } from '../history/recentEvents';
import type { RunLog } from '../history/runLog';
import type { Catalog } from './catalog';

const FOLLOW_EVERY_MS = 1000;
const WRITE_AFTER_MS = 100;
/** A run is dated by its start, and may be written much later. */
const OVERLAP_MS = 2 * 60 * 60 * 1000;

/** Writes this window's runs and events to the journal, and takes in everyone else's. Each has an id, so none counts twice. */
export class Journaling implements vscode.Disposable {
  readonly journal: Journal;
  readonly changed = new Signal();
  private readonly unwritten = new Map<string, Batch>();
  private writing?: NodeJS.Timeout;
  private following?: Promise<void>;
  private readonly follower: ReturnType<Journal['follower']>;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly engine: Engine,
    private readonly catalog: Catalog,
    private readonly runLog: RunLog,
    private readonly recentEvents: RecentEvents,
  ) {
    this.journal = new Journal(engine.places);
    const knownUntil = runLog.latest - OVERLAP_MS;
    this.follower = this.journal.follower((kind) => (kind === 'runs' ? knownUntil : 0));
    const timer = setInterval(() => void this.follow(), FOLLOW_EVERY_MS);
    this.subscriptions = vscode.Disposable.from(
      { dispose: () => clearInterval(timer) },
      engine.ran.on((run) => this.keep(run.folder, { runs: [toStoredRun(run)], traces: [] })),
      engine.fired.on((trace) =>
        this.keep(trace.folder ?? engine.places.home, { runs: [], traces: [toStoredTrace(trace)] }),
      ),
    );
  }

  /** Those whose part of the journal this window shows. A chat without a folder works in the home folder. */
  get folders(): string[] {
    const { folders } = this.catalog;
    return folders.length > 0 ? folders : [this.engine.places.home];
  }

  /** Resolves once all that has been recorded so far is known here. */
  follow(): Promise<void> {
    this.write();
    return (this.following ??= inSlices(this.takeIn()).finally(() => (this.following = undefined)));
  }

  async clear(): Promise<void> {
    await this.follow();
    this.runLog.clear();
    this.recentEvents.traces.length = 0;
    this.journal.clear(this.folders);
    this.changed.emit();
  }

  write(): void {
    clearTimeout(this.writing);
    this.writing = undefined;
    // The runs are in Recent runs all the same.
    for (const [folder, batch] of this.unwritten) quietly(() => this.journal.add(folder, batch));
    this.unwritten.clear();
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.write();
  }

  private keep(folder: string, { runs, traces }: Batch): void {
    for (const run of runs) this.runLog.add(run);
    for (const trace of traces) this.recentEvents.add(trace);
    const batch = getOrAdd(this.unwritten, folder, () => ({ runs: [], traces: [] }));
    batch.runs.push(...runs);
    batch.traces.push(...traces);
    this.writing ??= setTimeout(() => this.write(), WRITE_AFTER_MS);
  }

  private *takeIn(): Work {
    for (const { runs, traces } of this.follower(this.folders)) {
      yield* mapped(runs, (run) => this.runLog.add(run));
      yield* mapped(traces, (trace) => this.recentEvents.add(trace));
      if (runs.length > 0) this.changed.emit();
    }
  }
}
