import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import { listOf } from '../base/text';
import type { Connection } from '../relay/connection';
import { attempt, attention, inform, warn } from './messages';
import type { Services } from './services';

/** Connects agents on request, offers that for each once, and keeps connections in repair. */
export function manageConnections({ context, catalog, store, connections }: Services): vscode.Disposable {
  async function check(connection: Connection): Promise<string[]> {
    const faults = connection.connected ? await connection.faults() : [];
    catalog.agentFaults.set(connection.agent.id, faults);
    void catalog.look();
    return faults;
  }

  async function connect(...chosen: Connection[]): Promise<void> {
    const names: string[] = [];
    for (const connection of chosen) if (await connectOne(connection)) names.push(connection.agent.name);
    if (names.length > 0)
      inform(
        `${listOf(names)} ${names.length > 1 ? 'are' : 'is'} connected. Your hooks run there from the next session on.`,
      );
  }

  async function connectOne(connection: Connection): Promise<boolean> {
    const { agent, terms } = connection;
    const options = { modal: true, detail: terms };
    if (
      agent.plug.registration &&
      !(await vscode.window.showInformationMessage(`Connect ${agent.name}?`, options, 'Connect'))
    )
      return false;
    const done = await attempt(() => connection.connect());
    void catalog.look();
    const [fault] = await check(connection);
    if (fault) warn(fault);
    return done && !fault;
  }

  async function disconnect(connection: Connection): Promise<void> {
    if (await attempt(() => connection.disconnect()))
      inform(`${connection.agent.name} is disconnected, from its next session on.`);
    await check(connection);
  }

  async function repair(connection: Connection): Promise<void> {
    const { name, plug } = connection.agent;
    await connection
      .repair()
      .catch((error) => warn(`The ${name} relay could not be repaired: ${messageOf(error)}`));
    // Only an agent that keeps its own record of Hookline can lose it while Hookline's files stay as they are.
    if (plug.registration) await check(connection);
  }

  async function offer(): Promise<void> {
    const keyOf = ({ agent }: Connection): string => `${agent.id}Offered`;
    const fresh = connections.filter(
      (one) => isListed(one) && !one.connected && !context.globalState.get(keyOf(one)),
    );
    // It can wait for a start at which nothing else needs the user.
    if (fresh.length === 0 || !vscode.workspace.isTrusted || attention.isTaken) return;
    for (const connection of fresh) await context.globalState.update(keyOf(connection), true);
    const names = listOf(fresh.map(({ agent }) => agent.name));
    const button = fresh.length === 1 ? `Connect ${names}` : 'Connect All';
    if (!(await vscode.window.showInformationMessage(`Run your hooks in ${names} too?`, button))) return;
    await connect(...fresh);
  }

  /** The relay gives an event to the nearest folder that has been open here. */
  function rememberFolders(): void {
    const known = store.current().records.folders;
    const fresh = connections.some(({ connected }) => connected)
      ? catalog.folders.filter((folder) => !known[folder])
      : [];
    if (fresh.length > 0)
      store.remember({ folders: Object.fromEntries(fresh.map((folder) => [folder, true])) });
  }

  async function start(): Promise<void> {
    // They share the launcher, so one at a time.
    for (const connection of connections) await repair(connection);
    await catalog.look();
    await offer();
  }

  const timer = setTimeout(() => void start());
  return vscode.Disposable.from(
    { dispose: () => clearTimeout(timer) },
    catalog.changed.on(rememberFolders),
    ...connections.flatMap((connection) => [
      vscode.commands.registerCommand(connectionCommand(connection.agent.name, true), () =>
        connect(connection),
      ),
      vscode.commands.registerCommand(connectionCommand(connection.agent.name, false), () =>
        disconnect(connection),
      ),
    ]),
  );
}

export function isListed({ agent, installed }: Pick<Connection, 'agent' | 'installed'>): boolean {
  return installed || agent.comesWithEditor === true;
}

/** Such as `hookline.connectCopilot`. */
export function connectionCommand(agentName: string, connect: boolean): string {
  return `hookline.${connect ? 'connect' : 'disconnect'}${agentName.replaceAll(' ', '')}`;
}
