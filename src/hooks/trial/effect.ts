import type { Hook } from '../hook';
import type { Answer } from '../run/answer';

const BLOCKS: Record<string, string> = {
  PreToolUse: 'block the call and tell the model',
  UserPromptSubmit: 'drop the prompt and tell you',
  PostToolUse: 'tell the model',
  PostToolUseFailure: 'tell the model',
  Stop: 'send the model back to work',
};

/** What a chat would do with an answer, in sentences. */
export function effectsOf(hook: Hook, answer: Answer): string[] {
  const { context, updatedInput, message, failure, warnings } = answer;
  const reminder =
    hook.event === 'Stop' && !hook.async ? 'send the model back to work with' : 'remind the model';
  const effects = [
    decisionEffect(hook, answer),
    updatedInput && !hook.async && `use this input instead: ${JSON.stringify(updatedInput)}`,
    context && `${reminder}: ${context}`,
    message && `show you: ${message}`,
    failure && answer.decision === 'proceed' && `warn you and go on. ${failure}`,
    ...warnings.map((warning) => `warn you. ${warning}`),
  ].filter(Boolean);
  return (effects.length > 0 ? effects : ['go on as if there were no hook.']).map(
    (effect) => `The chat would ${effect as string}`,
  );
}

function decisionEffect({ event, async }: Hook, { decision, reason }: Answer): string | undefined {
  if (decision === 'proceed') return undefined;
  if (async)
    return decision === 'block' || decision === 'ask'
      ? `go on, and pass this to the model later: ${reason}`
      : undefined;
  return {
    allow: 'skip the usual approval.',
    ask: `ask you first: ${reason}`,
    block: `${BLOCKS[event] ?? 'tell you, and go on'}: ${reason}`,
    halt: `end the turn: ${reason}`,
  }[decision];
}
