import { randomUUID } from 'node:crypto';
import * as v from 'valibot';
import * as vscode from 'vscode';
import type { EarlierTurn } from '../../agent/conversation';
import { Chat, type ChatServices } from './chat';

/** VS Code does not say when a chat closes, so the least recently used ones are ended. They can be resumed. */
const MAX_OPEN_CHATS = 50;

/** The window's chats, by the mark of their latest response. That tells a chat from a fork or a rewind of it. */
export class Chats {
  private readonly byMark = new Map<string, Chat>();

  constructor(private readonly services: ChatServices) {}

  /** After a reload, a fork or a rewind, the chat goes on as a resumed one. Full access does not. */
  find(bookmark: Bookmark | undefined): Chat {
    const { folders, activeFolder } = this.services.catalog;
    const open = bookmark && this.byMark.get(bookmark.mark);
    const stillFits = (folder: string | undefined): boolean =>
      folder === undefined ? folders.length === 0 : folders.includes(folder);
    if (open && stillFits(open.session.folder)) return open;

    const folder = folders.find((candidate) => candidate === bookmark?.folder) ?? activeFolder;
    const chat = new Chat(this.services, folder, bookmark?.started ? bookmark.sessionId : undefined);
    if (bookmark?.readOnly) chat.setAccess('read-only');
    return chat;
  }

  /** Ends the chat's session and gives a fresh chat in its place. */
  async restart(chat: Chat, folder: string | undefined): Promise<Chat> {
    this.forget(chat);
    await chat.end('clear');
    const next = new Chat(this.services, folder);
    if (chat.session.access === 'read-only') next.setAccess('read-only');
    return next;
  }

  bookmark(chat: Chat): Bookmark {
    const mark = randomUUID();
    this.forget(chat);
    this.byMark.set(mark, chat);
    for (const old of [...this.byMark.values()].slice(0, -MAX_OPEN_CHATS)) {
      this.forget(old);
      void old.end('other');
    }
    const { id, folder, access, options } = chat.session;
    return {
      mark,
      sessionId: id,
      folder,
      started: chat.started || options.resume !== undefined,
      readOnly: access === 'read-only',
    };
  }

  private forget(chat: Chat): void {
    for (const [mark, known] of this.byMark) if (known === chat) this.byMark.delete(mark);
  }
}

/** VS Code gives a chat no id, so each response carries this, to be found again in the history. */
const bookmarkSchema = v.object({
  mark: v.string(),
  sessionId: v.string(),
  started: v.boolean(),
  readOnly: v.boolean(),
  folder: v.optional(v.string()),
  /** The prompt never reached the model, and must not after a reload either. */
  dropped: v.optional(v.boolean()),
});

type Bookmark = v.InferOutput<typeof bookmarkSchema>;
type History = vscode.ChatContext['history'];

function bookmarkOf(turn: History[number] | undefined): Bookmark | undefined {
  const stored: unknown = turn instanceof vscode.ChatResponseTurn && turn.result.metadata?.hookline;
  return v.is(bookmarkSchema, stored) ? stored : undefined;
}

/** A cancelled response loses its metadata, so the last one that has any counts. */
export function lastBookmark(history: History): Bookmark | undefined {
  return history.map(bookmarkOf).findLast(Boolean);
}

/** What was said since the session began, for a chat whose fuller record is gone. */
export function earlierTurns(history: History): EarlierTurn[] {
  const { sessionId } = lastBookmark(history) ?? {};
  return history.flatMap((request, index) => {
    const response = history[index + 1];
    const bookmark = bookmarkOf(response);
    if (!(request instanceof vscode.ChatRequestTurn) || !(response instanceof vscode.ChatResponseTurn))
      return [];
    if (request.command || !bookmark || bookmark.dropped || bookmark.sessionId !== sessionId) return [];
    // Hookline's own parts are the trusted ones, and some of them are for the user's eyes only.
    const parts = response.response.map((part) =>
      part instanceof vscode.ChatResponseMarkdownPart && !part.value.isTrusted ? part.value.value : '',
    );
    return [{ prompt: request.prompt, reply: parts.join('') }];
  });
}
