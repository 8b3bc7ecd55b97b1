import type { HookSession } from '../session';
import type { PlacedHook } from '../sources/group';
import { execute, type HookInput } from './execute';
import { Report } from './report';

/** Runs the hook in the background when its turn comes. False if too many are waiting already. */
export function queueAsyncHook(
  session: HookSession,
  placed: PlacedHook,
  input: HookInput,
  signal?: AbortSignal,
): boolean {
  const { background, gate } = session.engine;
  return background.add(async () => {
    // It may have lost its trust, or been switched off, while it waited.
    if (gate.now().holdOn(placed, session.pass)) return;
    const { answer } = await execute(session, placed, input, signal);
    // An async hook decides nothing: its objection reaches the model as a reminder.
    const objection = answer.decision === 'block' || answer.decision === 'ask' ? answer.reason : undefined;
    const context = [answer.context, objection].filter(Boolean).join('\n');
    new Report(session.notify).add(placed.hook, { ...answer, decision: 'proceed', context });
    if (context) session.remind([context]);
  });
}
