import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { HookEvent } from '../api';
import type { ToolEvent } from './events';
import type { HookSession } from './session';

/** Turns what happens in a chat into entries of the file. */
export class TranscriptLog {
  readonly file: string;
  private lastUuid: string | null = null;
  private unwrittenText = '';
  private turnIsStreamed = false;
  /** The tool of each call that has no result yet, by the call's id. */
  private readonly openCalls = new Map<string, string>();

  constructor(private readonly session: HookSession) {
    this.file = path.join(session.files.folder, 'transcript.jsonl');
  }

  addModelText(text: string): void {
    this.unwrittenText += text;
    this.turnIsStreamed = true;
  }

  addPrompt(prompt: string): void {
    this.turnIsStreamed = false;
    this.openCalls.clear();
    // Claude Code writes a typed prompt as a plain string, and hooks tell it from a tool result by that.
    this.add('user', prompt);
  }

  addEvent(event: HookEvent): void {
    if (this.lastUuid === null) this.session.files.append(this.file, '');
    if (event.hook_event_name === 'Stop' && !this.turnIsStreamed)
      this.unwrittenText = event.last_assistant_message ?? '';
    if (this.unwrittenText.trim()) this.add('assistant', [{ type: 'text', text: this.unwrittenText }]);
    this.unwrittenText = '';

    if (event.hook_event_name === 'PreToolUse') this.addCall(event);
    if (event.hook_event_name === 'PostToolUse')
      this.addResult(this.callOf(event), event.tool_response, false);
    if (event.hook_event_name === 'PostToolUseFailure') this.addResult(this.callOf(event), event.error, true);
  }

  /** Without an id, it answers the latest call. */
  addResult(callId: string | undefined, result: unknown, isError: boolean): void {
    const id = callId ?? [...this.openCalls.keys()].at(-1);
    if (id === undefined || !this.openCalls.delete(id)) return;
    const content = typeof result === 'string' ? result : (JSON.stringify(result) ?? '');
    this.add('user', [{ type: 'tool_result', tool_use_id: id, content, is_error: isError }]);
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
    const { id: sessionId, cwd, files } = this.session;
    const entry = {
      type: role,
      message: { role, content },
      uuid: randomUUID(),
      parentUuid: this.lastUuid,
      sessionId,
      timestamp: new Date().toISOString(),
      cwd,
    };
    files.append(this.file, `${JSON.stringify(entry)}\n`);
    this.lastUuid = entry.uuid;
  }
}
