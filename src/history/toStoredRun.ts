import { redactOutput } from '../hooks/redact';
import type { Run } from '../hooks/run/records';
import { cut, visibleLine, visibleText } from '../hooks/text';
import type { StoredRun } from './runs';

const MAX_DETAIL_CHARS = 1000;

/** Makes a run safe to keep and to show: redacted, bounded, and with nothing invisible in it. */
export function toStoredRun({ agent, tool, detail, ...run }: Run): StoredRun {
  return {
    ...run,
    id: Math.random().toString(36).slice(2, 12),
    agent: cut(visibleLine(agent), 60),
    tool: tool && cut(visibleLine(tool), 100),
    detail: detail
      ? cut(visibleText(redactOutput(detail.slice(0, MAX_DETAIL_CHARS * 8))), MAX_DETAIL_CHARS)
      : undefined,
  };
}
