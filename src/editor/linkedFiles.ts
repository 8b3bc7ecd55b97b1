import * as vscode from 'vscode';
import { realPath } from '../base/paths';

/**
 * VS Code misses changes to a file that is open through a link, and its next save would undo them.
 * It reloads the file once anything watches that name.
 */
export class LinkedFiles implements vscode.Disposable {
  private readonly watchers = new Map<vscode.TextDocument, vscode.Disposable>();
  private readonly listeners = [
    vscode.workspace.onDidOpenTextDocument((document) => this.watch(document)),
    vscode.workspace.onDidCloseTextDocument((document) => {
      this.watchers.get(document)?.dispose();
      this.watchers.delete(document);
    }),
  ];

  constructor() {
    for (const document of vscode.workspace.textDocuments) this.watch(document);
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners, ...this.watchers.values()).dispose();
  }

  private watch(document: vscode.TextDocument): void {
    const { uri } = document;
    if (uri.scheme !== 'file' || realPath(uri.fsPath) === uri.fsPath) return;
    this.watchers.set(
      document,
      vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(uri, '*')),
    );
  }
}
