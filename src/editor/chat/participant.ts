import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { realPath } from '../../hooks/paths';
import { RESTRICTED, type Services } from '../services';
import type { TrustFlow } from '../trust/trustFlow';
import { Buttons } from './buttons';
import { Chat, type ChatServices } from './chat';
import { chooseAccess } from './chatCommands';
import { earlierTurns, lastBookmark, type Bookmark } from './history';
import { adaptModel } from './model';
import { TurnView } from './turnView';

export function registerParticipant(base: Services, flow: TrustFlow): vscode.Disposable {
  const services: ChatServices = { ...base, flow, buttons: new Buttons() };
  const chats = new Map<string, Chat>();

  /** After a reload, a fork or a rewind, the chat goes on as a resumed one, in Ask mode. */
  function chatFor(bookmark: Bookmark | undefined): Chat {
    const { folders } = services.catalog;
    const open = bookmark && chats.get(bookmark.mark);
    if (open && (open.session.folder === undefined || folders.includes(open.session.folder))) return open;
    const folder =
      folders.find((candidate) => candidate === bookmark?.folder) ?? activeFolder() ?? folders[0];
    return new Chat(services, folder, bookmark?.sessionId);
  }

  const handler: vscode.ChatRequestHandler = async (request, { history }, stream, token) => {
    const view = new TurnView(stream, services.buttons, signalOf(token));
    if (request.command === 'hooks') {
      void vscode.commands.executeCommand('hookline.browse');
      return view.note('The hooks are listed at the top of the window.');
    }
    if (!vscode.workspace.isTrusted) return view.note(RESTRICTED);

    const chat = chatFor(lastBookmark(history));
    const dropped = await chat.within(view, async () => {
      if (request.command === 'access') return chooseAccess(chat, request.prompt, view).then(() => false);
      const turn = {
        prompt: request.prompt,
        model: adaptModel(request.model),
        earlier: earlierTurns(history),
      };
      return (await chat.answer(turn, view)) === 'dropped';
    });

    if (token.isCancellationRequested) return {};
    chats.delete(chat.mark);
    chats.set((chat.mark = randomUUID()), chat);
    const { id, folder } = chat.session;
    return { metadata: { hookline: { mark: chat.mark, sessionId: id, folder, dropped } satisfies Bookmark } };
  };

  const participant = vscode.chat.createChatParticipant('hookline.agent', handler);
  participant.iconPath = new vscode.ThemeIcon('shield');
  return vscode.Disposable.from(participant, services.buttons);
}

function activeFolder(): string | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  const folder = uri && vscode.workspace.getWorkspaceFolder(uri)?.uri;
  return folder?.scheme === 'file' ? realPath(folder.fsPath) : undefined;
}

function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}
