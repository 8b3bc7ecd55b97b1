import { visibleLine } from '../base/text';
import { memoize } from '../base/values';
import { risksOf } from '../hooks/checks/risks';
import { hookOptions, matcherLabel } from '../hooks/describe';
import { redactOutput } from '../hooks/redact';
import type { PlacedHook } from '../hooks/sources/group';
import type { Gate } from '../trust/gate';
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
  scripts: string[];
}

/** What is said about a hook in the list, the review and the picker alike. */
export function factsOf(placed: PlacedHook, gate: Gate, folders: string[]): HookFacts {
  const scripts = chatFoldersOf(placed.group, folders).flatMap((folder) => gate.watchedBy(placed, folder));
  return {
    id: gate.idOf(placed),
    ...writtenFacts(placed),
    scripts: [...new Set(scripts.map((script) => visibleLine(script.name)))],
  };
}
