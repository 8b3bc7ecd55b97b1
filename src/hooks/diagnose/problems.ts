import { changeHook } from '../edit/hookEdits';
import type { Problem } from '../hook';
import type { HooksFile } from '../parse/hooksFile';
import type { Group } from '../sources/group';
import { memoize, uniqueBy } from '../values';
import { checkCondition, checkMatcher } from './triggerRules';

const RULES = [checkMatcher, checkCondition];

/** What can be found wrong from a file's text alone. */
export const problemsInText = memoize(({ document, hooks, problems }: HooksFile): Problem[] => {
  const found = hooks.flatMap((hook) =>
    RULES.flatMap((rule) => rule(hook)).map(({ severity, at, message, fix }) => ({
      ...document.problem(severity, at, message),
      fix: fix && { title: fix.title, apply: () => changeHook(document.text, hook, fix.change) },
    })),
  );
  // Hooks of one group share its matcher.
  return uniqueBy([...problems, ...found], ({ span, message }) => `${span?.offset} ${message}`);
});

export function problemsOf(group: Group, context: { folders: readonly string[]; home: string; shareTranscript: boolean }): Problem[] {
  return group.files.flatMap(({ content }) => (content && context ? problemsInText(content) : []));
}
