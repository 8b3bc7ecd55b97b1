import type { Message, Model, ModelRequest } from './model';
import { cutMiddle } from '../base/text';

/** On the low side for code and prose. Counting exactly would cost a round trip for each message. */
const BYTES_PER_TOKEN = 3;
const DROPPED = '[Old output, dropped to save room. Call the tool again if you need it.]';
const SMALLEST_RESULT = 200;

/** Builds a request that fits the model, giving up the least useful parts first. `turns` is not changed. */
export function fitRequest(
  fixed: Omit<ModelRequest, 'messages'>,
  turns: Message[][],
  model: Model,
): ModelRequest {
  const room = model.maxInputTokens > 0 ? model.maxInputTokens * BYTES_PER_TOKEN : Infinity;
  const kept = turns.map((turn) => [...turn]);
  const current = kept.at(-1) ?? [];
  let excess = bytesOf(fixed) + totalSize(kept.flat()) - room;

  const replace = (turn: Message[], index: number, count: number, ...others: Message[]): void => {
    excess += totalSize(others) - totalSize(turn.splice(index, count, ...others));
  };
  const latestReply = current.findLast((message) => message.role === 'assistant');
  const latestOutput = latestReply && current[current.indexOf(latestReply) + 1];

  for (const turn of kept) {
    for (const [index, message] of turn.entries()) {
      if (excess > 0 && message !== latestOutput) replace(turn, index, 1, mapResults(message, dropOutput));
    }
  }
  for (const turn of kept.slice(0, -1)) {
    if (excess > 0) replace(turn, 0, turn.length);
  }
  while (excess > 0) {
    const oldest = current.findIndex((message) => message.role === 'assistant' && message !== latestReply);
    if (oldest < 0) break;
    replace(current, oldest, current[oldest + 1]?.role === 'tool' ? 2 : 1);
  }
  if (latestOutput) {
    const index = current.indexOf(latestOutput);
    for (let max = sizeOf(latestOutput); excess > 0 && max >= SMALLEST_RESULT; max *= 0.75) {
      replace(
        current,
        index,
        1,
        mapResults(latestOutput, (text) => cutMiddle(text, max)),
      );
    }
  }
  if (excess > 0)
    throw new Error('This is more than the model can take in. Shorten the prompt, or pick a larger model.');
  return { ...fixed, messages: kept.flat() };
}

function dropOutput(text: string): string {
  return text.length > SMALLEST_RESULT ? DROPPED : text;
}

function mapResults(message: Message, change: (text: string) => string): Message {
  if (message.role !== 'tool') return message;
  return {
    role: 'tool',
    results: message.results.map((result) => ({ ...result, text: change(result.text) })),
  };
}

const sizes = new WeakMap<Message, number>();

function sizeOf(message: Message): number {
  const kept = (message.role === 'assistant' && message.kept) || [];
  const size =
    sizes.get(message) ??
    kept.reduce((sum, part) => sum + part.size, bytesOf({ ...message, kept: undefined }));
  sizes.set(message, size);
  return size;
}

function bytesOf(value: object): number {
  return Buffer.byteLength(JSON.stringify(value));
}

function totalSize(messages: Message[]): number {
  return messages.reduce((sum, message) => sum + sizeOf(message), 0);
}
