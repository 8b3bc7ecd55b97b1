import * as vscode from 'vscode';
import { signalOf } from '../cancellation';
import { RESTRICTED } from '../messages';
import type { Chat, ChatServices } from './chat';
import { chooseAccess, chooseFolder } from './chatCommands';
import { Chats, earlierTurns, lastBookmark } from './chats';
import { code } from './markdown';
import { adaptModel } from './model';
import { attachedTools, attachmentsOf } from './references';
import { TurnView } from './turnView';

export function chatHandler(services: ChatServices): vscode.ChatRequestHandler {
  const chats = new Chats(services);

  /** Gives the chat that the next prompt goes to. */
  async function runCommand(
    { command, prompt }: vscode.ChatRequest,
    chat: Chat,
    view: TurnView,
  ): Promise<Chat> {
    if (command === 'access') {
      await chooseAccess(chat, prompt, view, services.engine.sandbox);
      return chat;
    }
    const current = chat.session.folder;
    const folder =
      command === 'folder' ? ((await chooseFolder(services.catalog.folders, prompt)) ?? current) : current;
    const place = folder === undefined ? 'with no folder' : `in ${code(folder)}`;
    if (command === 'folder' && folder === current) {
      view.say(`This chat works ${place}.`);
      return chat;
    }
    const next = await chats.restart(chat, folder);
    view.say(`The session has ended. Your next message starts a new one ${place}.`);
    return next;
  }

  return async (request, context, stream, token) => {
    const view = new TurnView(stream, services.buttons, signalOf(token));
    if (request.command === 'hooks') {
      void vscode.commands.executeCommand('hookline.browse');
      return view.note('The hooks are listed at the top of the window.');
    }
    if (!vscode.workspace.isTrusted) return view.note(RESTRICTED);

    const chat = chats.find(lastBookmark(context.history));
    const { next = chat, dropped = false } = await chat.within(view, async () => {
      if (request.command) return { next: await runCommand(request, chat, view) };
      const turn = {
        prompt: request.prompt,
        model: adaptModel(request.model),
        earlier: earlierTurns(context.history),
        attachments: attachmentsOf(request),
        tools: attachedTools(request, context),
      };
      return { dropped: (await chat.answer(turn, view)) === 'dropped' };
    });
    // A cancelled response loses its metadata, so the chat keeps the bookmark that it had.
    return token.isCancellationRequested
      ? {}
      : { metadata: { hookline: { ...chats.bookmark(next), dropped } } };
  };
}
