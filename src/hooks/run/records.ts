import type { RunResult } from '../../api';
import type { Hold } from '../../trust/gate';

/** One run of one hook. It holds nothing of the event's input. */
export interface Run {
  hookId: string;
  at: number;
  agent: string;
  tool?: string;
  result: RunResult;
  exitCode: number | null;
  ms: number;
  /** The reason of a refusal, or the error output of a failure. */
  detail?: string;
  test?: boolean;
}

/** What became of each hook that was listening for an event. */
export interface EventTrace {
  at: number;
  agent: string;
  folder?: string;
  event: string;
  subject?: string;
  fates: [hookId: string, fate: Fate][];
}

export const FATES = [
  ...(['master-switch', 'switch', 'disabled', 'untrusted', 'changed', 'script-changed'] satisfies Hold[]),
  ...(['matcher', 'if', 'duplicate', 'cancelled', 'ran'] as const),
];

export type Fate = (typeof FATES)[number];
