import * as vscode from 'vscode';
import { signalOf } from '../cancellation';
import { RESTRICTED } from '../messages';
import type { ChatServices } from './chat';
import { chooseAccess, chooseFolder } from './chatCommands';
import { Chats } from './chats';
import { bookmarkPart, earlierTurns, lastBookmark, viewIdOf } from './history';
import { code } from './markdown';
import { adaptModel } from './model';
import { attachedTools, attachmentsOf } from './references';
import { TurnView } from './turnView';

export function chatHandler(services: ChatServices): vscode.ChatRequestHandler {
  const chats = new Chats(services);

  return async (request, context, stream, token) => {
    const view = new TurnView(stream, services.buttons, signalOf(token));
    if (request.command === 'hooks') {
      void vscode.commands.executeCommand('hookline.browse');
      return view.note('The hooks are listed at the top of the window.');
    }
    if (!vscode.workspace.isTrusted) return view.note(RESTRICTED);

    const opened = await chats.open(lastBookmark(context.history), viewIdOf(request));
    let { chat } = opened;
    let dropped = true;
    /** The response can be cut short at any moment, so each change is written into it at once. */
    const save = (): void => stream.markdown(bookmarkPart(chats.bookmark(chat, dropped)));
    save();
    if (opened.lostFullAccess && request.command !== 'access')
      view.fullAccessEnded('It does not outlast a reload, a fork, a retry or an edit of an earlier prompt.');

    async function restart(): Promise<void> {
      const old = chat;
      const current = old.session.folder;
      const isMove = request.command === 'folder';
      const folder = isMove
        ? ((await chooseFolder(services.catalog.folders, request.prompt)) ?? current)
        : current;
      const place = folder === undefined ? 'with no folder' : `in ${code(folder)}`;
      if (view.signal.aborted) return;
      if (isMove && folder === current) return view.say(`This chat works ${place}.`);
      chat = chats.replace(old, folder);
      save();
      if (old.session.access === 'full') view.fullAccessEnded('It belongs to one session.');
      await old.end('clear');
      view.say(`The session has ended. Your next message starts a new one ${place}.`);
    }

    await chat.within(view, async () => {
      if (request.command === 'access')
        return chooseAccess(chat, request.prompt, view, services.engine.sandbox, save);
      if (request.command) return restart();
      const turn = {
        prompt: request.prompt,
        model: adaptModel(request.model),
        earlier: earlierTurns(context.history),
        attachments: attachmentsOf(request),
        tools: attachedTools(request, context),
        onAccepted(): void {
          dropped = false;
          save();
        },
      };
      await chat.answer(turn, view);
    });
    return {
      metadata: { hookline: chats.bookmark(chat, dropped) },
      errorDetails: view.lateStep ? { message: view.lateStep } : undefined,
    };
  };
}
