import * as vscode from 'vscode';
import { count, timeLabel } from '../base/text';
import { endingOf, runFacts } from '../history/runs';
import { matcherLabel } from '../hooks/describe';
import { EVENTS } from '../hooks/events';
import { shownCommand } from '../hooks/redact';
import type { PlacedHook } from '../hooks/sources/group';
import { factsOf } from '../status/hookFacts';
import type { HookFiles } from './hookFiles';
import { attempt } from './messages';
import { labelText, PICKER_OPTIONS } from './picker';
import type { Services } from './services';

interface Item extends vscode.QuickPickItem {
  /** Gives the page to go on to, if any. */
  act?(): Page | Promise<void>;
  closes?: boolean;
}

interface Page {
  title: string;
  items(): Item[];
}

/** A three-level picker: events, their hooks in running order, then one hook's details and runs. */
export function browseHooks(services: Services, files: HookFiles): void {
  const { catalog, engine, runLog, approvals } = services;
  const hooksOn = (event: string): PlacedHook[] => catalog.hooks().filter(({ hook }) => hook.event === event);

  const events: Page = {
    title: 'Hooks',
    items: () =>
      [...new Set([...EVENTS, ...catalog.hooks().map(({ hook }) => hook.event)])].map((event) => ({
        label: event,
        description: count(hooksOn(event).length, 'hook'),
        act: () => hooksPage(event),
      })),
  };

  const hooksPage = (event: string): Page => ({
    title: `Hooks › ${event}`,
    items() {
      const { hooks } = catalog.status();
      const items = hooksOn(event).map((placed, index) => ({
        label: labelText(`${index + 1}. ${shownCommand(placed.hook)}`),
        detail: labelText(
          [matcherLabel(placed.hook), placed.group.title, hooks.get(placed)?.badge ?? []].flat().join(' · '),
        ),
        act: () => hookPage(placed, index + 1),
      }));
      return items.length > 0 ? items : [{ label: `No hooks on ${event}` }];
    },
  });

  const hookPage = (placed: PlacedHook, number: number): Page => ({
    title: `Hooks › ${placed.hook.event} › ${number}`,
    items() {
      const gate = engine.gate();
      const { id, matcher, options, source, watches, risks } = factsOf(placed, gate, catalog.folders);
      const now = catalog.hook(id);
      const { badge = 'Active' } = (now && catalog.status().hooks.get(now)) ?? { badge: 'No longer there' };
      const on = gate.decisions.isOn(id);
      const runs = runLog.runsOf(id);
      const fact = (label: string, value: string): Item => ({ label, description: labelText(value) });
      const flip = async (): Promise<void> => {
        await attempt(() => approvals.setSwitch(placed, !on));
      };
      return [
        { label: 'Command', detail: labelText(shownCommand(placed.hook)) },
        fact('Matcher', matcher),
        ...options.map(([label, value]) => fact(label, value)),
        fact('Watched script', watches || 'none'),
        ...(risks.length > 0 ? [fact('Risks', risks.join(', '))] : []),
        fact('State', badge),
        {
          ...fact('$(go-to-file) Open file', source),
          act: () => files.open(placed.hook.file, placed.hook.line),
          closes: true,
        },
        ...(placed.group.kind === 'managed'
          ? []
          : [{ label: `$(settings) Switch ${on ? 'off' : 'on'}`, act: flip }]),
        { label: `Recent runs (${runs.length})`, kind: vscode.QuickPickItemKind.Separator },
        ...(runs.length === 0 ? [{ label: 'No runs yet' }] : []),
        ...runs.map((run) => ({
          label: labelText(endingOf(run)),
          description: labelText(
            [timeLabel(run.at), ...runFacts(run), ...(run.test ? ['test'] : [])].join(' · '),
          ),
          detail: run.result !== 'blocked' && run.detail ? labelText(run.detail) : undefined,
        })),
      ];
    },
  });

  showPages(events);
}

function showPages(first: Page): void {
  const picker = vscode.window.createQuickPick<Item>();
  const trail = [first];
  const draw = (): void => {
    const page = trail.at(-1) ?? first;
    Object.assign(picker, { title: page.title, value: '', items: page.items() });
    picker.buttons = trail.length > 1 ? [vscode.QuickInputButtons.Back] : [];
  };
  Object.assign(picker, PICKER_OPTIONS);
  picker.onDidTriggerButton(() => {
    trail.pop();
    draw();
  });
  picker.onDidAccept(async () => {
    const [item] = picker.selectedItems;
    if (item?.closes) picker.hide();
    const next = await item?.act?.();
    if (next) trail.push(next);
    if (!item?.closes) draw();
  });
  picker.onDidHide(() => picker.dispose());
  draw();
  picker.show();
}
