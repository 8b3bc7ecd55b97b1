import { addAbortListener } from 'node:events';
import type { Model, ModelRequest, ReplyPart } from './model';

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
