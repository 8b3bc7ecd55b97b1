import * as vscode from 'vscode';
import { count, cut } from '../base/text';
import type { HookStatus } from '../status/hookStatus';
import { labelText } from './picker';
import type { Services } from './services';

/** Shows a running hook's status message, and warns while hooks are withheld or broken. */
export function showStatusBar(services: Services): vscode.Disposable {
  const { catalog, engine } = services;
  const item = vscode.window.createStatusBarItem('hookline.status', vscode.StatusBarAlignment.Right, 50);
  item.name = 'Hookline';
  item.command = 'hookline.openSettings';
  let resting = '$(shield) Hooks';
  let running: string | undefined;

  function draw(): void {
    item.text = running === undefined ? resting : `$(sync~spin) ${labelText(cut(running, 50))}`;
    item.show();
  }

  function survey(): void {
    const { runHooks, hooks, faultCount, lossCount } = catalog.status();
    const amount = (wanted: HookStatus['state']): number =>
      [...hooks.values()].filter(({ state }) => state === wanted).length;
    const inFullAccess = [...hooks.values()].filter((status) => status.inFullAccess).length;
    const withheld = amount('withheld') - inFullAccess;
    const warnings: string[] = [];
    if (runHooks && withheld > 0) warnings.push(`${withheld} withheld`);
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
    catalog.changed.on(survey),
    engine.status.on((message) => {
      running = message;
      draw();
    }),
  );
}
