import { distance } from 'fastest-levenshtein';
import { replace } from '../../base/jsonSplice';
import { atOnce, mapped, type Work } from '../../base/slices';
import { nearest } from '../../base/spelling';
import { memoize, uniqueBy } from '../../base/values';
import { changeGroup, changeHook } from '../edit';
import { KNOWN_EVENTS } from '../events';
import { propertiesOf } from '../formats/document';
import type { HooksFile } from '../formats/hooksFile';
import type { Hook, Problem } from '../hook';
import { type Group, loadProblemsOf, pluginRootOf } from '../sources/group';
import { checkEventFields } from './eventFields';
import { checkLostExit } from './exitCode';
import { checkIgnoredFields, checkKeys, checkTimeout } from './fields';
import type { Finding, Site } from './finding';
import { checkBlocking, checkTranscript } from './intent';
import { checkPlainText } from './plainText';
import { checkScripts, type ScriptCode, scriptsAt } from './scripts';
import { checkQuoting, checkSingleQuotes, checkSyntax } from './shell';
import { checkCondition, checkLeftOutTools, checkMatcher } from './trigger';
import { checkPluginVariables, checkScriptVariables, checkVariables } from './variables';

export type CheckContext = Pick<Site, 'folders' | 'home' | 'shareTranscript'>;

const TEXT_RULES = [
  checkMatcher,
  checkCondition,
  checkTimeout,
  checkIgnoredFields,
  checkKeys,
  checkSyntax,
  checkSingleQuotes,
  checkVariables,
].map((rule) => memoize<Hook, Finding[]>(rule));

/** These read the command together with its scripts. */
const CODE_RULES = [checkBlocking, checkLostExit, checkPlainText, checkEventFields, checkScriptVariables];

function* codeFindings(hook: Hook, scripts: ScriptCode[]): Work<Finding[]> {
  return (yield* mapped(CODE_RULES, (rule) => rule(hook, scripts))).flat();
}

/** What can be found wrong from a file's text alone. */
export const problemsInText = memoize((content: HooksFile): Problem[] =>
  atOnce(problemsFrom(content, (hook) => codeFindings(hook, []))),
);

/** Everything that is wrong with a group, for the editor, the panel and the command line alike. */
export function problemsOf(group: Group, context: CheckContext): Problem[] {
  return atOnce(checkGroup(group, context));
}

export function* checkGroup(group: Group, context: CheckContext): Work<Problem[]> {
  const site = {
    ...context,
    folders: group.folder ? [group.folder] : context.folders,
    pluginRoot: pluginRootOf(group),
  };
  const found: Problem[][] = [];
  for (const { content } of group.files) if (content) found.push(yield* checkFile(content, site));
  return distinct([...found.flat(), ...loadProblemsOf(group)]);
}

/** A file's problems, with its scripts as they are on disk now. */
export function problemsAt(content: HooksFile, site: Site): Problem[] {
  return atOnce(checkFile(content, site));
}

function checkFile(content: HooksFile, site: Site): Work<Problem[]> {
  return problemsFrom(content, function* (hook) {
    const scripts = scriptsAt(hook, site);
    const code = scripts.flatMap((script) => script.code ?? []);
    return [
      ...checkPluginVariables(hook, site),
      ...checkQuoting(hook, site),
      ...checkScripts(hook, scripts),
      ...(yield* codeFindings(hook, code)),
      ...checkTranscript(hook, code, site),
    ];
  });
}

function* problemsFrom(
  { document, hooks, problems }: HooksFile,
  moreFindings: (hook: Hook) => Work<Finding[]>,
): Work<Problem[]> {
  const { text, file } = document;
  const isJson = !/\.ya?ml$/i.test(file);
  const loading = problems.map((problem) => ({ ...problem, fix: problem.fix ?? eventFix(text, problem) }));
  const repair = (hook: Hook, at: Finding['at'], fix: NonNullable<Finding['fix']>): Problem['fix'] => {
    if ('rewrite' in fix) return { title: fix.title, apply: () => replace(text, at, fix.rewrite) };
    // A matcher belongs to the whole group, and so does its repair.
    const group = at === hook.nodes.matcher ? hooks.filter(({ nodes }) => nodes.matcher === at) : undefined;
    if ('if' in fix.change && group?.some(({ condition }) => condition)) return undefined;
    return {
      title: fix.title,
      apply: () => (group ? changeGroup(text, group, fix.change) : changeHook(text, hook, fix.change)),
    };
  };
  const found = [...loading];
  for (const hook of hooks) {
    const inText = yield* mapped(TEXT_RULES, (rule) => rule(hook));
    const findings = [...inText.flat(), ...checkLeftOutTools(hook, hooks), ...(yield* moreFindings(hook))];
    for (const { severity, at, message, fix } of findings)
      found.push({
        ...document.problem(severity, at, message),
        fix: fix && isJson ? repair(hook, at, fix) : undefined,
      });
  }
  return distinct(found).sort((a, b) => a.line - b.line);
}

/** Hooks of one group share its matcher, and would each report it. */
function distinct(problems: Problem[]): Problem[] {
  return uniqueBy(problems, ({ file, span, message }) => `${file} ${span?.offset} ${message}`);
}

/** Any further off, and another event may be meant. */
const MAX_SLIPS = 2;

/** The repair for a problem that points at a key which is nearly an event's name. */
function eventFix(text: string, { span, dropsHooks }: Problem): Problem['fix'] {
  if (!span || !dropsHooks) return undefined;
  const written = /^"([\w -]+)"\s*:/.exec(text.slice(span.offset, span.offset + 80))?.[1];
  const event = written && nearest(written, KNOWN_EVENTS);
  if (!event || distance(written.toLowerCase(), event.toLowerCase()) > MAX_SLIPS) return undefined;
  // In plain JSON a second list for the event would displace the first.
  if (text.includes(`"${event}"`)) return undefined;
  return { title: `Change to "${event}"`, apply: () => replace(text, { type: 'string', ...span }, event) };
}

/** Returns a function that finds an error in a hook or in the matcher that it shares. */
export function errorFinder(problems: readonly Problem[]): (hook: Hook) => Problem | undefined {
  const errors = new Map<string, Problem>();
  for (const problem of problems) {
    const { severity, span, file } = problem;
    if (severity === 'error' && span) errors.set(`${span.offset} ${file}`, problem);
  }
  return ({ file, nodes: { handler, matcher } }) => {
    if (errors.size === 0) return undefined;
    const fields = propertiesOf(handler).flatMap(({ key, value }) => [key, value]);
    return [matcher, handler, ...fields].map((node) => errors.get(`${node?.offset} ${file}`)).find(Boolean);
  };
}
