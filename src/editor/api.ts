import * as vscode from 'vscode';
import type { HooklineApi } from '../api';
import { count, visibleLine } from '../base/text';
import { createApi } from '../engine/api';
import type { Engine } from '../engine/engine';
import type { HookQuestion } from '../engine/session';
import { stepOf } from '../status/notices';
import { RESTRICTED, showNotice } from './messages';

const MAX_MODAL_CHARS = 1500;

/** The exported API, with VS Code's notifications and dialogs. */
export function editorApi(engine: Engine): HooklineApi {
  return createApi(engine, {
    refusal: () => (vscode.workspace.isTrusted ? undefined : RESTRICTED),
    showNotice,
    ask: askInModal,
  });
}

async function askInModal(
  { event, notices, diff }: HookQuestion,
  agent: string,
  signal?: AbortSignal,
): Promise<boolean> {
  const { title, lines } = stepOf(event, diff);
  const reasons = notices.map(({ text, hook }) =>
    visibleLine(hook ? `${text} (hook: ${hook.command})` : text),
  );
  const step = [...lines, ...(diff?.split('\n') ?? [])].map(visibleLine).join('\n');
  const rest = step.length - MAX_MODAL_CHARS;
  const shown =
    step.slice(0, MAX_MODAL_CHARS) + (rest > 0 ? `\nNot shown: ${count(rest, 'more character')}.` : '');
  const detail = [...reasons, shown].join('\n\n');
  const answer = vscode.window.showWarningMessage(
    visibleLine(`${agent}: ${title}`),
    { modal: true, detail },
    'Allow',
  );
  const cancelled = new Promise((resolve) => signal?.addEventListener('abort', resolve, { once: true }));
  return (await Promise.race([answer, cancelled])) === 'Allow';
}
