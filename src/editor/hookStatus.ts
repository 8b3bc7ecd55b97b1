import * as vscode from 'vscode';
import { isFired, isToolEvent } from '../hooks/events';
import type { Hook } from '../hooks/hook';
import { compileMatcher, CORE_TOOLS } from '../hooks/match/matcher';
import type { PlacedHook } from '../hooks/sources/group';
import type { HookStatus } from '../webview/protocol';
import { COPILOT_TOOLS } from './copilot/disclosures';
import { errorFinder } from './diagnosis/hookErrors';
import type { Services } from './services';
import { chatFoldersOf } from './workspaceGroups';

/** Returns a function that says whether a hook is in force, as things stand now. */
export function statusReader({
  engine,
  catalog,
  activity,
  copilot,
}: Services): (placed: PlacedHook) => HookStatus {
  const judge = engine.gate.now();
  const { folders } = catalog;
  const available = [
    ...CORE_TOOLS,
    ...(copilot.connected ? COPILOT_TOOLS : []),
    ...activity.tools,
    ...vscode.lm.tools.map(({ name }) => name),
  ];
  const tools = new Set(available.map((name) => name.toLowerCase()));
  const errorIn = errorFinder(catalog.problems());

  return (placed) => {
    const { group, file, hook } = placed;
    const switchHold = judge.switchHold(placed);
    if (switchHold === 'disabled') return { state: 'off', badge: `Off by ${file.disabledBy?.setting}` };
    if (switchHold) return { state: 'off', badge: switchHold === 'switch' ? 'Off' : undefined };

    const holds = chatFoldersOf(group, folders).map((folder) => judge.trustHold(placed, folder));
    if (holds.includes('script-changed'))
      return { state: 'withheld', badge: 'Script changed', approvable: true };
    if (holds.some(Boolean) || !vscode.workspace.isTrusted) return { state: 'withheld', badge: 'Withheld' };

    if (!isFired(hook.event)) return { state: 'idle', badge: 'Hookline does not fire this event' };
    if (errorIn(hook)) return { state: 'broken', badge: 'Has a problem' };
    if (namesOnlyOtherTools(hook, tools)) return { state: 'idle', badge: 'No connected agent has this tool' };
    return { state: 'active' };
  };
}

function namesOnlyOtherTools(hook: Hook, tools: Set<string>): boolean {
  const matcher = compileMatcher(hook.matcher);
  return (
    isToolEvent(hook.event) &&
    matcher.kind === 'names' &&
    !matcher.names.some((name) => tools.has(name.toLowerCase()))
  );
}
