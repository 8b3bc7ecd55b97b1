import { messageOf } from '../../hooks/errors';
import { isToolEvent } from '../../hooks/events';
import { openEngine } from '../runtime';
import { carriesReminders } from './answer';
import { Hearing } from './hearing';
import { copilotRunsItself } from './options';
import { Pending } from './pending';
import { show } from './progress';
import type { Payload, Step } from './steps';
import { combine, type Verdict } from './verdict';

const LEFT_TO_COPILOT =
  'The hooks in .claude/settings*.json are left to Copilot, which runs them only where it trusts the repository. Hookline runs just their trusted guards on file tools.';

/** Runs an event's hooks, and adds what has been waiting for its session. */
export async function judge(payload: Payload, steps: Step[], folder: string): Promise<Verdict> {
  const event = String(payload.hook_event_name);
  const { engine } = openEngine();
  const { places } = engine;
  if (event === 'SessionStart' && engine.loader.groups(folder).some(copilotRunsItself)) show(LEFT_TO_COPILOT);

  const sessionId = typeof payload.session_id === 'string' ? payload.session_id : undefined;
  const hearing = new Hearing(engine, folder, sessionId);
  const pending = new Pending(places, hearing.session.id);
  // A Stop gate must not send the model back to a turn that a hook has ended.
  const halted = !isToolEvent(event) && pending.takeHalt();
  if (halted && event === 'Stop') return combine([]);

  const verdict = await hearing.judge(steps);
  if (verdict.decision === 'halt' && isToolEvent(event))
    await pending.markHalted().catch((error) => show(messageOf(error)));
  // At the end of a session they are taken only to be rid of them.
  if (carriesReminders(event, verdict) || event === 'SessionEnd')
    verdict.context.unshift(...pending.takeReminders());
  return verdict;
}
