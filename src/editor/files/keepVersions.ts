import * as vscode from 'vscode';
import { realPath } from '../../hooks/paths';
import type { Services } from '../services';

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
