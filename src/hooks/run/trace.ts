import type { HookEvent } from '../../api';
import { subjectOf } from '../events';
import type { HookSession } from '../session';
import type { Group, PlacedHook } from '../sources/group';
import { getOrAdd } from '../values';
import type { EventTrace, Fate } from './records';

/** What became of each of `hooks`, as the user is to be told. */
export function traceOf(
  { engine, folder, options, pass }: HookSession,
  event: HookEvent,
  hooks: PlacedHook[],
  fates: Map<PlacedHook, Fate>,
): EventTrace {
  const judge = engine.gate.now();
  const passed = new Map<Group, boolean>();
  // Matching is tried first because it is cheap, but a hook that could not have run anyway is better told so.
  const firstReason = (placed: PlacedHook): Fate => {
    const fate = fates.get(placed) ?? 'cancelled';
    if (fate !== 'matcher' && fate !== 'if') return fate;
    const { group } = placed;
    const trust = judge.trustOf(group);
    const mayRun = trust === 'trusted' || getOrAdd(passed, group, () => judge.passes(group, pass));
    return judge.switchHold(placed) ?? (mayRun ? fate : trust);
  };
  return {
    at: Date.now(),
    agent: options.agent,
    folder,
    event: event.hook_event_name,
    subject: subjectOf(event),
    fates: hooks.map((placed) => [judge.idOf(placed), firstReason(placed)]),
  };
}
