import type { Access, HookEvent, Notice, SessionOptions } from '../api';
import type { Run } from './run/records';
import type { Group } from './sources/group';

/** A step that needs the user's approval. */
export interface HookQuestion {
  /** With the input that will really be used. */
  event: HookEvent;
  /** Who asks, and why. */
  notices: Notice[];
}

/** What Hookline's own adapters may set, beyond what the public API offers. */
export interface HookSessionOptions extends Omit<SessionOptions, 'access'> {
  access?: Access;
  /** Groups with one of these fingerprints run in this session, trusted or not. */
  fingerprints?: string[];
  /** Puts a question to the user. Without it, every question is refused. */
  ask?(question: HookQuestion, signal?: AbortSignal): Promise<boolean>;
  /** Called before the first of a set of untrusted hooks runs in a Full access chat. */
  onFullAccess?(group: Group): void;
  onRun?(run: Run): void;
  /** For a short-lived process: called in place of starting an async hook. */
  handOver?(event: HookEvent): void;
  /** For the process that async hooks are handed to. */
  asyncOnly?: boolean;
  /** For a process that sees one event of a chat, and so has no transcript to give. */
  singleEvent?: boolean;
  /** For an agent that has permission rules of its own. */
  ignoreDenyRules?: boolean;
  /** For an agent that runs the hooks of some files itself. */
  leavesOut?(group: Group, file: string, event: HookEvent): boolean;
  /** Marks its runs as tests. */
  test?: boolean;
}
