import * as vscode from 'vscode';
import { visibleLine } from '../base/text';
import { matcherLabel } from '../hooks/describe';
import { shownCommand } from '../hooks/redact';
import type { PlacedHook } from '../hooks/sources/group';
import { inform } from './messages';

/** For a picker or the status bar, which would turn `$(name)` into an icon. */
export function labelText(text: string): string {
  return visibleLine(text).replaceAll('$(', '$\u200a(');
}

/** When the palette closes over a webview, that takes the focus back late, which must not close the next picker. */
export const PICKER_OPTIONS = { ignoreFocusOut: true, matchOnDescription: true, matchOnDetail: true };

/** Lets the user choose, unless there is only one choice. With none, says `nothing`. */
export async function choose<T>(
  choices: T[],
  describe: (choice: T) => { label: string; description?: string; detail?: string },
  texts: { title: string; nothing: string },
): Promise<T | undefined> {
  if (choices.length === 0) inform(texts.nothing);
  if (choices.length <= 1) return choices[0];
  const items = choices.map((choice) => {
    const { label, description = '', detail } = describe(choice);
    return {
      choice,
      label: labelText(label),
      description: labelText(description),
      detail: detail && labelText(detail),
    };
  });
  const options = { ...PICKER_OPTIONS, title: texts.title };
  return (await vscode.window.showQuickPick(items, options))?.choice;
}

export function describeHook({ group, hook }: PlacedHook): vscode.QuickPickItem {
  return {
    label: `${hook.event} · ${matcherLabel(hook)}`,
    description: group.title,
    detail: shownCommand(hook),
  };
}
