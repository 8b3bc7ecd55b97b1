import { MAX_FORCED_STEPS } from '../hooks/limits';
import { FORCED_TOO_OFTEN } from '../status/notices';
import { type Attachment, readAttachments } from './attachments';
import { fitRequest } from './contextWindow';
import type { Conversation } from './conversation';
import { type CallResult, type Model, type ModelCall, streamReply } from './model';
import { systemPrompt } from './systemPrompt';
import { type CallScope, performCall } from './toolCall';

/** `dropped`: the prompt never reached the model. `limit`: too many steps, or forced on too often. */
export type TurnEnd = 'done' | 'dropped' | 'halted' | 'cancelled' | 'failed' | 'limit';

export const MAX_STEPS = 100;

/** One prompt, and the model's work on it. */
export class Turn {
  private timesForced = 0;
  private hasSpoken = false;

  constructor(
    private readonly conversation: Conversation,
    private readonly model: Model,
    private readonly scope: CallScope,
  ) {}

  async run(prompt: string, attachments: readonly Attachment[]): Promise<TurnEnd> {
    const { signal, ui } = this.scope;
    let end: TurnEnd | undefined = signal.aborted ? 'cancelled' : await this.submit(prompt, attachments);
    for (let steps = 0; !end && !signal.aborted && steps < MAX_STEPS; steps++) end = await this.step();
    if (signal.aborted) return 'cancelled';
    if (!end) ui.note(`Paused after ${MAX_STEPS} steps. Send another message to go on.`);
    return end ?? 'limit';
  }

  private async submit(prompt: string, attachments: readonly Attachment[]): Promise<TurnEnd | undefined> {
    const { session, signal } = this.scope;
    const outcome = await session.fire({ hook_event_name: 'UserPromptSubmit', prompt }, signal);
    if (signal.aborted || outcome.decision === 'block' || outcome.decision === 'halt') return 'dropped';
    if (outcome.decision === 'ask' && !(await session.confirm(outcome, signal))) return 'dropped';
    const attached = await readAttachments(attachments, this.scope);
    if (attached.halted) return 'dropped';
    this.conversation.startTurn([prompt, ...attached.texts].join('\n\n'));
    this.conversation.addFromHooks([...outcome.context, ...attached.fromHooks]);
    return undefined;
  }

  private async step(): Promise<TurnEnd | undefined> {
    const { text, calls } = await this.askModel();
    if (calls.length > 0) return this.performCalls(calls);
    if (this.scope.signal.aborted) return 'cancelled';
    if (!text.trim()) this.scope.ui.note('The model sent an empty reply.');
    return this.stop(text);
  }

  private async askModel(): Promise<{ text: string; calls: ModelCall[] }> {
    const { session, context, ui, signal } = this.scope;
    this.conversation.addFromHooks(session.takeReminders());
    const system = systemPrompt(context.cwd, session.folder !== undefined, session.access);
    const tools = this.scope.tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema,
    }));
    const request = fitRequest({ system, tools }, this.conversation.turns, this.model);

    let text = '';
    let calls: ModelCall[] = [];
    try {
      await streamReply(this.model, request, signal, (part) => {
        if (typeof part === 'string') {
          // Each reply starts a paragraph, or it would run into the one before.
          ui.text(this.hasSpoken && !text ? `\n\n${part}` : part);
          text += part;
          this.hasSpoken ||= text !== '';
        } else {
          calls.push({ ...part, id: this.conversation.uniqueCallId(part.id) });
        }
      });
      return { text, calls };
    } catch (error) {
      // The calls of a broken reply will get no result, so only the text that the user saw is kept.
      calls = [];
      throw error;
    } finally {
      this.conversation.add({ role: 'assistant', text, calls });
    }
  }

  private async performCalls(calls: ModelCall[]): Promise<TurnEnd | undefined> {
    const results: CallResult[] = calls.map(({ id }) => ({
      callId: id,
      text: 'Not run: the turn ended first.',
    }));
    const fromHooks: string[] = [];
    try {
      for (const [index, call] of calls.entries()) {
        if (this.scope.signal.aborted) return 'cancelled';
        const report = await performCall(call, this.scope);
        results[index] = { callId: call.id, text: report.text };
        fromHooks.push(...report.fromHooks);
        if (report.halted) return 'halted';
      }
      return undefined;
    } finally {
      this.conversation.add({ role: 'tool', results });
      this.conversation.addFromHooks(fromHooks);
    }
  }

  private async stop(lastMessage: string): Promise<TurnEnd | undefined> {
    const { session, ui, signal } = this.scope;
    const { decision, reason, context } = await session.fire(
      {
        hook_event_name: 'Stop',
        last_assistant_message: lastMessage,
        stop_hook_active: this.timesForced > 0,
      },
      signal,
    );
    if (signal.aborted) return 'cancelled';
    if (decision === 'halt') return 'halted';
    const feedback = decision === 'block' ? [`You are not finished yet: ${reason}`, ...context] : context;
    if (feedback.length === 0) return 'done';
    if (this.timesForced === MAX_FORCED_STEPS) {
      ui.note(FORCED_TOO_OFTEN);
      return 'limit';
    }
    this.timesForced++;
    this.conversation.addFromHooks(feedback);
    return undefined;
  }
}
