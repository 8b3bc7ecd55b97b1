import { randomUUID } from 'node:crypto';
import { Chat, type ChatServices } from './chat';
import type { Bookmark } from './history';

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
