import * as vscode from 'vscode';
import { timeLabel } from '../base/text';
import type { EventTrace } from '../engine/engine';
import { redactOutput, shownCommand } from '../hooks/redact';
import type { PlacedHook } from '../hooks/sources/group';
import { explain } from '../status/hookStatus';
import type { HookFiles } from './hookFiles';
import { choose, labelText, PICKER_OPTIONS } from './picker';
import type { Services } from './services';

const NO_EVENT =
  'No event reached Hookline. Hooks run in @hookline, in connected agents, and in extensions that use Hookline.';

/** For a recent event, names the first reason why each hook did not run. */
export async function explainEvent(
  { recentEvents, catalog, engine, journaling }: Services,
  files: HookFiles,
): Promise<void> {
  await journaling.follow();
  const picked = await choose<{ trace?: EventTrace }>(
    [...recentEvents.traces.map((trace) => ({ trace })), {}],
    ({ trace }) =>
      trace
        ? { label: titleOf(trace), description: `${trace.agent} · ${timeLabel(trace.at)}` }
        : { label: 'My event is not listed' },
    { title: 'Which event?', nothing: NO_EVENT },
  );
  if (!picked) return;

  const { trace } = picked;
  const problems = catalog.problems();
  const reasonFor = trace ? explain(trace, engine.gate(), problems) : (): string => NO_EVENT;
  const listens = ({ hook }: PlacedHook): number => Number(hook.event === trace?.event);
  const items = [
    ...catalog
      .hooks()
      .sort((a, b) => listens(b) - listens(a))
      .map((placed) => ({
        label: labelText(`${placed.hook.event} · ${shownCommand(placed.hook)}`),
        detail: labelText(redactOutput(reasonFor(placed)).replace(/\s*\n\s*/g, ' ')),
        place: placed.hook,
      })),
    ...problems
      .filter((problem) => problem.dropsHooks)
      .map((problem) => ({
        label: labelText(`${problem.file}:${problem.line}`),
        detail: labelText(`A problem keeps it from loading. ${redactOutput(problem.message)}`),
        place: problem,
      })),
  ];
  const title = trace ? labelText(titleOf(trace)) : 'No event reached Hookline';
  const chosen = await vscode.window.showQuickPick(items, {
    ...PICKER_OPTIONS,
    title,
    placeHolder: items.length > 0 ? 'Choose a hook to open it' : 'There are no hooks yet',
  });
  if (chosen) await files.open(chosen.place.file, chosen.place.line);
}

function titleOf({ event, subject }: EventTrace): string {
  return subject === undefined ? event : `${event} · ${subject}`;
}
