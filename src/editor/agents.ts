import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import type { Connection } from '../relay/connection';
import { attempt, inform, warn } from './messages';
import type { Services } from './services';

/** Connects an agent on request, offers that at the first start, and keeps a connection in repair. */
export function manageConnection(
  { context, catalog, store }: Services,
  connection: Connection,
): vscode.Disposable {
  const { id, name } = connection.agent;

  async function change(work: () => Promise<void>, done: string): Promise<void> {
    if (await attempt(work)) inform(done);
    catalog.look();
  }
  const connect = (): Promise<void> =>
    change(
      () => connection.connect(),
      `${name} is connected. Your hooks run in its sessions from the next one on.`,
    );
  const disconnect = (): Promise<void> =>
    change(() => connection.disconnect(), `${name} is disconnected, from its next session on.`);

  async function offer(): Promise<void> {
    if (connection.connected || context.globalState.get(`${id}Offered`)) return;
    await context.globalState.update(`${id}Offered`, true);
    if (await vscode.window.showInformationMessage(`Run your hooks in ${name} too?`, `Connect ${name}`))
      await connect();
  }

  /** The relay gives an event to the nearest folder that has been open here. */
  function rememberFolders(): void {
    const known = store.current().records.folders;
    const fresh = connection.connected ? catalog.folders.filter((folder) => !known[folder]) : [];
    if (fresh.length > 0)
      store.remember({ folders: Object.fromEntries(fresh.map((folder) => [folder, true])) });
  }

  const start = setTimeout(() => {
    connection
      .repair()
      .catch((error: unknown) => warn(`The ${name} relay could not be repaired: ${messageOf(error)}`));
    void offer();
  });
  return vscode.Disposable.from(
    { dispose: () => clearTimeout(start) },
    catalog.changed.on(rememberFolders),
    vscode.commands.registerCommand(connectionCommand(name, true), connect),
    vscode.commands.registerCommand(connectionCommand(name, false), disconnect),
  );
}

/** Such as `hookline.connectCopilot`. */
export function connectionCommand(agentName: string, connect: boolean): string {
  return `hookline.${connect ? 'connect' : 'disconnect'}${agentName.replaceAll(' ', '')}`;
}
