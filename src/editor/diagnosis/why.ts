import * as vscode from 'vscode';
import { timeLabel } from '../../history/time';
import { isFired } from '../../hooks/events';
import type { Hook, Problem } from '../../hooks/hook';
import { redactOutput, shownCommand } from '../../hooks/redact';
import type { EventTrace, Fate } from '../../hooks/run/records';
import type { PlacedHook } from '../../hooks/sources/group';
import type { HookFiles } from '../files/hookFiles';
import { errorFinder } from './hookErrors';
import { choose, labelText, PICKER_OPTIONS } from '../picker';
import type { Services } from '../services';
import { limitedTo } from '../workspaceGroups';

const NO_EVENT =
  'No event reached Hookline. Hooks run in @hookline, in Copilot once it is connected, and in extensions that use Hookline.';

/** For a recent event, names the first reason why each hook did not run. */
export async function explainEvent({ activity, catalog, engine }: Services, files: HookFiles): Promise<void> {
  const picked = await choose<{ trace?: EventTrace }>(
    [...activity.traces.map((trace) => ({ trace })), {}],
    ({ trace }) =>
      trace
        ? { label: titleOf(trace), description: `${trace.agent} · ${timeLabel(trace.at)}` }
        : { label: 'My event is not listed' },
    { title: 'Which event?', nothing: NO_EVENT },
  );
  if (!picked) return;

  const { trace } = picked;
  const fates = new Map(trace?.fates);
  const judge = engine.gate.now();
  const problems = catalog.problems();
  const errorIn = errorFinder(problems);
  const listens = ({ hook }: PlacedHook): number => Number(hook.event === trace?.event);
  const items = [
    ...catalog
      .hooks()
      .sort((a, b) => listens(b) - listens(a))
      .map((placed) => ({
        label: labelText(`${placed.hook.event} · ${shownCommand(placed.hook)}`),
        detail: labelText(
          redactOutput(trace ? reasonFor(placed, fates.get(judge.idOf(placed)), trace, errorIn) : NO_EVENT),
        ),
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

function reasonFor(
  placed: PlacedHook,
  fate: Fate | undefined,
  trace: EventTrace,
  errorIn: (hook: Hook) => Problem | undefined,
): string {
  const { group, file, hook } = placed;
  if (!isFired(hook.event)) return `No event reached it: Hookline does not fire ${hook.event}.`;
  if (hook.event !== trace.event) return `No event reached it: it runs on ${hook.event}.`;
  const folders = limitedTo(group);
  if (folders && !folders.some((folder) => folder === trace.folder))
    return 'No event reached it: the chat was in another folder.';
  if (!fate) return 'It was not loaded yet when this event happened.';

  const fault = fate === 'matcher' || fate === 'if' ? errorIn(hook) : undefined;
  if (fault) return `It has a problem. ${fault.message}`;
  return {
    'master-switch': '"Run hooks" was off.',
    switch: 'Its switch was off.',
    disabled: `It was switched off by ${file.disabledBy?.setting ?? 'a setting'} in ${file.disabledBy?.file ?? "Claude Code's files"}.`,
    untrusted: `${group.title} was not trusted.`,
    changed: `The hooks of ${group.title} had changed since you trusted them.`,
    'script-changed': 'Its script had changed since you approved it.',
    matcher: `Its matcher ${hook.matcher} does not fit ${trace.subject}.`,
    if: `Its "if" ${hook.condition?.text} does not fit this call.`,
    duplicate: 'An identical hook ran in its place.',
    cancelled: 'The chat was cancelled first.',
    ran: 'It ran. Its result is under Recent runs.',
  }[fate];
}
