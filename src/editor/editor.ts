import type * as vscode from 'vscode';
import type { HooklineApi } from '../api';
import { manageConnections } from './agents';
import { editorApi } from './api';
import { showCases } from './cases';
import { Buttons } from './chat/buttons';
import { chatHandler } from './chat/participant';
import { registerCommands } from './commands';
import { HookFiles } from './hookFiles';
import { manageHooksTool } from './manageHooks';
import { announceNativeHooks } from './nativeNews';
import { Panel } from './panel/panel';
import { createServices } from './services';
import { Squiggles } from './squiggles';
import { showStatusBar } from './statusBar';
import { askByNotification } from './trust/notifier';
import { registerTrustCommands, TrustFlow } from './trust/trustFlow';
import { keepVersions, startUpkeep } from './upkeep';

/** VS Code waits five seconds for `deactivate`. */
const SHUTDOWN_BUDGET_MS = 1500;

/** What stands behind the extension's entry points. */
export interface Editor extends Pick<HooklineApi, 'startSession'> {
  chat: vscode.ChatRequestHandler;
  manageHooks: vscode.LanguageModelTool<unknown>['invoke'];
  restorePanel(panel: vscode.WebviewPanel): void;
  shutDown(): Promise<void>;
}

export function startEditor(context: vscode.ExtensionContext): Editor {
  const services = createServices(context);
  const flow = new TrustFlow(services);
  const files = new HookFiles(services);
  const panel = new Panel(services, flow, files);
  const buttons = new Buttons();
  context.subscriptions.push(
    files,
    panel,
    buttons,
    keepVersions(services),
    showStatusBar(services),
    new Squiggles(services),
    registerCommands(services, files),
    registerTrustCommands(services, flow),
    askByNotification(services, flow),
    manageConnections(services),
    announceNativeHooks(services, flow),
    showCases(services),
    startUpkeep(services),
  );
  return {
    ...editorApi(services.engine),
    chat: chatHandler({ ...services, flow, buttons }),
    manageHooks: manageHooksTool(services, flow),
    restorePanel: (restored) => panel.restore(restored),
    shutDown: () => services.engine.shutDown(SHUTDOWN_BUDGET_MS).then(() => services.journaling.write()),
  };
}
