import { randomUUID } from 'node:crypto';
import type { Message } from './model';
import { hookMessage } from './systemPrompt';

/** A turn from before a reload, a fork or an edit, of which only the text is left. */
export interface EarlierTurn {
  prompt: string;
  reply: string;
}

/** A prompt with nothing after it would read as still to be done, though the user may have cancelled it. */
const NO_REPLY = '[This turn ended without a reply. Any tool calls that it made are no longer on record.]';

/** Everything said in one chat. Each turn starts with the user's prompt. */
export class Conversation {
  readonly turns: Message[][] = [];
  private readonly callIds = new Set<string>();

  /** Does nothing once the conversation has begun, as its own record is the fuller one. */
  resume(earlier: readonly EarlierTurn[] = []): void {
    if (this.turns.length > 0) return;
    for (const { prompt, reply } of earlier) {
      this.startTurn(prompt);
      this.add({ role: 'assistant', text: reply.trim() ? reply : NO_REPLY, calls: [] });
    }
  }

  get endsWithReply(): boolean {
    return this.turns.at(-1)?.at(-1)?.role === 'assistant';
  }

  startTurn(prompt: string): void {
    this.turns.push([{ role: 'user', text: prompt.trim() ? prompt : '(no text)' }]);
  }

  add(message: Message): void {
    // Providers reject empty messages, which would break every later request.
    if (message.role === 'assistant' && !message.text.trim() && message.calls.length === 0) return;
    this.turns.at(-1)?.push(message);
  }

  addFromHooks(texts: string[]): void {
    if (texts.length > 0) this.add({ role: 'user', text: texts.map(hookMessage).join('\n') });
  }

  /** Some models repeat or omit ids, and results could then not be told apart. */
  uniqueCallId(wanted: string): string {
    const id = wanted && !this.callIds.has(wanted) ? wanted : `call_${randomUUID().replaceAll('-', '')}`;
    this.callIds.add(id);
    return id;
  }
}
