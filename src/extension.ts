import type * as vscode from 'vscode';
import type { HooklineApi } from './api';
import { createApi } from './editor/api';
import { registerParticipant } from './editor/chat/participant';
import { registerCommands } from './editor/commands';
import { manageCopilot } from './editor/copilot/commands';
import { Squiggles } from './editor/diagnosis/squiggles';
import { HookFiles } from './editor/files/hookFiles';
import { keepVersions } from './editor/files/keepVersions';
import { collectInboxes } from './editor/inboxes';
import { registerManageHooksTool } from './editor/manageHooks';
import { Panel } from './editor/panel/panel';
import { createServices, type Services } from './editor/services';
import { showStatusBar } from './editor/statusBar';
import { registerTrustCommands } from './editor/trust/commands';
import { askByNotification } from './editor/trust/notifier';
import { TrustFlow } from './editor/trust/trustFlow';
import { startUpkeep } from './editor/upkeep';

/** VS Code waits five seconds for `deactivate`. */
const SHUTDOWN_BUDGET_MS = 1500;

let services: Services | undefined;

export function activate(context: vscode.ExtensionContext): HooklineApi {
  services = createServices(context);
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
    manageCopilot(services),
    collectInboxes(services),
    startUpkeep(services),
  );
  return createApi(services.engine);
}

export async function deactivate(): Promise<void> {
  await services?.engine.shutDown(SHUTDOWN_BUDGET_MS);
}
