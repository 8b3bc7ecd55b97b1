import type * as vscode from 'vscode';
import type { HooklineApi } from './api';
import { createApi } from './editor/api';
import { registerParticipant } from './editor/chat/participant';
import { Panel } from './editor/panel/panel';
import { createServices, type Services } from './editor/services';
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
  context.subscriptions.push(
    new Panel(services, flow),
    registerParticipant(services, flow),
    registerTrustCommands(services, flow),
    askByNotification(services, flow),
    startUpkeep(services),
  );
  return createApi(services.engine);
}

export async function deactivate(): Promise<void> {
  await services?.engine.shutDown(SHUTDOWN_BUDGET_MS);
}
