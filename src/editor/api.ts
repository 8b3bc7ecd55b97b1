import * as vscode from 'vscode';
import type { HooklineApi, Session, SessionOptions } from '../api';
import type { Engine } from '../hooks/engine';
import { parseEvent } from '../hooks/eventSchema';
import { stepOf } from '../hooks/notices';
import type { HookSession } from '../hooks/session';
import type { HookQuestion } from '../hooks/sessionOptions';
import { count, visibleLine } from '../hooks/text';
import { checked } from './apiInput';
import { showNotice } from './notices';
import { RESTRICTED } from './services';

const MAX_MODAL_CHARS = 1500;

/** Hands out only the public methods, so that a caller can reach neither trust nor Full access. */
export function createApi(engine: Engine): HooklineApi {
  return Object.freeze({
    version: 1,
    async startSession(options: SessionOptions): Promise<Session> {
      const { agent, folder, resume, access } = checked('options', options);
      if (!vscode.workspace.isTrusted) throw new Error(RESTRICTED);
      const session = engine.session({
        agent,
        folder,
        resume,
        access,
        onNotice: (notice) =>
          options.onNotice ? shielded(() => options.onNotice?.(notice)) : showNotice(notice, agent),
        onStatus: (message) => shielded(() => options.onStatus?.(message)),
        ask: (question, signal) => askInModal(question, agent, signal),
      });
      return publicFace(await session.start());
    },
  });
}

function publicFace(session: HookSession): Session {
  let ended = false;
  const open = (): HookSession => {
    if (ended) throw new Error('This session has ended. Start another with startSession().');
    return session;
  };
  return Object.freeze<Session>({
    id: session.id,
    folder: session.folder,
    access: session.access,
    fire: async (event, signal) => open().fire(parseEvent(event), checked('signal', signal)),
    confirm: async (outcome, signal) => open().confirm(outcome, checked('signal', signal)),
    async runTool(call, signal) {
      // The copy is not used, since the caller's methods may need their `this`.
      checked('call', call);
      return open().runTool(call, checked('signal', signal));
    },
    takeReminders: () => session.takeReminders(),
    async end(reason) {
      const why = checked('reason', reason);
      ended = true;
      await session.end(why);
    },
  });
}

/** A caller's listener can throw, as a closed chat stream does. That must not stop the hooks that follow. */
function shielded(listener: () => void): void {
  try {
    listener();
  } catch (error) {
    console.error(error);
  }
}

async function askInModal(
  { event, notices }: HookQuestion,
  agent: string,
  signal?: AbortSignal,
): Promise<boolean> {
  const { title, lines } = stepOf(event);
  const reasons = notices.map(({ text, hook }) =>
    visibleLine(hook ? `${text} (hook: ${hook.command})` : text),
  );
  const step = lines.map(visibleLine).join('\n');
  const rest = step.length - MAX_MODAL_CHARS;
  const shown =
    step.slice(0, MAX_MODAL_CHARS) + (rest > 0 ? `\n${count(rest, 'more character')} are not shown.` : '');
  const detail = [...reasons, shown].join('\n\n');
  const answer = vscode.window.showWarningMessage(
    visibleLine(`${agent}: ${title}`),
    { modal: true, detail },
    'Allow',
  );
  const cancelled = new Promise((resolve) => signal?.addEventListener('abort', resolve, { once: true }));
  return (await Promise.race([answer, cancelled])) === 'Allow';
}
