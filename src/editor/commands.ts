import * as vscode from 'vscode';
import { count } from '../base/text';
import { shownCommand } from '../hooks/redact';
import { hooksOf, type PlacedHook } from '../hooks/sources/group';
import { browseHooks } from './browse';
import { type HookFiles, openFile, showHistory, showProblems } from './hookFiles';
import { attempt, inform } from './messages';
import { exportActivity } from './panel/activity';
import { choose, describeHook } from './picker';
import type { Services } from './services';
import { explainEvent } from './why';

/** The panel's actions, for the command palette. */
export function registerCommands(services: Services, files: HookFiles): vscode.Disposable {
  const { catalog, approvals, store, engine, journaling } = services;

  async function toggleRunHooks(): Promise<void> {
    const on = !store.current().runHooks;
    if (await attempt(() => approvals.setRunHooks(on)))
      inform(on ? '"Run hooks" is on.' : '"Run hooks" is off: no hook runs in any session.');
  }

  async function toggleHook(): Promise<void> {
    const gate = engine.gate();
    const isOn = (placed: PlacedHook): boolean => gate.decisions.isOn(gate.idOf(placed));
    const placed = await choose(
      catalog.hooks().filter(({ group }) => group.kind !== 'managed'),
      (hook) => ({
        ...describeHook(hook),
        description: `${isOn(hook) ? 'on' : 'off'} · ${hook.group.title}`,
      }),
      { title: 'Switch a hook on or off', nothing: 'There are no hooks yet.' },
    );
    if (!placed) return;
    const on = !isOn(placed);
    if (await attempt(() => approvals.setSwitch(placed, on)))
      inform(`Switched ${on ? 'on' : 'off'}: ${shownCommand(placed.hook)}`);
  }

  async function toggleTranscript(): Promise<void> {
    const { decisions } = engine.gate();
    if (decisions.settings.shareTranscript)
      return inform('The setting hookline.shareTranscript gives it to every group.');
    const group = await choose(
      catalog.groups().filter((one) => hooksOf(one).length > 0),
      ({ title, key }) => ({
        label: title,
        description: decisions.sharesTranscript(key) ? 'shared' : 'not shared',
      }),
      {
        title: "Share the chat's transcript with a group's hooks, or stop",
        nothing: 'There are no hooks yet.',
      },
    );
    if (!group) return;
    const shares = !decisions.sharesTranscript(group.key);
    if (await attempt(() => approvals.shareTranscript(group.key, shares)))
      inform(`${group.title}: the hooks ${shares ? 'now' : 'no longer'} get the chat's transcript.`);
  }

  function rescan(): void {
    catalog.rescan();
    inform(
      `Found ${count(catalog.hooks().length, 'hook')} and ${count(catalog.problems().length, 'problem')}.`,
    );
  }

  const commands: Record<string, () => unknown> = {
    browse: () => browseHooks(services, files),
    why: () => explainEvent(services, files),
    clearRuns: () => attempt(() => journaling.clear()),
    exportActivity: () => exportActivity(services),
    toggleRunHooks,
    toggleHook,
    toggleTranscript,
    openFile: () => openFile(catalog, files),
    showHistory: () => showHistory(catalog, files),
    showProblems: () => showProblems(catalog, files),
    rescan,
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`hookline.${name}`, run),
    ),
  );
}
