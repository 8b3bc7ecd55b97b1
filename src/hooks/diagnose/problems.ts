import { changeHook } from '../edit/hookEdits';
import type { Hook, Problem } from '../hook';
import type { HooksFile } from '../parse/hooksFile';
import { loadProblemsOf, pluginRootOf, type Group } from '../sources/group';
import { memoize, uniqueBy } from '../values';
import { eventFix } from './eventFix';
import { checkIgnoredFields, checkTimeout } from './fieldRules';
import { checkBlocking, checkTranscript } from './intentRules';
import type { Finding, Site } from './rule';
import { checkScripts, codeOfScripts, scriptsAt } from './scriptRules';
import { checkQuoting, checkSyntax } from './shellRules';
import { checkCondition, checkMatcher } from './triggerRules';
import { checkPluginVariables, checkVariables } from './variableRules';

export type CheckContext = Pick<Site, 'folders' | 'home' | 'shareTranscript'>;

const TEXT_RULES = [
  checkMatcher,
  checkCondition,
  checkTimeout,
  checkIgnoredFields,
  checkSyntax,
  checkVariables,
];

const textFindings = memoize((hook: Hook): Finding[] => TEXT_RULES.flatMap((rule) => rule(hook)));

/** What can be found wrong from a file's text alone. */
export const problemsInText = memoize((content: HooksFile): Problem[] =>
  problemsFrom(content, (hook) => checkBlocking(hook)),
);

/** Everything that is wrong with a group, for the editor, the panel and the command line alike. */
export function problemsOf(group: Group, context: CheckContext): Problem[] {
  const site = {
    ...context,
    folders: group.folder ? [group.folder] : context.folders,
    pluginRoot: pluginRootOf(group),
  };
  const contents = group.files.flatMap(({ content }) => content ?? []);
  return distinct([...contents.flatMap((content) => problemsAt(content, site)), ...loadProblemsOf(group)]);
}

/** A file's problems, with its scripts as they are on disk now. */
export function problemsAt(content: HooksFile, site: Site): Problem[] {
  return problemsFrom(content, (hook) => {
    const scripts = scriptsAt(hook, site);
    const code = codeOfScripts(scripts);
    return [
      ...checkPluginVariables(hook, site),
      ...checkQuoting(hook, site),
      ...checkScripts(hook, scripts),
      ...checkBlocking(hook, code),
      ...checkTranscript(hook, code, site),
    ];
  });
}

function problemsFrom(
  { document, hooks, problems }: HooksFile,
  moreFindings: (hook: Hook) => Finding[],
): Problem[] {
  const { text, file } = document;
  const isJson = !/\.ya?ml$/i.test(file);
  const loading = problems.map((problem) => ({ ...problem, fix: problem.fix ?? eventFix(text, problem) }));
  const found = hooks.flatMap((hook) =>
    [...textFindings(hook), ...moreFindings(hook)].map(({ severity, at, message, fix }) => ({
      ...document.problem(severity, at, message),
      fix: fix && isJson ? { title: fix.title, apply: () => changeHook(text, hook, fix.change) } : undefined,
    })),
  );
  return distinct([...loading, ...found]).sort((a, b) => a.line - b.line);
}

/** Hooks of one group share its matcher, and would each report it. */
function distinct(problems: Problem[]): Problem[] {
  return uniqueBy(problems, ({ file, span, message }) => `${file} ${span?.offset} ${message}`);
}
