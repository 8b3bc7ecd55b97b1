import * as vscode from 'vscode';
import { messageOf } from '../hooks/errors';
import { cut, visibleLine } from '../hooks/text';

/** For a notification, which would turn `[text](command:…)` into a link. */
export function notificationText(text: string): string {
  return cut(visibleLine(text), 1000).replaceAll('](', '] (');
}

/** For a picker or the status bar, which would turn `$(name)` into an icon. */
export function labelText(text: string): string {
  return visibleLine(text).replaceAll('$(', '$\u200a(');
}

export function inform(text: string): void {
  void vscode.window.showInformationMessage(notificationText(text));
}

export function warn(text: string): void {
  void vscode.window.showWarningMessage(notificationText(text));
}

/** Makes a change that the user asked for, and tells them if it fails. */
export async function attempt(change: () => PromiseLike<unknown>): Promise<boolean> {
  try {
    await change();
    return true;
  } catch (error) {
    void vscode.window.showErrorMessage(
      notificationText(`Could not complete the change: ${messageOf(error)}`),
    );
    return false;
  }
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
