import { risksOf } from '../../hooks/diagnose/risks';
import { matcherLabel } from '../../hooks/hook';
import { redactOutput } from '../../hooks/redact';
import type { PlacedHook } from '../../hooks/sources/group';
import { visibleLine } from '../../hooks/text';
import { foldersFor, type Judge } from '../../trust/gate';
import { hookOptions } from '../../trust/review';
import type { HookFacts } from '../../webview/protocol';

/** What is said about a hook in the list, the review and the picker alike. */
export function factsOf(placed: PlacedHook, judge: Judge, folders: string[]): Omit<HookFacts, 'command'> {
  const { group, file, hook } = placed;
  const scripts = foldersFor(group, folders).flatMap((folder) => judge.scriptsOf(placed, folder));
  return {
    id: judge.idOf(placed),
    event: hook.event,
    matcher: visibleLine(matcherLabel(hook)),
    risks: risksOf(hook),
    options: hookOptions(hook, redactOutput),
    source: `${visibleLine(file.name)}:${hook.line}`,
    scripts: [...new Set(scripts.map((script) => visibleLine(script.name)))],
  };
}
