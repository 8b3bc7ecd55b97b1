import * as vscode from 'vscode';
import { realPath } from '../base/paths';
import { getOrAdd } from '../base/values';
import { sweepSessions } from '../engine/sessionFiles';
import { type Batch, Inbox } from '../history/inbox';
import { hooksOf } from '../hooks/sources/group';
import type { Services } from './services';

/** Background chores that nobody waits for. */
export function startUpkeep({ catalog, engine, helper, store, approvals }: Services): vscode.Disposable {
  void sweepSessions(engine.places);
  return catalog.changed.on(() => {
    // A disk that fails is reported by the next decision that the user makes.
    store.reconcile().catch(() => undefined);
    approvals.noteAdditions(catalog.groups());
    const gate = engine.gate();
    const mayRun = catalog
      .groups()
      .some((group) => hooksOf(group).length > 0 && gate.trustOf(group) === 'trusted');
    if (mayRun && gate.decisions.runHooks) helper.prestart();
  });
}

const COLLECT_EVERY_MS = 1000;

/** Brings runs made outside the editor into the run history. Each run has an id, so none counts twice. */
export function collectInboxes({ catalog, engine, runLog, recentEvents }: Services): vscode.Disposable {
  const inboxes = new Map<string, Inbox>();
  let collecting = false;

  async function keep(batches: Batch[]): Promise<void> {
    for (const { runs, traces } of batches) {
      runs.forEach((run) => runLog.add(run));
      traces.forEach((trace) => recentEvents.add(trace));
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

/** Keeps a version whenever one of Hookline's own files is seen to have changed. */
export function keepVersions({ catalog, versions, ownFiles }: Services): vscode.Disposable {
  const seen = new WeakSet<object>();
  let autosaved: { file: string; at: number } | undefined;

  function check(): void {
    for (const { files, folder } of catalog.groups()) {
      for (const { format, content, path } of files) {
        if (format !== 'hookline' || !content || seen.has(content)) continue;
        seen.add(content);
        // Without text it is missing, too large or no file, and there is nothing that could be kept.
        if ((!content.readable && content.document.text === '') || ownFiles.objectionTo({ path, folder }))
          continue;
        const autosave =
          autosaved !== undefined &&
          Date.now() - autosaved.at < 3000 &&
          realPath(autosaved.file) === realPath(path);
        // History shows the failure when it is opened, and no write goes ahead without its version.
        versions.list(path, autosave).catch(() => undefined);
      }
    }
  }

  return vscode.Disposable.from(
    catalog.changed.on(check),
    vscode.workspace.onWillSaveTextDocument(({ document, reason }) => {
      autosaved =
        reason === vscode.TextDocumentSaveReason.Manual
          ? undefined
          : { file: document.uri.fsPath, at: Date.now() };
    }),
  );
}
