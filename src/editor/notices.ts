import type { Notice } from '../api';
import { noticeLabel, noticeText } from '../hooks/notices';
import { cut } from '../hooks/text';
import { inform, warn } from './messages';

/** Shows a notice that has no chat response to go into. */
export function showNotice(notice: Notice, agent: string): void {
  // A question shows its reasons itself.
  if (notice.kind === 'ask') return;
  const source = notice.hook
    ? `${notice.hook.event} hook ${cut(notice.hook.command, 80)}, in ${agent}`
    : agent;
  const show = notice.kind === 'reminder' || notice.kind === 'message' ? inform : warn;
  show(`${noticeLabel(notice)}: ${noticeText(notice, 500).replace(/\s+/g, ' ')} (${source})`);
}
