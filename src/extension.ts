import type * as vscode from 'vscode';
import type { HooklineApi } from './api';
import { manageConnection } from './editor/agents';
import { editorApi } from './editor/api';
import { registerParticipant } from './editor/chat/participant';
import { registerCommands } from './editor/commands';
import { HookFiles } from './editor/hookFiles';
import { registerManageHooksTool } from './editor/manageHooks';
import { Panel } from './editor/panel/panel';
import { createServices } from './editor/services';
import { Squiggles } from './editor/squiggles';
import { showStatusBar } from './editor/statusBar';
import { registerTrustCommands } from './editor/trust/commands';
import { askByNotification } from './editor/trust/notifier';
import { TrustFlow } from './editor/trust/trustFlow';
import { collectInboxes, keepVersions, startUpkeep } from './editor/upkeep';
import type { Engine } from './engine/engine';

/** VS Code waits five seconds for `deactivate`. */
const SHUTDOWN_BUDGET_MS = 1500;

let engine: Engine | undefined;

export function activate(context: vscode.ExtensionContext): HooklineApi {
  const services = createServices(context);
  engine = services.engine;
  const flow = new TrustFlow(services);
  const files = new HookFiles(services);
  context.subscriptions.push(
    files,
    keepVersions(services),
    showStatusBar(services),
    new Squiggles(services),
    new Panel(services, flow, files),
    registerCommands(services, files),
    registerParticipant(services, flow),
    registerManageHooksTool(services, flow),
    registerTrustCommands(services, flow),
    askByNotification(services, flow),
    ...services.connections.map((connection) => manageConnection(services, connection)),
    collectInboxes(services),
    startUpkeep(services),
  );
  return editorApi(services.engine);
}

export async function deactivate(): Promise<void> {
  await engine?.shutDown(SHUTDOWN_BUDGET_MS);
}
