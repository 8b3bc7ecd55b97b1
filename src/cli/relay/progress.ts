import { writeFileSync } from 'node:fs';
import type { Notice } from '../../api';
import { noticeLabel } from '../../hooks/notices';
import { visibleText } from '../../hooks/text';

/** The other kinds reach Copilot in the answer. */
const SHOWN: Notice['kind'][] = ['message', 'failure', 'warning', 'withheld', 'halt'];

export function send(line: object): void {
  // Setting up process.stdout would take longer than the rest of a call that matches nothing.
  writeFileSync(1, `${JSON.stringify(line)}\n`);
}

/** Copilot shows such a line to the user, and does not take it for the answer. */
export function show(text: string): void {
  send({ type: 'progress', message: `Hookline: ${visibleText(text)}` });
}

export function showNotice(notice: Notice): void {
  const source = notice.hook ? ` (${notice.hook.command})` : '';
  if (SHOWN.includes(notice.kind)) show(`${noticeLabel(notice)}${source}: ${notice.text}`);
}
