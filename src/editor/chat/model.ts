import * as vscode from 'vscode';
import type { Message, Model, ModelRequest, ReplyPart } from '../../agent/model';
import { messageOf } from '../../base/errors';
import { isRecord } from '../../base/values';
import { tokenOf } from '../cancellation';

const JUSTIFICATION = '@hookline uses the model you picked to answer you and work on your project.';

export function adaptModel(chat: vscode.LanguageModelChat): Model {
  return { maxInputTokens: chat.maxInputTokens, reply: (request, signal) => reply(chat, request, signal) };
}

async function* reply(
  chat: vscode.LanguageModelChat,
  { system, messages, tools }: ModelRequest,
  signal: AbortSignal,
): AsyncGenerator<ReplyPart> {
  signal.throwIfAborted();
  const cancellation = tokenOf(signal);
  try {
    // The stable API has no system role.
    const all = [vscode.LanguageModelChatMessage.User(system), ...messages.map(toChatMessage)];
    const response = await chat.sendRequest(all, { tools, justification: JUSTIFICATION }, cancellation.token);
    for await (const part of response.stream) {
      if (part instanceof vscode.LanguageModelTextPart) yield part.value;
      if (part instanceof vscode.LanguageModelToolCallPart)
        yield { id: part.callId, name: part.name, input: part.input };
    }
  } catch (error) {
    throw new Error(explain(error, chat.name), { cause: error });
  } finally {
    cancellation.dispose();
  }
}

function toChatMessage(message: Message): vscode.LanguageModelChatMessage {
  switch (message.role) {
    case 'user':
      return vscode.LanguageModelChatMessage.User(message.text);
    case 'assistant':
      return vscode.LanguageModelChatMessage.Assistant([
        ...(message.text.trim() ? [new vscode.LanguageModelTextPart(message.text)] : []),
        ...message.calls.map(
          ({ id, name, input }) => new vscode.LanguageModelToolCallPart(id, name, asObject(input)),
        ),
      ]);
    case 'tool':
      return vscode.LanguageModelChatMessage.User(
        message.results.map(
          ({ callId, text }) =>
            new vscode.LanguageModelToolResultPart(callId, [new vscode.LanguageModelTextPart(text)]),
        ),
      );
  }
}

/** A provider can hand over malformed input, and then reject it in every later request. */
function asObject(input: unknown): object {
  return isRecord(input) ? input : {};
}

function explain(error: unknown, model: string): string {
  switch (error instanceof vscode.LanguageModelError ? error.code : undefined) {
    case 'NoPermissions':
      return `Hookline is not allowed to use ${model}. Allow it when VS Code asks, or under Accounts, Manage Language Model Access.`;
    case 'NotFound':
      return `${model} is no longer available. Pick another model.`;
    case 'Blocked':
      return `${model} turned the request down, perhaps because a quota is used up: ${messageOf(error)}`;
    default:
      return `The request to ${model} failed: ${messageOf(error)}`;
  }
}
