// The answers that several agents have in common.
import { isToolEvent, kindOf } from '../hooks/events';
import { asciiJson } from '../process/asciiJson';
import { objects, type Payload, type Reply } from './adapter';

const PERMISSIONS = { proceed: undefined, allow: 'allow', ask: 'ask', block: 'deny', halt: 'deny' } as const;

/** What an answer has to say, whatever the agent calls its fields. */
export interface Wording {
  permission?: 'allow' | 'ask' | 'deny';
  /** The prompt or the compaction is dropped, or the model goes on. */
  decision?: 'block';
  reason?: string;
  context?: string;
}

export function wordingOf(event: string, given: Reply): Wording {
  const { permits, approves, block, endsTurn } = kindOf(event);
  const reminders = paragraphs(given.context.map(labelled));
  if (permits || approves) {
    const permission = PERMISSIONS[given.decision];
    return permission === 'deny'
      ? { permission, reason: forModel(given) }
      : { permission, reason: given.reason || undefined, context: reminders };
  }
  if (endsTurn) return goesOn(given) ? { decision: 'block', reason: forModel(given) } : {};
  if (!objects(given)) return { context: reminders };
  // After a tool, some agents would put a block's reason in the place of the result.
  return block && !isToolEvent(event)
    ? { decision: 'block', reason: given.reason }
    : { context: `A hook objected: ${forModel(given)}` };
}

/** Claude Code's own shape. */
export function claudeAnswer(event: string, given: Reply): Payload {
  const { permission, decision, reason, context: additionalContext } = wordingOf(event, given);
  const fields = kindOf(event).approves
    ? { decision: permission && { behavior: permission, message: reason } }
    : {
        permissionDecision: permission,
        permissionDecisionReason: permission && reason,
        updatedInput: given.args,
        additionalContext,
      };
  return {
    ...(decision && { decision, reason }),
    hookSpecificOutput: specificOutput(event, fields),
    systemMessage: given.message,
  };
}

export function specificOutput(hookEventName: string, fields: object): Payload | undefined {
  return Object.values(fields).some(Boolean) ? { hookEventName, ...fields } : undefined;
}

/** For an agent that can be told to end its turn. */
export function haltFields({ decision, reason }: Reply): object | undefined {
  return decision === 'halt' ? { continue: false, stopReason: reason } : undefined;
}

/** Whether a reply to the end of a turn sends the model back to work. */
export function goesOn({ decision, context }: Reply): boolean {
  return decision === 'block' || (decision !== 'halt' && context.length > 0);
}

export function forModel({ decision, reason, context }: Reply): string | undefined {
  const halt = decision === 'halt' && 'A hook has ended this turn. Stop now.';
  return paragraphs([reason, halt, ...context.map(labelled)]);
}

function labelled(reminder: string): string {
  return `Reminder from a hook: ${reminder}`;
}

function paragraphs(texts: (string | false)[]): string | undefined {
  return texts.filter(Boolean).join('\n\n') || undefined;
}

/** Copilot and Codex drop an answer with half of a surrogate pair, as a hook leaves that cuts a text, and go on. */
export function jsonForAgent(line: object): string {
  return asciiJson(line, (_, value) =>
    typeof value === 'string' ? value.replace(/\p{Surrogate}/gu, '\ufffd') : value,
  );
}

/** A hooks file in Claude Code's shape, which Codex and Gemini CLI have too. */
export function hooksFileOf(entries: [event: string, handler: object, matcher?: string][]): object {
  const groups = entries.map(([event, handler, matcher]) => [
    event,
    [{ matcher, hooks: [{ type: 'command', ...handler }] }],
  ]);
  return { hooks: Object.fromEntries(groups) as object };
}
