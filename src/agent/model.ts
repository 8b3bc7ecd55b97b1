import { addAbortListener } from 'node:events';

/** A language model, as far as the agent needs one. */
export interface Model {
  readonly maxInputTokens: number;
  /** Streams one reply. Throws an error whose message is fit to show the user. */
  reply(request: ModelRequest, signal: AbortSignal): AsyncIterable<ReplyPart>;
}

/** The longest that a turn waits to retry. */
export const MAX_WAIT_MS = 60_000;

/** A failure that may pass, such as a rate limit or a broken stream. */
export class PassingFailure extends Error {
  constructor(
    message: string,
    /** How long to wait before the first retry. */
    readonly waitMs: number,
  ) {
    super(message);
  }
}

export interface ModelRequest {
  system: string;
  messages: Message[];
  tools: ToolSpec[];
}

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON schema. */
  inputSchema: object;
}

export type ReplyPart = string | ModelCall | OpaquePart;

/** Thinking, a signature or other data, which the model that sent it needs back unchanged. */
export interface OpaquePart {
  modelId: string;
  value: unknown;
  /** Roughly, in bytes. */
  size: number;
}

/** `at` is how many parts came before it, counting the reply's text as one and each call as one. */
export type KeptPart = OpaquePart & { at: number };

export interface ModelCall {
  id: string;
  name: string;
  input: object;
}

export interface CallResult {
  callId: string;
  text: string;
}

export interface Reply {
  text: string;
  calls: ModelCall[];
  kept?: KeptPart[];
}

/** An assistant message with calls is always followed by a tool message with one result for each. */
export type Message =
  { role: 'user'; text: string } | ({ role: 'assistant' } & Reply) | { role: 'tool'; results: CallResult[] };

/** Streams one reply. Ends at once on cancel, also when the provider ignores the signal. */
export async function streamReply(
  model: Model,
  request: ModelRequest,
  signal: AbortSignal,
  onPart: (part: ReplyPart) => void,
): Promise<void> {
  const read = async (): Promise<void> => {
    for await (const part of model.reply(request, signal)) {
      if (signal.aborted) return;
      onPart(part);
    }
  };
  let listener: Disposable | undefined;
  const cancelled = new Promise<void>((resolve) => (listener = addAbortListener(signal, () => resolve())));
  try {
    await Promise.race([cancelled, read()]);
  } finally {
    listener?.[Symbol.dispose]();
  }
}
