import { rmSync } from 'node:fs';
import type { HookEvent, Outcome } from '../api';
import { messageOf } from './errors';
import type { HookSession } from './session';
import { TranscriptLog } from './transcriptLog';

/** The chat as a private JSONL file in Claude Code's shape, for hooks to read if the user has opted in. */
export class Transcript {
  private log?: TranscriptLog;
  private closed = false;

  constructor(private readonly session: HookSession) {}

  /** Empty while there is no transcript. */
  get path(): string {
    return this.log?.file ?? '';
  }

  /** Takes the model's text as it streams. It is written before the next event. */
  addModelText(text: string): void {
    this.log?.addModelText(text);
  }

  /** Follows the setting, and brings the file up to date for the event's hooks. */
  beforeEvent(event: HookEvent): void {
    if (!this.wanted) return this.discard();
    this.log ??= new TranscriptLog(this.session);
    this.write((log) => log.addEvent(event));
  }

  /** A prompt is added only once it has got past the hooks. */
  afterEvent(event: HookEvent, { decision, reason }: Pick<Outcome, 'decision' | 'reason'>): void {
    if (decision === 'ask') return;
    const stopped = decision === 'block' || decision === 'halt';
    if (event.hook_event_name === 'UserPromptSubmit' && !stopped)
      this.write((log) => log.addPrompt(event.prompt));
    if (event.hook_event_name === 'PreToolUse' && stopped) this.addRefusal(event.tool_use_id, reason);
  }

  /** No event follows a call that did not run. */
  addRefusal(callId: string | undefined, reason: string): void {
    this.write((log) => log.addResult(callId, reason, true));
  }

  close(): void {
    this.closed = true;
    this.discard();
  }

  private get wanted(): boolean {
    const { engine, options } = this.session;
    return !this.closed && !options.singleEvent && engine.gate.now().decisions.settings.shareTranscript;
  }

  /** A full disk must not keep the guards from running. */
  private write(change: (log: TranscriptLog) => void): void {
    try {
      if (this.log) change(this.log);
    } catch (error) {
      this.discard();
      const text = `The transcript for hooks cannot be written: ${messageOf(error)}`;
      if (this.session.isNews(text)) this.session.notify({ kind: 'warning', text });
    }
  }

  private discard(): void {
    const { log } = this;
    this.log = undefined;
    try {
      if (log) rmSync(log.file, { force: true });
    } catch {
      // It goes with the session's folder.
    }
  }
}
