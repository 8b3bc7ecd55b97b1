import type { Verdict } from './verdict';

const PERMISSIONS = { proceed: undefined, allow: 'allow', ask: 'ask', block: 'deny', halt: 'deny' } as const;

/** The JSON that makes Copilot act on a verdict. */
export function answerTo(event: string, verdict: Verdict): object {
  const { decision, context, args } = verdict;
  const reminders = context.map((text) => `Reminder from a hook: ${text}`);
  const reason = reasonOf(verdict);

  if (event === 'PreToolUse') {
    const permissionDecision = PERMISSIONS[decision];
    if (permissionDecision === 'deny')
      return { permissionDecision, permissionDecisionReason: paragraphs([reason, ...reminders]) };
    const additionalContext = paragraphs(reminders);
    return { permissionDecision, permissionDecisionReason: reason, modifiedArgs: args, additionalContext };
  }
  // Copilot cannot put a question about a prompt.
  if (event === 'UserPromptSubmit' && objects(verdict)) return { decision: 'block', reason: verdict.reason };
  if (event === 'Stop') {
    const goesOn = decision === 'block' || (decision !== 'halt' && reminders.length > 0);
    return goesOn ? { decision: 'block', reason: paragraphs([reason, ...reminders]) } : {};
  }
  if (event === 'SessionEnd') return {};
  return { additionalContext: paragraphs([reason && `A hook objected: ${reason}`, ...reminders]) };
}

/** Whether the answer has room for reminders that waited. On Stop they would force another step. */
export function carriesReminders(event: string, verdict: Verdict): boolean {
  return event === 'UserPromptSubmit' ? !objects(verdict) : event !== 'Stop' && event !== 'SessionEnd';
}

function objects({ decision }: Verdict): boolean {
  return decision !== 'proceed' && decision !== 'allow';
}

/** No answer ends Copilot's turn, so the model is told to. */
function reasonOf({ decision, reason }: Verdict): string | undefined {
  return paragraphs([reason, decision === 'halt' ? 'A hook has ended this turn. Stop now.' : undefined]);
}

function paragraphs(texts: (string | undefined)[]): string | undefined {
  return texts.filter(Boolean).join('\n\n') || undefined;
}
