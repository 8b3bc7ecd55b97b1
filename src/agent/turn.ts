import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_FORCED_STEPS } from '../hooks/limits';
import { FORCED_TOO_OFTEN } from '../status/notices';
import { type Attachment, readAttachments } from './attachments';
import { fitRequest } from './contextWindow';
import type { Conversation } from './conversation';
import {
  type CallResult,
  type KeptPart,
  MAX_WAIT_MS,
  type Model,
  type ModelCall,
  PassingFailure,
  type Reply,
  streamReply,
} from './model';
import { systemPrompt } from './systemPrompt';
import { type CallScope, performCall } from './toolCall';

/** `dropped`: the prompt never reached the model. `limit`: the user stopped a long turn, or it was forced on too often. */
export type TurnEnd = 'done' | 'dropped' | 'halted' | 'cancelled' | 'failed' | 'limit';

/** A model may bill for each request, so the user is asked after this many. */
const REQUESTS_PER_QUESTION = 25;
const MAX_RETRIES = 3;
const BROKE_OFF = 'Your reply broke off, and none of its tool calls ran. Go on from where it stopped.';

/** One prompt, and the model's work on it. */
export class Turn {
  private timesForced = 0;
  private requests = 0;
  private failuresInARow = 0;
  private hasSpoken = false;

  constructor(
    private readonly conversation: Conversation,
    private readonly model: Model,
    private readonly scope: CallScope,
  ) {}

  async run(prompt: string, attachments: readonly Attachment[], onAccepted?: () => void): Promise<TurnEnd> {
    const { signal } = this.scope;
    let end: TurnEnd | undefined = signal.aborted ? 'cancelled' : await this.submit(prompt, attachments);
    if (!end) onAccepted?.();
    while (!end && !signal.aborted) end = (await this.mayGoOn()) ? await this.step() : 'limit';
    return signal.aborted || !end ? 'cancelled' : end;
  }

  private async mayGoOn(): Promise<boolean> {
    const { ui, signal } = this.scope;
    if (this.requests === 0 || this.requests % REQUESTS_PER_QUESTION !== 0) return true;
    const question = {
      title: `Make up to ${REQUESTS_PER_QUESTION} more requests?`,
      detail: `This turn has made ${this.requests} requests to the model, and each may count against your plan.`,
    };
    if ((await ui.ask(question, signal)) !== 'refuse') return true;
    ui.note('Paused. Send another message to go on.');
    return false;
  }

  private async submit(prompt: string, attachments: readonly Attachment[]): Promise<TurnEnd | undefined> {
    const { session, signal } = this.scope;
    const outcome = await session.fire({ hook_event_name: 'UserPromptSubmit', prompt }, signal);
    if (signal.aborted || outcome.decision === 'block' || outcome.decision === 'halt') return 'dropped';
    if (outcome.decision === 'ask' && !(await session.confirm(outcome, signal))) return 'dropped';
    const attached = await readAttachments(attachments, this.scope);
    if (attached.halted || signal.aborted) return 'dropped';
    this.conversation.startTurn([prompt, ...attached.texts].join('\n\n'));
    this.conversation.addFromHooks([...outcome.context, ...attached.fromHooks]);
    return undefined;
  }

  private async step(): Promise<TurnEnd | undefined> {
    const reply = await this.askModel().catch((error: unknown) => this.waitToRetry(error));
    if (!reply) return undefined;
    this.failuresInARow = 0;
    const { text, calls } = reply;
    if (calls.length > 0) return this.performCalls(calls);
    if (this.scope.signal.aborted) return 'cancelled';
    if (!text.trim()) this.scope.ui.note('The model sent an empty reply.');
    return this.stop(text);
  }

  /** Throws the error again if a retry is of no use. */
  private async waitToRetry(error: unknown): Promise<undefined> {
    const { ui, signal } = this.scope;
    if (!(error instanceof PassingFailure) || this.failuresInARow === MAX_RETRIES) throw error;
    const waitMs = Math.min(error.waitMs * 2 ** this.failuresInARow++, MAX_WAIT_MS);
    ui.note(`${error.message}\nRetry ${this.failuresInARow} of ${MAX_RETRIES} in ${waitMs / 1000} s.`);
    await sleep(waitMs, undefined, { signal });
    if (this.conversation.endsWithReply) this.conversation.add({ role: 'user', text: BROKE_OFF });
    return undefined;
  }

  private async askModel(): Promise<Reply> {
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
    let kept: KeptPart[] = [];
    const partCount = (): number => (text.trim() ? 1 : 0) + calls.length;
    this.requests++;
    ui.countRequest?.();
    try {
      await streamReply(this.model, request, signal, (part) => {
        if (typeof part === 'string') {
          // Each reply starts a paragraph, or it would run into the one before.
          ui.text(this.hasSpoken && !text ? `\n\n${part}` : part);
          text += part;
          this.hasSpoken ||= text !== '';
        } else if ('modelId' in part) {
          kept.push({ ...part, at: partCount() });
        } else {
          calls.push({ ...part, id: this.conversation.uniqueCallId(part.id) });
        }
      });
      // Thinking that nothing has followed yet may lack its signature.
      if (signal.aborted) kept = kept.filter(({ at }) => at < partCount());
      return { text, calls };
    } catch (error) {
      // The calls of a broken reply will get no result, so only the text that the user saw is kept.
      calls = [];
      kept = [];
      throw error;
    } finally {
      this.conversation.add({ role: 'assistant', text, calls, kept });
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
