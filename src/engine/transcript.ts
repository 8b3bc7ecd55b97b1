import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { HookEvent, Outcome } from '../api';
import { messageOf } from '../base/errors';
import { lastRecords } from '../base/files';
import { kindOf, type ToolEvent } from '../hooks/events';
import type { SessionFiles } from './sessionFiles';

const RECENT_BYTES = 256 * 1024;

interface Entry {
  uuid: string;
  message?: { content: string | { id?: string; name?: string; tool_use_id?: string }[] };
}

/** The chat as a private JSONL file in Claude Code's shape, for hooks to read if the user has opted in. */
export class Transcript {
  /** Empty while there is no transcript. */
  path = '';
  private readonly file: string;
  private closed = false;
  private lastUuid: string | null = null;
  private unwrittenText = '';
  private turnIsStreamed = false;
  /** The tool of each call that has no result yet, by the call's id. */
  private readonly openCalls = new Map<string, string>();

  constructor(
    private readonly files: SessionFiles,
    private readonly chat: { sessionId: string; cwd: string },
    private readonly warn: (text: string) => void,
  ) {
    this.file = path.join(files.folder, 'transcript.jsonl');
    if (existsSync(this.file)) this.takeOver();
  }

  /** Takes the model's text as it streams. It is written before the next event. */
  addModelText(text: string): void {
    if (!this.path) return;
    this.unwrittenText += text;
    this.turnIsStreamed = true;
  }

  /** Brings the file up to date for the event's hooks, or deletes it if it is no longer wanted. */
  beforeEvent(event: HookEvent, wanted: boolean): void {
    if (!wanted || this.closed) return this.discard();
    if (!this.path) {
      this.path = this.file;
      this.append('');
    }
    if ('last_assistant_message' in event && !this.turnIsStreamed)
      this.unwrittenText = event.last_assistant_message ?? '';
    if (this.unwrittenText.trim()) this.add('assistant', [{ type: 'text', text: this.unwrittenText }]);
    this.unwrittenText = '';

    if ('tool_response' in event) this.addResult(this.callOf(event), event.tool_response, false);
    else if ('error' in event) this.addResult(this.callOf(event), event.error, true);
    else if ('tool_name' in event && kindOf(event).permits) this.addCall(event);
  }

  /** A prompt is added only once it has got past the hooks. No event follows a call that did not. */
  afterEvent(event: HookEvent, { decision, reason }: Pick<Outcome, 'decision' | 'reason'>): void {
    if (decision === 'ask' || !kindOf(event).guards) return;
    const stopped = decision === 'block' || decision === 'halt';
    if ('tool_name' in event && stopped) this.addResult(event.tool_use_id, reason, true);
    if (!('prompt' in event) || stopped) return;
    this.turnIsStreamed = false;
    this.openCalls.clear();
    // Claude Code writes a typed prompt as a plain string, and hooks tell it from a tool result by that.
    this.add('user', event.prompt);
  }

  /** Without an id, it answers the latest call. */
  addResult(callId: string | undefined, result: unknown, isError: boolean): void {
    const id = callId ?? [...this.openCalls.keys()].at(-1);
    if (id === undefined || !this.openCalls.delete(id)) return;
    const content = typeof result === 'string' ? result : (JSON.stringify(result) ?? '');
    this.add('user', [{ type: 'tool_result', tool_use_id: id, content, is_error: isError }]);
  }

  close(): void {
    this.closed = true;
    this.discard();
  }

  /** Goes on where the process that saw the chat's last event left off. */
  private takeOver(): void {
    this.path = this.file;
    for (const { uuid, message } of lastRecords(this.file, RECENT_BYTES) as unknown as Entry[]) {
      this.lastUuid = uuid;
      const [part] = Array.isArray(message?.content) ? message.content : [];
      if (part?.id && part.name) this.openCalls.set(part.id, part.name);
      if (part?.tool_use_id) this.openCalls.delete(part.tool_use_id);
    }
  }

  private addCall({ tool_use_id: id = randomUUID(), tool_name: name, tool_input: input }: ToolEvent): string {
    if (!this.openCalls.has(id)) this.add('assistant', [{ type: 'tool_use', id, name, input }]);
    this.openCalls.set(id, name);
    return id;
  }

  /** Another agent may give no id, or report a result without having announced the call. */
  private callOf(event: ToolEvent): string {
    const latest = [...this.openCalls].findLast(([, name]) => name === event.tool_name)?.[0];
    return this.addCall({ ...event, tool_use_id: event.tool_use_id ?? latest });
  }

  private add(role: 'user' | 'assistant', content: string | object[]): void {
    if (!this.path) return;
    const [parentUuid, uuid] = [this.lastUuid, (this.lastUuid = randomUUID())];
    const timestamp = new Date().toISOString();
    const entry = { type: role, message: { role, content }, uuid, parentUuid, timestamp, ...this.chat };
    this.append(`${JSON.stringify(entry)}\n`);
  }

  /** A full disk must not keep the guards from running. */
  private append(text: string): void {
    try {
      this.files.append(this.path, text);
    } catch (error) {
      this.discard();
      this.warn(`The transcript for hooks cannot be written: ${messageOf(error)}`);
    }
  }

  private discard(): void {
    try {
      if (this.path) rmSync(this.path, { force: true });
    } catch {
      // It goes with the session's folder.
    }
    this.path = this.unwrittenText = '';
    this.lastUuid = null;
    this.openCalls.clear();
  }
}
