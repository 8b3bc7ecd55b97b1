import * as vscode from 'vscode';
import { count, cut } from '../base/text';
import { isFailing } from '../history/runs';
import type { HookStatus, Status } from '../status/hookStatus';
import { labelText } from './picker';
import type { Services } from './services';

/** Shows a running hook's status message, and warns while hooks are withheld, failing or broken. */
export function showStatusBar(services: Services): vscode.Disposable {
  const { catalog, engine, runLog } = services;
  const item = vscode.window.createStatusBarItem('hookline.status', vscode.StatusBarAlignment.Right, 50);
  item.name = 'Hookline';
  item.command = 'hookline.openSettings';
  let resting = '$(shield) Hooks';
  let status: Status | undefined;
  let active: string[] = [];
  let soon: NodeJS.Timeout | undefined;
  let running: string | undefined;

  function draw(): void {
    item.text = running === undefined ? resting : `$(sync~spin) ${labelText(cut(running, 50))}`;
    item.show();
  }

  function survey(): void {
    const gate = engine.gate();
    status = catalog.status();
    active = [...status.hooks].flatMap(([placed, { state }]) =>
      state === 'active' ? gate.idOf(placed) : [],
    );
    summarise();
  }

  function summarise(): void {
    soon = undefined;
    if (!status) return;
    const { runHooks, hooks, faultCount, lossCount } = status;
    const failing = active.filter((id) => isFailing(runLog.runsOf(id))).length;
    const amount = (wanted: HookStatus['state']): number =>
      [...hooks.values()].filter(({ state }) => state === wanted).length;
    const inFullAccess = [...hooks.values()].filter((status) => status.inFullAccess).length;
    const withheld = amount('withheld') - inFullAccess;
    const warnings: string[] = [];
    if (runHooks && withheld > 0) warnings.push(`${withheld} withheld`);
    if (failing > 0) warnings.push(`${failing} failing`);
    if (inFullAccess > 0) warnings.push(`${inFullAccess} in Full access`);
    if (lossCount > 0) warnings.push(`${count(lossCount, 'change')} to review`);
    if (runHooks && faultCount > 0) warnings.push(count(faultCount, 'problem'));

    if (warnings.length > 0) resting = `$(warning) Hooks: ${warnings.join(', ')}`;
    else resting = runHooks ? '$(shield) Hooks' : '$(circle-slash) Hooks off';
    item.backgroundColor =
      warnings.length > 0 ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.tooltip = `${[`${count(amount('active'), 'hook')} active`, ...warnings].join(', ')}. Open Hooks Settings.`;
    draw();
  }

  return vscode.Disposable.from(
    item,
    { dispose: () => clearTimeout(soon) },
    catalog.changed.on(survey),
    runLog.changed.on(() => (soon ??= setTimeout(summarise, 200))),
    engine.status.on((message) => {
      running = message;
      draw();
    }),
  );
}
