import assert from 'node:assert/strict';
import type { Message, Model, ModelRequest } from '../../src/agent/model';

export function call(name: string, input, id = '') {
  return { id, name, input };
}

/**
 * Gives its replies in order, and "done" after them. A reply is one part or a list of parts: text, a call,
 * an error to throw, or a function whose result is the part.
 */
export class ScriptedModel implements Model {
  readonly requests: ModelRequest[] = [];
  maxInputTokens = 1_000_000;

  constructor(private readonly replies: unknown[] = []) {}

  async *reply(request: ModelRequest) {
    const reply = this.replies[this.requests.length] ?? 'done';
    this.requests.push(structuredClone(request));
    for (const step of [reply].flat()) {
      const part = typeof step === 'function' ? await step() : step;
      if (part instanceof Error) throw part;
      if (part !== undefined) yield part;
    }
  }

  /** Everything that reached the model. */
  get seen() {
    return JSON.stringify(this.requests);
  }

  get lastMessages() {
    return this.requests.at(-1).messages;
  }

  /** The tool results in the last request. */
  get results() {
    return this.lastMessages.flatMap((message) =>
      message.role === 'tool' ? message.results.map(({ text }) => text) : [],
    );
  }
}

/** The rules that real providers reject a request for breaking. */
export function assertValid(messages: Message[]) {
  assert.equal(messages[0].role, 'user');
  assert.notEqual(messages.at(-1).role, 'assistant');
  const callIds = (message) => message?.calls?.map(({ id }) => id) ?? [];
  const resultIds = (message) => message?.results?.map(({ callId }) => callId) ?? [];
  for (const [index, message] of messages.entries()) {
    assert.deepEqual(
      resultIds(messages[index + 1]),
      callIds(message),
      'each call has its result right after it',
    );
    assert.ok(
      message.role === 'tool' || message.text.trim() || callIds(message).length,
      'no message is empty',
    );
  }
  const ids = messages.flatMap(callIds);
  assert.equal(new Set(ids.filter(Boolean)).size, ids.length, 'each call has an id of its own');
}
