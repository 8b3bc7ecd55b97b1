import * as vscode from 'vscode';
import { realPath } from '../base/paths';
import { addIfNew } from '../base/values';
import { sweepSessions } from '../engine/sessionFiles';
import type { HooksFile } from '../hooks/formats/hooksFile';
import { hooksOf, needsTrust } from '../hooks/sources/group';
import type { Services } from './services';

/** A change that is seen this soon after an autosave is taken for that autosave. */
const AUTOSAVE_SEEN_MS = 3000;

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

/** Keeps a version whenever one of Hookline's own files is seen to have changed, and notes which were in use. */
export function keepVersions({ catalog, engine, versions, ownFiles, runLog }: Services): vscode.Disposable {
  const [seen, used] = [new WeakSet<object>(), new WeakSet<object>()];
  let autosaved: { file: string; at: number } | undefined;

  function check(): void {
    const gate = engine.gate();
    for (const group of catalog.groups()) {
      for (const { format, content, path } of group.files) {
        if (format !== 'hookline' || !content || used.has(content)) continue;
        const isTrusted = needsTrust(group) && gate.trustOf(group) === 'trusted' && content.readable;
        if (seen.has(content) && !isTrusted) continue;
        seen.add(content);
        // Without text it is missing, too large or no file, and there is nothing that could be kept.
        if (
          (!content.readable && content.document.text === '') ||
          ownFiles.objectionTo({ path, folder: group.folder })
        )
          continue;
        const autosave =
          autosaved !== undefined &&
          Date.now() - autosaved.at < AUTOSAVE_SEEN_MS &&
          realPath(autosaved.file) === realPath(path);
        // History shows the failure when it is opened, and no write goes ahead without its version.
        versions.list(path, autosave).catch(() => undefined);
        if (isTrusted) markUsed(content);
      }
    }
  }

  function markUsed(content: HooksFile): void {
    if (addIfNew<object>(used, content))
      versions.markUsed(content.document.file, content.document.text).catch(() => undefined);
  }

  return vscode.Disposable.from(
    catalog.changed.on(check),
    runLog.changed.on((hookId) => {
      // Only a burst of autosaves could take its place.
      const file = autosaved && runLog.runsOf(hookId).length > 0 ? catalog.hook(hookId)?.file : undefined;
      if (file?.format === 'hookline' && file.content) markUsed(file.content);
    }),
    vscode.workspace.onWillSaveTextDocument(({ document, reason }) => {
      autosaved =
        reason === vscode.TextDocumentSaveReason.Manual
          ? undefined
          : { file: document.uri.fsPath, at: Date.now() };
    }),
  );
}
