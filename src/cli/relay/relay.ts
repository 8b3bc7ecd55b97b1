import { findPlaces } from '../../hooks/places';
import { isRecord } from '../../hooks/values';
import { Ledger } from '../../trust/ledger';
import { readStdinJson, realFolder } from '../input';
import { answerTo } from './answer';
import { concernsNoHook } from './concerns';
import { projectFolder } from './folder';
import { send } from './progress';
import { stepsOf, type Payload } from './steps';
import { crashMessage, unchecked } from './unchecked';
import { verdict, type Verdict } from './verdict';

/** Always answers and exits with 0: after any other code Copilot refuses the call without a reason. */
export async function relay(args: string[]): Promise<number> {
  if (args.join(' ') !== 'copilot') throw new Error('Use "hookline relay copilot".');
  // An event that cannot be read may be a tool call.
  let event = 'PreToolUse';
  try {
    const payload = readStdinJson();
    if (!isRecord(payload) || typeof payload.hook_event_name !== 'string')
      throw new Error('The event has no "hook_event_name".');
    event = payload.hook_event_name;
    send(answerTo(event, await decide(payload)));
  } catch (error) {
    send(answerTo(event, unchecked(event, crashMessage(error))));
  }
  return 0;
}

async function decide(payload: Payload): Promise<Verdict> {
  const places = findPlaces(process.env);
  const decisions = new Ledger(places).current();
  const cwd = realFolder(typeof payload.cwd === 'string' ? payload.cwd : undefined);
  const folder = projectFolder(cwd, places.home, decisions.records);
  const steps = stepsOf(payload, { cwd, folder, home: places.home });
  if (concernsNoHook(steps, folder, places, decisions)) return verdict('proceed');
  // Most calls end above, without loading what it takes to run a hook.
  return (await import('./judge')).judge(payload, steps, folder);
}
