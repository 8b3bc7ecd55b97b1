import type { HookEvent, Notice } from '../api';
import { cut } from '../base/text';
import { kindOf, toolOf } from '../hooks/events';
import { MAX_FORCED_STEPS } from '../hooks/limits';
import { redactOutput } from '../hooks/redact';

export const FORCED_TOO_OFTEN = `A Stop hook sent the model back ${MAX_FORCED_STEPS} times in a row and still objects. The turn ends here.`;

/** How a notice is introduced, wherever it is shown. */
export function noticeLabel({ kind, hook }: Notice): string {
  return {
    block: kindOf(hook?.event ?? '').block?.label ?? 'Blocked',
    ask: 'Asked for approval',
    halt: 'Turn ended',
    reminder: 'Reminder added',
    rewrite: 'Input rewritten',
    message: 'Hook message',
    failure: 'Hook failed',
    warning: 'Warning',
    withheld: 'Withheld',
  }[kind];
}

/** Chats are stored, so secrets are hidden. A rewrite is what will run, and stays as it is. */
export function noticeText({ kind, text }: Notice, maxChars: number): string {
  return cut(kind === 'rewrite' ? text : redactOutput(text), maxChars);
}

/** The step that a question is about, in full. A diff stands for all of a file tool's input but the path. */
export function stepOf(event: HookEvent, diff?: string): { title: string; lines: string[] } {
  const tool = toolOf(event);
  if (!tool) return { title: 'Send this prompt?', lines: [] };
  const { file_path } = tool.tool_input;
  const input = diff && file_path ? { file_path } : tool.tool_input;
  const lines = Object.entries(input).flatMap(([name, value]) =>
    `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`.split(/\r?\n/),
  );
  return { title: `Allow this ${tool.tool_name} call?`, lines };
}
