import * as vscode from 'vscode';
import { type Choice, HookManager, type Proposal } from '../agent/manage/manager';
import { manageHooks } from '../agent/manage/tool';
import { messageOf } from '../base/errors';
import { visibleLine, visibleText } from '../base/text';
import type { ChatTrust } from '../trust/gate';
import { signalOf } from './cancellation';
import { RESTRICTED } from './messages';
import type { Services } from './services';
import type { TrustFlow } from './trust/trustFlow';

export const MANAGE_HOOKS_TOOL = 'hookline_manageHooks';

export function hookManager(
  services: Services,
  flow: TrustFlow,
  folder: string | undefined,
  chat?: ChatTrust,
): HookManager {
  return new HookManager({ ...services, expectTrust: ({ ticket }) => flow.postpone(ticket) }, folder, chat);
}

/** Other agents get a modal, since auto-approve would skip a tool confirmation. */
async function askInModal({ title, notes, diff, choices }: Proposal): Promise<Choice | undefined> {
  const detail = [
    visibleText(diff)
      .split('\n')
      .map((line) => visibleLine(line.replace(/^(.)\s+/, '$1 ')))
      .join('\n'),
    ...notes.map(visibleLine),
  ].join('\n\n');
  return vscode.window.showWarningMessage(title, { modal: true, detail }, ...choices);
}

export function manageHooksTool(
  services: Services,
  flow: TrustFlow,
): vscode.LanguageModelTool<unknown>['invoke'] {
  async function invoke(input: unknown, signal: AbortSignal): Promise<string> {
    if (!vscode.workspace.isTrusted) return RESTRICTED;
    const tool = manageHooks(hookManager(services, flow, services.catalog.activeFolder), askInModal);
    const action = tool.prepare(input, undefined);
    const refusal = await action.confirm?.(signal);
    if (refusal !== undefined) return refusal;
    if (signal.aborted) return 'Cancelled.';
    return (await action.run(signal)).text;
  }

  return async ({ input }, token) => {
    const text = await invoke(input, signalOf(token)).catch(messageOf);
    return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
  };
}
