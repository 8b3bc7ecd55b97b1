import * as vscode from 'vscode';
import { messageOf } from '../../hooks/errors';
import { attempt, inform, warn } from '../messages';
import type { Services } from '../services';

const OFFERED = 'copilotOffered';

/** Connects Copilot on request, offers that at the first start, and keeps a connection in repair. */
export function manageCopilot({ context, copilot, catalog, store }: Services): vscode.Disposable {
  async function change(work: () => Promise<void>, done: string): Promise<void> {
    if (await attempt(work)) inform(done);
    catalog.look();
  }
  const connect = (): Promise<void> =>
    change(
      () => copilot.connect(),
      'Copilot is connected. Your hooks run in its sessions from the next one on.',
    );

  async function offer(): Promise<void> {
    if (copilot.connected || context.globalState.get(OFFERED)) return;
    await context.globalState.update(OFFERED, true);
    if (await vscode.window.showInformationMessage('Run your hooks in Copilot too?', 'Connect Copilot'))
      await connect();
  }

  /** The relay gives an event to the nearest folder that has been open here. */
  function rememberFolders(): void {
    const known = store.current().records.folders;
    const fresh = copilot.connected ? catalog.folders.filter((folder) => !known[folder]) : [];
    if (fresh.length > 0)
      store.remember({ folders: Object.fromEntries(fresh.map((folder) => [folder, true])) });
  }

  const start = setTimeout(() => {
    copilot
      .repair()
      .catch((error: unknown) => warn(`The Copilot relay could not be repaired: ${messageOf(error)}`));
    void offer();
  });
  return vscode.Disposable.from(
    { dispose: () => clearTimeout(start) },
    catalog.changed.on(rememberFolders),
    vscode.commands.registerCommand('hookline.connectCopilot', connect),
    vscode.commands.registerCommand('hookline.disconnectCopilot', () =>
      change(() => copilot.disconnect(), 'Copilot is disconnected, from its next session on.'),
    ),
  );
}
