/** Where a turn shows itself. Only `text` gets markdown: render everything else as plain text. */
export interface AgentUi {
  /** A piece of the model's reply. */
  text(markdown: string): void;
  /** A tool is about to run. */
  progress?(text: string): void;
  /** A tool call has ended. */
  step(step: Step): void;
  /** A request goes to the model, which may bill for each. */
  countRequest?(): void;
  note(text: string): void;
  /** Dismissing or cancelling gives `refuse`. */
  ask(question: Question, signal: AbortSignal): Promise<Answer>;
}

export interface Step {
  tool: string;
  /** One short line: the command, path or pattern that was really used. */
  summary: string;
  end: 'ran' | 'failed' | 'blocked' | 'refused' | 'cancelled';
  /** One short line on why it failed or did not run. Empty if it ran. */
  reason: string;
}

export interface Question {
  title: string;
  detail: string;
  /** A command or a diff, never cut. */
  code?: { language: string; text: string };
  /** The label of the `always` answer. Without it, offer only `once` and `refuse`. */
  always?: string;
}

export type Answer = 'once' | 'always' | 'refuse';
