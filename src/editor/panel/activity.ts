import * as vscode from 'vscode';
import { inSlices, mapped } from '../../base/slices';
import { count } from '../../base/text';
import { noiseOf } from '../../history/runs';
import { commandsIn, figuresOf, loggedRuns, stepsOver } from '../../status/figures';
import type { ActivityView } from '../../webview/protocol';
import { attempt, inform } from '../messages';
import type { Services } from '../services';

const MAX_HOOKS_SHOWN = 100;

export async function activityOver(days: number, services: Services): Promise<ActivityView> {
  const { journaling } = services;
  journaling.write();
  const steps = stepsOver(days);
  const { hooks, ...figures } = await inSlices(
    figuresOf(journaling.journal.runs(journaling.folders, steps[0]), steps, commands(services)),
  );
  // Either order must start with the right ones.
  const noisiest = hooks.toSorted((a, b) => noiseOf(b) - noiseOf(a));
  const shown = new Set([hooks, noisiest].flatMap((list) => list.slice(0, MAX_HOOKS_SHOWN / 2)));
  return { days, ...figures, hooks: [...shown], moreHooks: hooks.length - shown.size };
}

export async function exportActivity(services: Services): Promise<void> {
  const { journaling, engine } = services;
  const target = await vscode.window.showSaveDialog({
    title: 'Export Hook Activity',
    // Not the project, where it could be committed by mistake.
    defaultUri: vscode.Uri.joinPath(vscode.Uri.file(engine.places.home), 'hookline-activity.jsonl'),
  });
  if (!target) return;
  journaling.write();
  const runs = await inSlices(loggedRuns(journaling.journal.runs(journaling.folders), commands(services)));
  const lines = await inSlices(mapped(runs, (run) => Buffer.from(`${JSON.stringify(run)}\n`)));
  if (await attempt(() => vscode.workspace.fs.writeFile(target, Buffer.concat(lines))))
    inform(`Exported ${count(runs.length, 'run')} to ${target.fsPath}.`);
}

function commands({ catalog, engine }: Services): (hookId: string) => string | undefined {
  return commandsIn(() => catalog.groups(), engine.gate());
}
