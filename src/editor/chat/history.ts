import * as v from 'valibot';
import * as vscode from 'vscode';
import type { EarlierTurn } from '../../agent/conversation';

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

export type Bookmark = v.InferOutput<typeof bookmarkSchema>;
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
