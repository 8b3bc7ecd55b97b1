import type { HookEvent } from '../../api';
import type { Hold } from '../../trust/gate';
import type { Engine } from '../engine';
import { isMatch, matchAgainst, type Match } from '../match/trigger';
import type { JobResult } from '../process/runner';
import { execute } from '../run/execute';
import { stdinFor } from '../run/job';
import type { PlacedHook } from '../sources/group';
import { effectsOf } from './effect';

const TEST_AGENT = 'Test';

export interface Trial {
  match: Match;
  /** Absent if the hook does not apply to the event. */
  run?: { stdin: string; result: JobResult; effects: string[] };
}

export interface TrialOptions {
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
    agent: TEST_AGENT,
    folder: options.folder,
    test: true,
    singleEvent: true,
  });
  const event = session.normalise(given);
  const match = matchAgainst(event, session.bases)(hook);
  if (!isMatch(match)) return { match };

  const standing = (): { hold: Hold | undefined; scripts: string } => {
    const judge = engine.gate.now();
    if (!judge.decisions.runHooks) throw new Error('"Run hooks" is off, so no hook runs.');
    const scripts = judge.scriptsOf(placed, session.folder).map((script) => script.hash);
    // Lack of trust is the more important thing to be told.
    return {
      hold: judge.trustHold(placed, session.folder) ?? judge.switchHold(placed),
      scripts: scripts.join(),
    };
  };
  const { hold, scripts } = standing();
  if (hold && !(await options.approve(hold))) throw new Error('You did not approve this run.');
  if (standing().scripts !== scripts)
    throw new Error('Its script changed while you were being asked, so it did not run.');

  try {
    const stdin = stdinFor(event, session, hook.camelCaseInput);
    const { result, answer } = await execute(session, placed, { event, stdin }, options.signal);
    return {
      match,
      run: { stdin, result, effects: result.end === 'cancelled' ? ['Cancelled.'] : effectsOf(hook, answer) },
    };
  } finally {
    await session.files.remove();
  }
}
