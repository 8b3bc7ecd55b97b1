import * as vscode from 'vscode';
import {
  MAX_WAIT_MS,
  type Message,
  type Model,
  type ModelRequest,
  PassingFailure,
  type Reply,
  type ReplyPart,
} from '../../agent/model';
import { messageOf } from '../../base/errors';
import { isRecord } from '../../base/values';
import { tokenOf } from '../cancellation';

const JUSTIFICATION = '@hookline uses the model you picked to answer you and work on your project.';
const RETRY_MS = 1000;
const RATE_LIMIT_RETRY_MS = 5000;
/** Providers have no code for these, so their words have to do. */
const RATE_LIMIT = /\b429\b|rate.?limit|too many requests/i;
const QUOTA = /\b402\b|quota/i;
const OUTAGE =
  /\b5(00|02|03|04|29)\b|overloaded|timed? ?out|network|socket|fetch failed|terminated|ECONNRESET|net::ERR_/i;
/** The "per 1 minute" of a limit is not a wait. */
const PERIOD = /\b(per|every) \d+ ?[a-z]+/g;
/** Not inside a request id or a model's name. */
const DURATION =
  /(?<=(?:^|[\s(])(?:\d+[dhm])*)(\d+(?:\.\d+)?) ?(ms|[dhms]|(?:sec|second|min|minute|hour|day)s?)(?![a-z])/g;
const SECONDS_IN: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };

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
  const modelId = `${chat.vendor}/${chat.id}`;
  let hasBegun = false;
  try {
    // The stable API has no system role.
    const all = [
      vscode.LanguageModelChatMessage.User(system),
      ...messages.map((message) => toChatMessage(message, modelId)),
    ];
    const response = await chat.sendRequest(all, { tools, justification: JUSTIFICATION }, cancellation.token);
    for await (const part of response.stream) {
      hasBegun = true;
      if (part instanceof vscode.LanguageModelTextPart) yield part.value;
      else if (part instanceof vscode.LanguageModelToolCallPart)
        yield { id: part.callId, name: part.name, input: part.input };
      else yield { modelId, value: part, size: sizeOf(part) };
    }
  } catch (error) {
    throw explain(error, chat.name, hasBegun);
  } finally {
    cancellation.dispose();
  }
}

function toChatMessage(message: Message, modelId: string): vscode.LanguageModelChatMessage {
  switch (message.role) {
    case 'user':
      return vscode.LanguageModelChatMessage.User(message.text);
    case 'assistant':
      return vscode.LanguageModelChatMessage.Assistant(partsOf(message, modelId));
    case 'tool':
      return vscode.LanguageModelChatMessage.User(
        message.results.map(
          ({ callId, text }) =>
            new vscode.LanguageModelToolResultPart(callId, [new vscode.LanguageModelTextPart(text)]),
        ),
      );
  }
}

type AssistantPart = vscode.LanguageModelTextPart | vscode.LanguageModelToolCallPart;

function partsOf({ text, calls, kept = [] }: Reply, modelId: string): AssistantPart[] {
  const parts: AssistantPart[] = [
    ...(text.trim() ? [new vscode.LanguageModelTextPart(text)] : []),
    ...calls.map(({ id, name, input }) => new vscode.LanguageModelToolCallPart(id, name, asObject(input))),
  ];
  // A model rejects another's signatures. VS Code takes back its own parts, though the stable API has no type for them.
  for (const { at, value } of kept.filter((part) => part.modelId === modelId).reverse())
    parts.splice(at, 0, value as AssistantPart);
  return parts;
}

/** Thinking has a `value`, and data has `data`. */
function sizeOf(part: unknown): number {
  const content = isRecord(part) ? (part.data ?? part.value) : undefined;
  return content instanceof Uint8Array ? content.length : Buffer.byteLength(JSON.stringify(content ?? ''));
}

/** A provider can hand over malformed input, and then reject it in every later request. */
function asObject(input: unknown): object {
  return isRecord(input) ? input : {};
}

function explain(error: unknown, model: string, hasBegun: boolean): Error {
  const said = messageOf(error);
  const code = error instanceof vscode.LanguageModelError ? error.code : undefined;
  if (code === 'NoPermissions')
    return new Error(
      `Hookline is not allowed to use ${model}. Allow it when VS Code asks, or under Accounts, Manage Language Model Access.`,
    );
  if (code === 'NotFound') return new Error(`${model} is no longer available. Pick another model.`);
  if (code === 'Blocked')
    return new Error(`${model} turned the request down, perhaps because a quota is used up: ${said}`);

  const isRateLimit = isNamed(error, 'ChatRateLimited');
  if (isNamed(error, 'ChatQuotaExceeded') || (!isRateLimit && QUOTA.test(said)))
    return new Error(
      `Your quota for ${model} is used up. Pick another model, or wait until it renews: ${said}`,
    );
  if (isRateLimit || RATE_LIMIT.test(said)) {
    const message = `${model} is rate-limited: ${said}`;
    const waitMs = waitAskedFor(said) || RATE_LIMIT_RETRY_MS;
    return waitMs > MAX_WAIT_MS ? new Error(message) : new PassingFailure(message, waitMs);
  }
  if (hasBegun) return new PassingFailure(`The reply of ${model} broke off: ${said}`, RETRY_MS);
  const message = `The request to ${model} failed: ${said}`;
  return OUTAGE.test(said) ? new PassingFailure(message, RETRY_MS) : new Error(message);
}

/** In milliseconds, rounded up to a second, from words such as "1.5 seconds" or "6m20s". Zero if none is named. */
function waitAskedFor(said: string): number {
  let seconds = 0;
  for (const [, amount, unit = ''] of said.replace(PERIOD, '').matchAll(DURATION))
    seconds += Number(amount) * (SECONDS_IN[unit] ?? SECONDS_IN[unit.charAt(0)] ?? 0);
  return Math.ceil(seconds) * 1000;
}

/** VS Code may wrap a provider's error in its own. */
function isNamed(error: unknown, name: string): boolean {
  return isRecord(error) && (error.name === name || isNamed(error.cause, name));
}
