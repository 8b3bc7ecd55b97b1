// What VS Code loads. It claims the entry points, and leaves the rest until the window is up or one is called.
import * as vscode from 'vscode';
import { contributes } from '../package.json';
import type { HooklineApi } from './api';
import type { Editor } from './editor/editor';

let editor: Promise<Editor> | undefined;

export function activate(context: vscode.ExtensionContext): HooklineApi {
  const start = (): Promise<Editor> =>
    (editor ??= import('./editor/editor').then(({ startEditor }) => {
      standIns.dispose();
      return startEditor(context);
    }));

  const standIns = vscode.Disposable.from(
    ...contributes.commands.map(({ command }) =>
      vscode.commands.registerCommand(command, () =>
        start().then(() => vscode.commands.executeCommand(command)),
      ),
    ),
  );
  const participant = vscode.chat.createChatParticipant('hookline.agent', async (...call) =>
    (await start()).chat(...call),
  );
  participant.iconPath = vscode.Uri.joinPath(context.extensionUri, 'media/icon.png');
  const timer = setTimeout(() => void start());

  context.subscriptions.push(
    participant,
    { dispose: () => clearTimeout(timer) },
    vscode.lm.registerTool('hookline_manageHooks', {
      invoke: async (...call) => (await start()).manageHooks(...call),
    }),
    vscode.window.registerWebviewPanelSerializer('hookline.settings', {
      deserializeWebviewPanel: async (panel) => (await start()).restorePanel(panel),
    }),
  );
  return Object.freeze<HooklineApi>({
    version: 1,
    startSession: async (options) => (await start()).startSession(options),
  });
}

export async function deactivate(): Promise<void> {
  await (await editor)?.shutDown();
}
