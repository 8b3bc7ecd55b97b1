import type * as vscode from 'vscode';
import { Inbox, type Letter } from '../history/inbox';
import { getOrAdd } from '../hooks/values';
import type { Services } from './services';

const COLLECT_EVERY_MS = 1000;

/** Brings runs made outside the editor into the run history. Each run has an id, so none counts twice. */
export function collectInboxes({ catalog, engine, runLog, activity }: Services): vscode.Disposable {
  const inboxes = new Map<string, Inbox>();
  let collecting = false;

  async function keep(letters: Letter[]): Promise<void> {
    for (const { runs, traces } of letters) {
      runs.forEach((run) => runLog.add(run));
      traces.forEach((trace) => activity.add(trace));
    }
    await runLog.save();
  }

  async function collect(): Promise<void> {
    if (collecting || runLog.isFromNewerVersion) return;
    collecting = true;
    const all = catalog.folders.map((folder) =>
      getOrAdd(inboxes, folder, () => new Inbox(engine.places, folder)),
    );
    // What cannot be stored now stays in the inbox for the next round.
    await Promise.allSettled(all.map((inbox) => inbox.collect(keep)));
    collecting = false;
  }

  const timer = setInterval(() => void collect(), COLLECT_EVERY_MS);
  return { dispose: () => clearInterval(timer) };
}
