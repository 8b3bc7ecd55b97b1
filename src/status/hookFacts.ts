import { visibleLine } from '../base/text';
import { memoize } from '../base/values';
import { risksOf } from '../hooks/checks/risks';
import { hookOptions, matcherLabel } from '../hooks/describe';
import { redactOutput } from '../hooks/redact';
import type { PlacedHook } from '../hooks/sources/group';
import type { Gate } from '../trust/gate';
import { someNames } from '../trust/review';
import { chatFoldersOf } from './workspace';

const writtenFacts = memoize(({ file, hook }: PlacedHook) => ({
  event: hook.event,
  matcher: visibleLine(matcherLabel(hook)),
  risks: risksOf(hook),
  options: hookOptions(hook, redactOutput),
  source: `${visibleLine(file.name)}:${hook.line}`,
}));

interface HookFacts extends ReturnType<typeof writtenFacts> {
  id: string;
  /** Empty if no code is watched. */
  watches: string;
}

/** What is said about a hook in the list, the review and the picker alike. */
export function factsOf(placed: PlacedHook, gate: Gate, folders: string[]): HookFacts {
  const scripts = gate.partsOf([placed], chatFoldersOf(placed.group, folders)).flat();
  return {
    id: gate.idOf(placed),
    ...writtenFacts(placed),
    watches: someNames(scripts),
  };
}
