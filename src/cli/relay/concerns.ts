import { existsSync, readdirSync } from 'node:fs';
import { isToolEvent } from '../../hooks/events';
import type { Trigger } from '../../hooks/hook';
import { isMatch, matchAgainst } from '../../hooks/match/trigger';
import type { Places } from '../../hooks/places';
import { hooksOf, type Group } from '../../hooks/sources/group';
import { Loader } from '../../hooks/sources/loader';
import { subKey, type Decisions } from '../../trust/decisions';
import { pendingFolder } from '../copilot/installation';
import type { Step } from './steps';

/** Whether a tool call fits no hook, trusted or not, and none that there used to be, so that nothing can come of it. */
export function concernsNoHook(steps: Step[], folder: string, places: Places, decisions: Decisions): boolean {
  if (steps.some(({ event, fault }) => !isToolEvent(event.hook_event_name) || fault !== undefined))
    return false;
  const pending = pendingFolder(places);
  if (decisions.fault !== undefined || (existsSync(pending) && readdirSync(pending).length > 0)) return false;

  const triggers = new Loader(places, (key) => decisions.grant(key) !== undefined)
    .groups(folder)
    .flatMap((group) => triggersOf(group, decisions));
  return steps.every(({ event }) => {
    const match = matchAgainst(event, { cwd: folder, home: places.home });
    const fits = (trigger: Trigger): boolean =>
      trigger.event === event.hook_event_name && isMatch(match(trigger));
    return !triggers.some(fits);
  });
}

function triggersOf(group: Group, decisions: Decisions): Trigger[] {
  const rosters = Object.entries(decisions.records.rosters).filter(([key]) =>
    key.startsWith(subKey(group.key, '')),
  );
  return [
    ...hooksOf(group).map(({ hook }) => hook),
    ...(decisions.grant(group.key)?.value.files ?? []).flatMap(({ hooks }) => hooks),
    ...rosters.flatMap(([, roster]) => roster.value.present),
  ];
}
