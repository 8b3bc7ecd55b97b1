import { messageOf } from '../../hooks/errors';
import { isToolEvent } from '../../hooks/events';
import { isRecord } from '../../hooks/values';
import { readStdinJson, realFolder } from '../input';
import { openEngine } from '../runtime';
import { answerTo, carriesReminders } from './answer';
import { projectFolder } from './folder';
import { crashMessage, Hearing, unchecked } from './hearing';
import { Pending } from './pending';
import { send, show } from './progress';
import { stepsOf, type Payload } from './steps';
import { combine, type Verdict } from './verdict';

/** Always answers and exits with 0: after any other code Copilot refuses the call without a reason. */
export async function relay(args: string[]): Promise<number> {
  if (args.join(' ') !== 'copilot') throw new Error('Use "hookline relay copilot".');
  // An event that cannot be read may be a tool call.
  let event = 'PreToolUse';
  try {
    const payload = await readStdinJson();
    if (!isRecord(payload) || typeof payload.hook_event_name !== 'string')
      throw new Error('The event has no "hook_event_name".');
    event = payload.hook_event_name;
    send(answerTo(event, await judge(event, payload)));
  } catch (error) {
    send(answerTo(event, unchecked(event, crashMessage(error))));
  }
  return 0;
}

async function judge(event: string, payload: Payload): Promise<Verdict> {
  const { engine } = openEngine();
  const { places } = engine;
  const cwd = realFolder(typeof payload.cwd === 'string' ? payload.cwd : undefined);
  const folder = projectFolder(cwd, places.home, engine.gate.now().decisions.records);
  const steps = stepsOf(payload, { cwd, folder, home: places.home });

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
