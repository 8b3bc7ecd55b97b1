// What VS Code shows of a chat, and the bookmarks that tie its responses to a session.
import * as v from 'valibot';
import * as vscode from 'vscode';
import type { EarlierTurn } from '../../agent/conversation';
import { isRecord, parseRecord } from '../../base/values';

/** VS Code gives a chat no id, so each response carries this, to be found again in the history. */
const bookmarkSchema = v.object({
  mark: v.string(),
  sessionId: v.string(),
  started: v.boolean(),
  readOnly: v.boolean(),
  /** Only for saying that it has ended. Nothing stored gives Full access. */
  fullAccess: v.optional(v.boolean()),
  folder: v.optional(v.string()),
  /** The prompt has not got past the hooks, and must not reach the model after a reload either. */
  dropped: v.optional(v.boolean()),
});

export type Bookmark = v.InferOutput<typeof bookmarkSchema>;
type History = vscode.ChatContext['history'];

/**
 * A response that is cut short by a cancel or a reload loses its metadata, but keeps its parts. So the bookmark
 * also travels in an empty part, as the name of a command that it may link to. No model's text can forge that.
 */
export function bookmarkPart(bookmark: Bookmark): vscode.MarkdownString {
  const part = new vscode.MarkdownString('');
  part.isTrusted = { enabledCommands: [JSON.stringify(bookmark)] };
  return part;
}

function bookmarkOf(turn: History[number] | undefined): Bookmark | undefined {
  if (!(turn instanceof vscode.ChatResponseTurn)) return undefined;
  const inParts = markdownOf(turn).flatMap(({ isTrusted }) =>
    typeof isTrusted === 'object' ? isTrusted.enabledCommands.map(parseRecord) : [],
  );
  const stored: unknown[] = [...inParts, turn.result.metadata?.hookline];
  return stored.findLast((one) => v.is(bookmarkSchema, one));
}

function markdownOf({ response }: vscode.ChatResponseTurn): vscode.MarkdownString[] {
  return response.flatMap((part) => (part instanceof vscode.ChatResponseMarkdownPart ? part.value : []));
}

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
    const texts = markdownOf(response).map(({ isTrusted, value }) => (isTrusted ? '' : value));
    return [{ prompt: request.prompt, reply: texts.join('') }];
  });
}

/** Tells a fork from its original, whose history is the same. The API does not promise it, so it may be missing. */
export function viewIdOf(request: vscode.ChatRequest): string | undefined {
  const token: unknown = request.toolInvocationToken;
  const id = isRecord(token) ? (token.sessionResource ?? token.sessionId) : undefined;
  if (id instanceof vscode.Uri) return id.toString();
  return typeof id === 'string' ? id : undefined;
}
