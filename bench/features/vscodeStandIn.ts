// Lets the editor's modules load in Node.js, so that Hookline's own share of the thread can be timed.
import Module from 'node:module';

const listen = () => ({ dispose() {} });
const uri = (fsPath: string) => ({ scheme: 'file', fsPath, toString: () => fsPath });
class Value {}

export const shown = { statusBar: { tooltip: '', show() {}, dispose() {} }, diagnostics: [] };

const workspace = {
  isTrusted: true,
  workspaceFolders: [],
  textDocuments: [],
  onDidSaveTextDocument: listen,
  onDidChangeTextDocument: listen,
  onDidCloseTextDocument: listen,
  onDidChangeWorkspaceFolders: listen,
  onDidGrantWorkspaceTrust: listen,
};

export const openFolder = (folder: string) => (workspace.workspaceFolders = [{ uri: uri(folder) }]);

const vscode = {
  workspace,
  window: { createStatusBarItem: () => shown.statusBar, showWarningMessage: async () => undefined },
  languages: {
    createDiagnosticCollection: () => ({
      clear() {},
      dispose() {},
      set: (all) => all.length > 0 && (shown.diagnostics = all),
    }),
    registerCodeActionsProvider: listen,
  },
  commands: { registerCommand: listen },
  env: {},
  lm: { tools: [] },
  Uri: { file: uri, parse: uri },
  Disposable: { from: (...parts) => ({ dispose: () => parts.forEach((part) => part.dispose()) }) },
  ...{ Position: Value, Range: Value, Diagnostic: Value, ThemeColor: Value },
  ...{ CodeActionKind: {}, DiagnosticSeverity: {}, StatusBarAlignment: {} },
};

const loader = Module as unknown as { _load(name: string, ...rest: unknown[]): unknown };
const load = loader._load;
loader._load = (name, ...rest) => (name === 'vscode' ? vscode : load(name, ...rest));
