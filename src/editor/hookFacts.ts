import { risksOf } from '../hooks/diagnose/risks';
import { matcherLabel } from '../hooks/hook';
import { redactOutput } from '../hooks/redact';
import type { PlacedHook } from '../hooks/sources/group';
import { visibleLine } from '../hooks/text';
import { memoize } from '../hooks/values';
import type { Judge } from '../trust/gate';
import { hookOptions } from '../trust/review';
import type { HookFacts } from '../webview/protocol';
import { chatFoldersOf } from './workspaceGroups';

const writtenFacts = memoize(({ file, hook }: PlacedHook) => ({
  event: hook.event,
  matcher: visibleLine(matcherLabel(hook)),
  risks: risksOf(hook),
  options: hookOptions(hook, redactOutput),
  source: `${visibleLine(file.name)}:${hook.line}`,
}));

/** What is said about a hook in the list, the review and the picker alike. */
export function factsOf(placed: PlacedHook, judge: Judge, folders: string[]): Omit<HookFacts, 'command'> {
  const scripts = chatFoldersOf(placed.group, folders).flatMap((folder) => judge.watchedBy(placed, folder));
  return {
    id: judge.idOf(placed),
    ...writtenFacts(placed),
    scripts: [...new Set(scripts.map((script) => visibleLine(script.name)))],
  };
}
