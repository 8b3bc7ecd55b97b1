import * as vscode from 'vscode';
import type { Unsaved } from '../agent/tools/openFiles';
import { realPath } from '../base/paths';
import { isRecord } from '../base/values';

/** What this window has not saved of a file, under whichever of its names it is open. */
export function unsavedIn(file: string): Unsaved | undefined {
  const real = realPath(file);
  // A notebook's cells have its path, but only a part of its text.
  const isFile = (uri: unknown): boolean =>
    uri instanceof vscode.Uri && uri.scheme !== 'vscode-notebook-cell' && realPath(uri.fsPath) === real;
  const document = vscode.workspace.textDocuments.find(({ isDirty, uri }) => isDirty && isFile(uri));
  if (document) return { text: document.getText() };
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.some(({ isDirty, input }) => isDirty && isRecord(input) && isFile(input.uri)) ? {} : undefined;
}
