import * as vscode from 'vscode';
import { timeLabel } from '../history/time';
import { messageOf } from '../hooks/errors';
import { matcherLabel } from '../hooks/hook';
import { redactOutput, shownCommand } from '../hooks/redact';
import { hooksOf, type PlacedHook } from '../hooks/sources/group';
import { count } from '../hooks/text';
import { browseHooks } from './browse';
import { explainEvent } from './diagnosis/why';
import type { HookFiles } from './files/hookFiles';
import { attempt, choose, inform, PICKER_OPTIONS, warn } from './messages';
import type { Services } from './services';

export function describeHook({ group, hook }: PlacedHook): vscode.QuickPickItem {
  return {
    label: `${hook.event} · ${matcherLabel(hook)}`,
    description: group.title,
    detail: shownCommand(hook),
  };
}

/** The panel's actions, for the command palette. */
export function registerCommands(services: Services, files: HookFiles): vscode.Disposable {
  const { catalog, approvals, store, engine, runLog } = services;

  async function toggleRunHooks(): Promise<void> {
    const on = !store.current().runHooks;
    if (await attempt(() => approvals.setRunHooks(on)))
      inform(on ? '"Run hooks" is on.' : '"Run hooks" is off: no hook runs in any session.');
  }

  async function toggleHook(): Promise<void> {
    const judge = engine.gate.now();
    const isOn = (placed: PlacedHook): boolean => judge.decisions.isOn(judge.idOf(placed));
    const placed = await choose(
      catalog
        .groups()
        .filter(({ kind }) => kind !== 'managed')
        .flatMap(hooksOf),
      (hook) => ({
        ...describeHook(hook),
        description: `${isOn(hook) ? 'on' : 'off'} · ${hook.group.title}`,
      }),
      { title: 'Switch a hook on or off', nothing: 'There are no hooks yet.' },
    );
    if (placed && (await attempt(() => approvals.setSwitch(placed, !isOn(placed))))) {
      inform(`Switched ${isOn(placed) ? 'off' : 'on'}: ${shownCommand(placed.hook)}`);
    }
  }

  async function openFile(): Promise<void> {
    const choice = await choose(
      catalog.groups().flatMap((group) => group.files.map((file) => ({ group, file }))),
      ({ group, file }) => ({
        label: file.name,
        description: file.content ? group.title : `${group.title} · Not created yet`,
      }),
      { title: 'Open a hooks file', nothing: 'There are no hook files.' },
    );
    if (choice) await files.open(choice.file.path);
  }

  async function showHistory(): Promise<void> {
    const file = await choose(catalog.ownFiles(), ({ path }) => ({ label: path }), {
      title: 'History of',
      nothing: 'There are no hook files.',
    });
    if (!file) return;
    const versions = await files.versionsOf(file.path).catch((error: unknown) => warn(messageOf(error)));
    if (!versions) return;
    const version = await choose(
      versions,
      ({ at, origin, facts, current }) => ({
        label: timeLabel(at),
        description: [origin, ...facts, ...(current ? ['Current'] : [])].join(' · '),
      }),
      { title: file.path, nothing: 'This file has no versions yet.' },
    );
    if (!version) return;
    const action = await vscode.window.showQuickPick(version.current ? ['View'] : ['View', 'Restore'], {
      ...PICKER_OPTIONS,
      title: timeLabel(version.at),
    });
    if (action)
      await (action === 'View' ? files.view(file.path, version) : files.restore(file.path, version));
  }

  async function showProblems(): Promise<void> {
    const problem = await choose(
      catalog.problems(),
      ({ message, file, line }) => ({ label: redactOutput(message), detail: `${file}:${line}` }),
      {
        title: 'Problems',
        nothing: 'No problems were found.',
      },
    );
    if (problem) await files.open(problem.file, problem.line);
  }

  function rescan(): void {
    catalog.rescan();
    inform(
      `Found ${count(catalog.groups().flatMap(hooksOf).length, 'hook')} and ${count(catalog.problems().length, 'problem')}.`,
    );
  }

  const commands: Record<string, () => unknown> = {
    browse: () => browseHooks(services, files),
    why: () => explainEvent(services, files),
    clearRuns: () => runLog.clear(),
    toggleRunHooks,
    toggleHook,
    openFile,
    showHistory,
    showProblems,
    rescan,
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`hookline.${name}`, run),
    ),
  );
}
