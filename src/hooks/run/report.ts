import type { Decision, Notice, Outcome } from '../../api';
import type { Hook } from '../hook';
import { redactOutput, shownCommand } from '../redact';
import type { Answer } from './answer';

const RANK: Decision[] = ['proceed', 'allow', 'ask', 'block', 'halt'];

/** Gathers what an event's hooks say into one outcome, and tells the user as it goes. */
export class Report {
  /** Every notice of this event, for the question that may follow. */
  readonly notices: Notice[] = [];
  /** The changes behind lapsed guards that this outcome asks about. */
  readonly lapses: string[] = [];
  private readonly objections: { decision: Decision; reason: string }[] = [];
  private readonly gathered: Pick<Outcome, 'context' | 'warnings' | 'runs' | 'withheld'> = {
    context: [],
    warnings: [],
    runs: [],
    withheld: [],
  };
  allowed = false;
  /** Set when a guard that might have objected did not run. */
  allowVoid = false;
  updatedInput: Outcome['updatedInput'] = null;

  constructor(
    private readonly onNotice: (notice: Notice) => void,
    private readonly onReminder?: (text: string) => void,
  ) {}

  get runs(): Outcome['runs'] {
    return this.gathered.runs;
  }

  get withheld(): Outcome['withheld'] {
    return this.gathered.withheld;
  }

  get stopped(): boolean {
    return this.objections.some(({ decision }) => decision !== 'ask');
  }

  tell(kind: Notice['kind'], text: string, hook?: Hook): void {
    const notice: Notice = { kind, text, hook: hook && describe(hook) };
    // A hook that judges a rewritten input again tends to say the same thing again.
    if (this.notices.some((told) => told.kind === kind && told.text === text && sameHook(told, notice)))
      return;
    this.notices.push(notice);
    if (kind === 'failure' || kind === 'warning' || kind === 'withheld' || kind === 'message') {
      this.gathered.warnings.push(
        notice.hook ? `${notice.hook.event} hook \`${notice.hook.command}\`: ${text}` : text,
      );
    }
    this.onNotice(notice);
  }

  object(decision: 'ask' | 'block' | 'halt', reason: string, hook?: Hook): void {
    this.objections.push({ decision, reason });
    this.tell(decision, reason, hook);
  }

  /** Guards that were cut short have not passed the step. The user knows why, so nothing is told. */
  haltAsCancelled(): void {
    this.objections.push({ decision: 'halt', reason: 'The chat was cancelled.' });
  }

  /** Takes in everything from an answer but its allow and its rewrite, which depend on the other hooks. */
  add(hook: Hook, answer: Answer): void {
    const { decision, reason, context, failure, message } = answer;
    if (answer.result === 'cancelled')
      this.tell('warning', 'The chat was cancelled, so the hook was ended.', hook);
    if (failure && decision === 'proceed') this.tell('failure', failure, hook);
    for (const warning of answer.warnings) this.tell('warning', warning, hook);
    if (message) this.tell('message', message, hook);
    if (context && !this.gathered.context.includes(context)) {
      this.gathered.context.push(context);
      this.onReminder?.(context);
      this.tell('reminder', context, hook);
    }
    if (decision === 'block' && /^Session/.test(hook.event)) {
      this.tell('warning', `It objected, but ${hook.event} cannot be blocked: ${reason}`, hook);
    } else if (decision !== 'proceed' && decision !== 'allow') this.object(decision, reason, hook);
  }

  outcome(): Outcome {
    const start = this.allowed && !this.allowVoid ? 'allow' : 'proceed';
    const decision = this.objections.reduce<Decision>(
      (strongest, objection) =>
        RANK.indexOf(objection.decision) > RANK.indexOf(strongest) ? objection.decision : strongest,
      start,
    );
    const reasons = this.objections
      .filter((objection) => objection.decision === decision)
      .map(({ reason }) => reason);
    const { context, ...rest } = this.gathered;
    return {
      decision,
      reason: [...new Set(reasons)].join('\n'),
      context,
      updatedInput: this.updatedInput,
      ...rest,
    };
  }
}

function describe(hook: Hook): NonNullable<Notice['hook']> {
  return {
    event: hook.event,
    command: shownCommand(hook),
    if: hook.condition && redactOutput(hook.condition.text),
    file: hook.file,
    line: hook.line,
  };
}

function sameHook(a: Notice, b: Notice): boolean {
  return JSON.stringify(a.hook) === JSON.stringify(b.hook);
}
