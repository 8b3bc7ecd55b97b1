import * as vscode from 'vscode';
import type { Notice } from '../api';
import { messageOf } from '../base/errors';
import { cut, visibleLine } from '../base/text';
import { noticeLabel, noticeText } from '../status/notices';

/** For a notification, which would turn `[text](command:…)` into a link. */
export function notificationText(text: string): string {
  return cut(visibleLine(text), 1000).replaceAll('](', '] (');
}

/** Whether Hookline has put a question or a warning since this window opened. What can wait then does. */
export const attention = { isTaken: false };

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

/** Shows a notice that has no chat response to go into. */
export function showNotice(notice: Notice, agent: string): void {
  // A question shows its reasons itself.
  if (notice.kind === 'ask') return;
  const show = notice.kind === 'reminder' || notice.kind === 'message' ? inform : warn;
  show(noticeLine(notice, agent));
}

/** VS Code shows only three notifications of a burst, and a cancelled step takes one, so more than two share one. */
export async function showNotices(notices: Notice[], agent: string): Promise<void> {
  const shown = notices.filter(({ kind }) => kind !== 'ask');
  if (shown.length < 3) return shown.forEach((notice) => showNotice(notice, agent));
  const labels = shown.map(noticeLabel);
  const counts = [...new Set(labels)].map(
    (label) => `${label} (${labels.filter((other) => other === label).length})`,
  );
  const title = `In ${agent}: ${counts.join(', ')}`;
  if (!(await vscode.window.showWarningMessage(title, 'Show all'))) return;
  const detail = shown.map((notice) => notificationText(noticeLine(notice, agent))).join('\n\n');
  await vscode.window.showWarningMessage(title, { modal: true, detail });
}

function noticeLine(notice: Notice, agent: string): string {
  const source = notice.hook
    ? `${notice.hook.event} hook ${cut(notice.hook.command, 80)}, in ${agent}`
    : agent;
  return `${noticeLabel(notice)}: ${noticeText(notice, 500).replace(/\s+/g, ' ')} (${source})`;
}

export const OWN_AGENT = '@hookline';

export const RESTRICTED = 'This window is in Restricted Mode, so Hookline runs neither hooks nor its agent.';
