import { randomUUID } from 'node:crypto';
import { Chat, type ChatServices } from './chat';
import type { Bookmark } from './history';

/** VS Code does not say when a chat closes, so the least recently used ones are ended. They can be resumed. */
const MAX_OPEN_CHATS = 50;

/** Where a chat stands: at its latest response, in one of VS Code's chats. */
interface Place {
  mark: string;
  viewId: string | undefined;
}

/** The window's chats. One goes on only from its latest response, so it knows just what is on screen. */
export class Chats {
  private readonly places = new Map<Chat, Place>();

  constructor(private readonly services: ChatServices) {}

  /**
   * Gives the chat for a new response. After a reload, a fork, an edit or a retry, that is a resumed one, without
   * the approvals or the Full access that it had.
   */
  async open(
    bookmark: Bookmark | undefined,
    viewId: string | undefined,
  ): Promise<{ chat: Chat; lostFullAccess: boolean }> {
    const { folders, activeFolder } = this.services.catalog;
    const stillFits = (folder: string | undefined): boolean =>
      folder === undefined ? folders.length === 0 : folders.includes(folder);
    const [known, place] =
      [...this.places].find(([, at]) => at.viewId === viewId && (viewId || at.mark === bookmark?.mark)) ?? [];
    if (known && place?.mark === bookmark?.mark && stillFits(known.session.folder))
      return { chat: this.advance(known, viewId), lostFullAccess: false };

    const lostFullAccess = known?.session.access === 'full' || bookmark?.fullAccess === true;
    if (known) await this.end(known);
    const folder = folders.find((candidate) => candidate === bookmark?.folder) ?? activeFolder;
    const chat = new Chat(this.services, folder, bookmark?.started ? bookmark.sessionId : undefined);
    if (bookmark?.readOnly) chat.setAccess('read-only');
    return { chat: this.advance(chat, viewId), lostFullAccess };
  }

  /** Gives a fresh chat in the place of one whose session the caller ends. */
  replace(chat: Chat, folder: string | undefined): Chat {
    const viewId = this.places.get(chat)?.viewId;
    this.places.delete(chat);
    const next = new Chat(this.services, folder);
    if (chat.session.access === 'read-only') next.setAccess('read-only');
    return this.advance(next, viewId);
  }

  bookmark(chat: Chat, dropped: boolean): Bookmark {
    const { id, folder, access, options } = chat.session;
    return {
      mark: this.places.get(chat)?.mark ?? '',
      sessionId: id,
      folder,
      started: chat.started || options.resume !== undefined,
      readOnly: access === 'read-only',
      fullAccess: access === 'full',
      dropped,
    };
  }

  private advance(chat: Chat, viewId: string | undefined): Chat {
    this.places.delete(chat);
    this.places.set(chat, { mark: randomUUID(), viewId });
    for (const old of [...this.places.keys()].slice(0, -MAX_OPEN_CHATS)) void this.end(old);
    return chat;
  }

  private end(chat: Chat): Promise<void> {
    this.places.delete(chat);
    return chat.end('other');
  }
}
