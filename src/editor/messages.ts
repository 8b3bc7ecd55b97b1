import * as vscode from 'vscode';
import { messageOf } from '../hooks/errors';
import { cut, visibleLine } from '../hooks/text';

/** For a notification, which would turn `[text](command:…)` into a link. */
export function notificationText(text: string): string {
  return cut(visibleLine(text), 1000).replaceAll('](', '] (');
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
