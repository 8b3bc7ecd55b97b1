import type { Decision, HookEvent } from '../api';
import { kindOf } from '../hooks/events';
import type { Hook } from '../hooks/hook';
import { isMatch, type Match } from '../hooks/match/trigger';
import type { PlacedHook } from '../hooks/sources/group';
import type { JobResult } from '../process/runner';
import { type Hold, HOLDS } from '../trust/gate';
import type { Answer } from './answer';
import type { Engine } from './engine';
import { notesOf } from './fold';
import type { Note } from './plan';
import { allowCounts, DOUBTFUL_ALLOW } from './run';
import { CASE_OPTIONS } from './verdict';

export interface Trial {
  match: Match;
  /** Absent if the hook does not apply to the event. */
  run?: { stdin: string; result: JobResult; effects: string[]; decision: Decision };
}

interface TrialOptions {
  folder: string | undefined;
  /** Asks the user whether a hook that the gate holds back may run this once. */
  approve(hold: Hold): Promise<boolean>;
  signal?: AbortSignal;
}

/** Runs one hook on a made-up event. Throws a sentence if it may not run. */
export async function tryHook(
  engine: Engine,
  placed: PlacedHook,
  given: HookEvent,
  options: TrialOptions,
): Promise<Trial> {
  const { hook } = placed;
  if (given.hook_event_name !== hook.event)
    throw new Error(`This hook runs on ${hook.event}, not on ${given.hook_event_name}.`);
  const session = engine.session({
    ...CASE_OPTIONS,
    folder: options.folder,
    singleEvent: true,
  });
  const { event, hooks } = await session.planAfresh(given, [placed.group]);
  const { match = 'matcher', reason } = hooks.find((planned) => planned.placed === placed) ?? {};
  if (!isMatch(match)) return { match };

  const scriptsNow = (): string => {
    const gate = engine.gate();
    if (!gate.decisions.runHooks) throw new Error('"Run hooks" is off, so no hook runs.');
    gate.lookNow([placed], [session.folder]);
    return gate.codeSignatureOf(placed, session.folder);
  };
  const scripts = scriptsNow();
  // Of a hook that is both switched off and untrusted, the latter matters more to whoever approves it.
  const hold = engine.gate().trustHold(placed, session.folder) ?? HOLDS.find((one) => one === reason);
  if (hold && !(await options.approve(hold))) throw new Error('You did not approve this run.');
  if (scriptsNow() !== scripts)
    throw new Error('Its script changed while you were being asked, so it did not run.');

  try {
    session.transcript.beforeEvent(event, session.sharesTranscript([placed.group]));
    const execution = await session.execute(placed, event, options.signal);
    if (!execution) return { match };
    const { stdin, result, answer } = execution;
    const effects =
      result.end === 'cancelled'
        ? ['Cancelled.']
        : effectsOf(hook, answer, allowCounts(placed, event, session.chat));
    return { match, run: { stdin, result, effects, decision: answer.decision } };
  } finally {
    await session.files.remove();
  }
}

/** What a chat would do with an answer, in sentences. */
function effectsOf(hook: Hook, answer: Answer, allows: boolean): string[] {
  const { block, endsTurn } = kindOf(hook.event);
  const reminding = endsTurn ? `${block?.effect} with` : 'remind the model';
  const leads: Partial<Record<Note['kind'], string>> = {
    block: `${block?.effect}:`,
    ask: 'ask you first:',
    halt: 'end the turn:',
    reminder: hook.async ? 'go on, and pass this to the model later:' : `${reminding}:`,
    message: 'show you:',
    failure: 'warn you and go on.',
  };
  const isWarning = ({ kind }: Note): number => Number(kind === 'warning');
  const effects = [
    ...(answer.decision === 'allow'
      ? [allows ? 'skip the usual approval.' : `ask for the usual approval. ${DOUBTFUL_ALLOW}`]
      : []),
    ...(answer.updatedInput ? [`use this input instead: ${JSON.stringify(answer.updatedInput)}`] : []),
    ...notesOf(hook, answer)
      .sort((a, b) => isWarning(a) - isWarning(b))
      .map(({ kind, text }) => `${leads[kind] ?? 'warn you.'} ${text}`),
  ];
  return (effects.length > 0 ? effects : ['go on as if there were no hook.']).map(
    (one) => `The chat would ${one}`,
  );
}
