/** What the Hookline extension exports. `@hookline` itself is built on this. */
export interface HooklineApi {
  /** Rises only when a change would break callers. */
  readonly version: 1;
  /** Starts a session and fires SessionStart, waiting for its hooks for at most two seconds. */
  startSession(options: SessionOptions): Promise<Session>;
}

export type Access = 'read-only' | 'ask' | 'full';

export interface SessionOptions {
  /** Who fires the events, as the user knows them, such as `@reviewer`. */
  agent: string;
  /** Absolute path of the chat's folder, which must exist. Without one, no folder's hooks run. */
  folder?: string;
  /** Defaults to `ask`. Full access is the user's to give, in `@hookline` only. */
  access?: 'read-only' | 'ask';
  /** The id of an earlier session that this one continues. */
  resume?: string;
  /** Gets everything the user should be told. Without it, Hookline shows notifications. */
  onNotice?(notice: Notice): void;
  /** Gets a hook's `statusMessage` when the hook starts. */
  onStatus?(message: string): void;
}

export interface Session {
  readonly id: string;
  /** The real path of the session's folder. */
  readonly folder: string | undefined;
  readonly access: Access;
  /** Runs the hooks of one event. Acting on the outcome is the caller's job. */
  fire(event: HookEvent, signal?: AbortSignal): Promise<Outcome>;
  /**
   * Puts an `ask` outcome to the user. Dismissing or cancelling gives false. A guard that is approved meanwhile
   * checks the step and updates `outcome`, so read `updatedInput` and `reason` afterwards.
   */
  confirm(outcome: Outcome, signal?: AbortSignal): Promise<boolean>;
  /** Fires PreToolUse, obeys it, runs the tool, then fires PostToolUse or PostToolUseFailure. */
  runTool(call: ToolCall, signal?: AbortSignal): Promise<ToolOutcome>;
  /** Reminders from SessionStart and async hooks since the last call. Add them to the next request. */
  takeReminders(): string[];
  /** Fires SessionEnd and deletes the session's files. After it, `fire`, `confirm` and `runTool` reject. */
  end(reason?: 'clear' | 'other'): Promise<void>;
}

export type ToolInput = Record<string, unknown>;

interface ToolFields {
  tool_name: string;
  tool_input: ToolInput;
  tool_use_id?: string;
}

interface StopFields {
  last_assistant_message?: string;
  stop_hook_active?: boolean;
}

/** An event as Claude Code writes it to stdin. Hookline adds `session_id`, `cwd` and the like. */
export type HookEvent =
  | { hook_event_name: 'SessionStart'; source: string }
  | { hook_event_name: 'UserPromptSubmit'; prompt: string }
  | ({ hook_event_name: 'PreToolUse' } & ToolFields)
  | ({ hook_event_name: 'PostToolUse'; tool_response: unknown; duration_ms?: number } & ToolFields)
  | ({ hook_event_name: 'PostToolUseFailure'; error: string; is_interrupt?: boolean } & ToolFields)
  | ({ hook_event_name: 'PermissionRequest' } & ToolFields)
  | { hook_event_name: 'Notification'; message: string; notification_type: string }
  | { hook_event_name: 'SubagentStart'; agent_type: string; agent_id?: string }
  | ({ hook_event_name: 'SubagentStop'; agent_type: string; agent_id?: string } & StopFields)
  | { hook_event_name: 'PreCompact' | 'PostCompact'; trigger: string }
  | ({ hook_event_name: 'Stop' } & StopFields)
  | { hook_event_name: 'SessionEnd'; reason: string };

/**
 * - `proceed`: no hook objects. It is not an approval.
 * - `allow`: a hook approves the tool call.
 * - `ask`: go on only if `confirm` gives true.
 * - `block`: drop the prompt or the call. After a tool, tell the model. On Stop, make the model go on,
 *   at most 8 times in a row.
 * - `halt`: end the turn.
 */
export type Decision = 'proceed' | 'allow' | 'ask' | 'block' | 'halt';

export interface Outcome {
  decision: Decision;
  /** Empty for `proceed` and `allow`. */
  reason: string;
  /** Reminders for the model. Label them as coming from a hook. On Stop they also mean: go on. */
  context: string[];
  /** The tool input to use instead, when a hook rewrote it. */
  updatedInput: ToolInput | null;
  warnings: string[];
  runs: RunSummary[];
  /** Hooks that match but did not run, because the user has not approved them. */
  withheld: WithheldHook[];
}

export type RunResult =
  | 'ran'
  | 'reminded'
  | 'blocked'
  | 'asked'
  | 'halted'
  | 'failed'
  | 'could-not-run'
  | 'timed-out'
  | 'cancelled';

export interface RunSummary {
  command: string;
  result: RunResult;
  exitCode: number | null;
  ms: number;
}

export interface WithheldHook {
  command: string;
  file: string;
  reason: 'untrusted' | 'changed' | 'script-changed' | 'unreadable';
}

export interface Notice {
  kind: 'block' | 'ask' | 'halt' | 'reminder' | 'rewrite' | 'message' | 'failure' | 'warning' | 'withheld';
  /** Plain text that may come from a hook: never render it as markdown or HTML. */
  text: string;
  /** The hook that caused it. */
  hook?: { event: string; command: string; if?: string; file: string; line: number };
}

export interface ToolCall {
  /** Use Claude Code's names and inputs where they fit, so that existing hooks match. */
  name: string;
  input: ToolInput;
  id?: string;
  /**
   * Called before a hook's question is put to the user. Return a diff of what the call would change, to be
   * shown with it. Reject if the call cannot run anyway: it is then refused, and nobody is asked.
   */
  preview?(input: ToolInput): Promise<string | undefined>;
  /**
   * Your own approval step, given the final input once no hook objects. `clearedBy` says whether a hook
   * allowed the call or the user just answered a hook's question. Return a reason to refuse the call.
   */
  approve?(input: ToolInput, clearedBy: 'hook' | 'user' | undefined): Promise<string | undefined>;
  /** Runs the tool. The result becomes `tool_response`; a rejection fires PostToolUseFailure. */
  run(input: ToolInput): Promise<unknown>;
}

export interface ToolOutcome {
  /** `blocked` is a hook's refusal; `refused` is the user's or `approve`'s. */
  status: 'ran' | 'failed' | 'blocked' | 'refused';
  /** The input after any rewrite. */
  input: ToolInput;
  /** What `run` returned. */
  response?: unknown;
  /** Why it did not run, or the error it failed with. */
  reason: string;
  /** What hooks want the model to read: reminders, and objections raised after the tool ran. */
  context: string[];
  /** Set when a hook ended the turn: its reason. */
  halt?: string;
}
