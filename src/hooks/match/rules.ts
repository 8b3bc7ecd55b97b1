// Holds `permissions.deny` and `permissions.ask` to a call.
import { dirname } from 'node:path';
import type { Work } from '../../base/slices';
import { nearest } from '../../base/spelling';
import { getOrAdd, memoize } from '../../base/values';
import type { ToolEvent } from '../events';
import type { Problem } from '../hook';
import { expandBraces } from '../shell/expand';
import { programCalled } from '../shell/programs';
import { type Call, callOf, EDIT_TOOLS, SEARCH_TOOLS, SHELL_TOOLS } from './call';
import { anyFit, type Fit } from './fit';
import { sameName } from './matcher';
import { type Bases, type PathPattern, pathPattern, type Starts, withSlashes } from './pathRule';
import { namesTool, parseRule, patternOf, type Rule } from './rule';
import { MAX_SEARCHED_FILES, mayPrint } from './search';
import { hasKnownName, pathsOf, type Target } from './targets';

/** An entry of `permissions.deny` or `permissions.ask`. */
export interface PermissionRule {
  kind: 'deny' | 'ask';
  text: string;
  file: string;
  line: number;
}

/** A group's rules, with the folders that their paths start from. */
export interface RuleSet {
  rules: readonly PermissionRule[];
  /** Where a relative pattern starts: each of these is tried. */
  roots: readonly string[];
  /** Where a pattern with one leading `/` starts: each of these is tried. */
  anchors: readonly string[];
}

/** A rule that fits a call, or may. */
export interface Ruling {
  rule: PermissionRule;
  /** Why it cannot be told whether it fits, as the end of a sentence. Absent if it fits. */
  doubt?: string;
}

/** What a rule's text says. */
interface Meaning {
  tool: string;
  pattern?: string;
  /** The other tools whose calls it covers. */
  also: string[];
  files?: {
    patterns: PathPattern[];
    /** The folders that the pattern spells out on the way: `config` for `config/keys.json`. */
    folders: PathPattern[];
    onlyWrites: boolean;
    isException: boolean;
  };
}

const READ_TOOLS = ['Read', ...SEARCH_TOOLS];
const FILE_TOOLS = [...READ_TOOLS, ...EDIT_TOOLS];
const COMMON_TOOLS = [...FILE_TOOLS, ...SHELL_TOOLS, 'NotebookRead', 'WebFetch', 'WebSearch', 'Task'];
const MAX_TEXTS = 5000;
const MAX_FOLDERS = 16;
const FILES_PER_PAUSE = 50;
/** Folders that are far likelier to be the machine's than a project's. */
const SYSTEM_PATH = /^\/(etc|home|Users|root|usr|var|tmp|opt|mnt|proc|Volumes|Library|[A-Za-z]:)\//;

/** The rules that concern a call. `bases.cwd` is where the call's own relative paths start. */
export function* rulingsOn(
  { rules, roots, anchors }: RuleSet,
  event: ToolEvent,
  bases: Bases,
): Work<Ruling[]> {
  const call = callOf(event, bases);
  const starts = { roots, anchors, home: bases.home };
  const rulings: Ruling[] = [];
  for (const rule of rules) {
    const { meanings, readable } = readRule(rule.text);
    const isLifted = (file: string): boolean => isExcepted(file, rule, rules, starts);
    let fit = anyFit(meanings, (meaning) => covers(meaning, call, starts, isLifted));
    for (const meaning of meanings) {
      const { files } = meaning;
      if (!fit && files && !files.onlyWrites && !files.isException && concerns(meaning, call.tool))
        fit = yield* searchFits(files.patterns, call, starts, isLifted);
    }
    if (!fit) continue;
    if (!readable) rulings.push({ rule, doubt: 'the rule cannot be read in full' });
    else rulings.push(fit === true ? { rule } : { rule, doubt: fit.doubt });
  }
  return rulings;
}

/** Gives a test of whether a search must leave a file out. It gets the file's path, and where its links lead. */
export function searchFilter(
  sets: readonly RuleSet[],
  tool: string,
  { home }: Bases,
): (routes: string[]) => boolean {
  const tests = sets.flatMap(({ rules, roots, anchors }) => {
    const starts = { roots, anchors, home };
    return rules.flatMap((rule) =>
      readRule(rule.text)
        .meanings.filter((meaning) => concerns(meaning, tool) && !meaning.files?.isException)
        .flatMap(({ files }) => files?.patterns ?? [])
        .map(
          (pattern) => (file: string) =>
            pattern.matches(file, starts) && !isExcepted(file, rule, rules, starts),
        ),
    );
  });
  return (routes) => tests.some((test) => routes.some(test));
}

/** The absolute paths that a call names, as far as they can be told. */
export function pathsNamedBy(event: ToolEvent, bases: Bases): string[] {
  return [
    ...new Set(
      callOf(event, bases)
        .targets.filter(hasKnownName)
        .map(({ path }) => path),
    ),
  ];
}

/** Why a rule cannot be read (an error), or does not mean what it seems to (a warning). */
export function faultOfRule(text: string): Pick<Problem, 'severity' | 'message'> | undefined {
  const { meanings, readable } = readRule(text);
  if (!readable) {
    const fix = parseRule(text)
      ? 'Give each rule an entry of its own'
      : 'Write Tool or Tool(pattern), such as Bash(git push *)';
    return { severity: 'error', message: `The rule "${text}" cannot be read. ${fix}.` };
  }
  const slip = meanings[0] && slipIn(meanings[0]);
  return slip ? { severity: 'warning', message: `In the rule "${text}", ${slip}.` } : undefined;
}

/** Why a rule that can be read will not cover what its author meant, as the end of a sentence. */
function slipIn({ tool, pattern = '', files }: Meaning): string | undefined {
  if (!COMMON_TOOLS.some((name) => sameName(name, tool))) {
    const meant = /^(shell|terminal)$/i.test(tool) ? 'Bash' : nearest(tool, COMMON_TOOLS);
    if (meant && !tool.includes('*')) return `${tool} is not a tool. Write ${meant}`;
    if (/^\*?\.\w/.test(tool)) return `the tool is missing. Write Read(${tool})`;
    const isProgram = /^[a-z]+$/.test(tool) && !pattern && Object.keys(programCalled(tool)).length > 0;
    return isProgram ? `the tool is missing. Write Bash(${tool} *)` : undefined;
  }
  if (/^(['"])[^'"]*\1$/.test(pattern))
    return `the quotes count as part of the pattern. Write ${tool}(${pattern.slice(1, -1)})`;
  if (/^\^|^\w+(\|\w+){2}|\\[sb]\W/.test(pattern))
    return 'the pattern is not read as a regular expression. Use * and one rule for each case';
  if (tool === 'WebFetch' && /^[\w.-]+$/.test(pattern))
    return `a host needs "domain:". Write WebFetch(domain:${pattern})`;
  if (!files) return undefined;
  if (/^(\$\{?[A-Z_]+\}?|%\w+%)[/\\]/.test(pattern))
    return 'variables are not filled in. Start with ~/ for your home folder, or / for the project';
  if (/^[^{]*, /.test(pattern)) return 'the list counts as one name. Give each path a rule of its own';
  return SYSTEM_PATH.test(pattern)
    ? `one leading / does not start an absolute path. For that, write ${tool}(/${pattern})`
    : undefined;
}

function concerns({ tool, also }: Meaning, calledTool: string): boolean {
  return also.includes(calledTool) || namesTool(tool, calledTool);
}

function covers(meaning: Meaning, call: Call, starts: Starts, isExcepted: (file: string) => boolean): Fit {
  const { pattern, files } = meaning;
  if (!concerns(meaning, call.tool)) return false;
  if (!pattern) return true;
  if (!files) return call.inputFits(pattern, starts) ?? false;
  if (files.isException) return false;

  const isShell = SHELL_TOOLS.includes(call.tool);
  const matches = (file: string): boolean =>
    files.patterns.some((each) => each.matches(file, starts)) && !isExcepted(file);
  const targetFits = (target: Target): Fit => {
    if (files.onlyWrites && !target.writes) return false;
    if (pathsOf(target).some(matches)) return target.doubt === undefined || { doubt: target.doubt };
    const holdsOne =
      isShell &&
      target.whole &&
      files.folders.some(
        (each) => each.matches(target.path, starts) && !each.matches(dirname(target.path), starts),
      );
    return holdsOne && { doubt: 'the line takes a whole folder that may hold such a file' };
  };
  const fit = anyFit(call.targets, targetFits);
  const doubt = isShell ? call.unseen : undefined;
  if (fit || doubt === undefined) return fit;
  return files.patterns.some((each) => each.mayBeIn(call.command ?? '')) && { doubt };
}

/** Whether a search would show a file that the patterns name. */
function* searchFits(
  patterns: PathPattern[],
  call: Call,
  starts: Starts,
  isExcepted: (file: string) => boolean,
): Work<Fit> {
  for (const search of call.searches.listed)
    for (const pattern of patterns) {
      const { root, realRoot, followsLinks } = search;
      yield;
      if (!followsLinks && ![root, realRoot].some((folder) => pattern.mayBeUnder(folder, starts))) continue;
      const { files, reals, isCut } = yield* search.list();
      const names = (file?: string): boolean =>
        file !== undefined && pattern.matches(file, starts) && !isExcepted(file);
      let seen = 0;
      for (const file of files) {
        const isNamed = names(file) || names(reals.get(file));
        if (isNamed && mayPrint(search, file))
          return { doubt: 'the search would print lines of such a file' };
        if (isNamed || ++seen % FILES_PER_PAUSE === 0) yield;
      }
      if (isCut)
        return {
          doubt: `the search takes in more than ${MAX_SEARCHED_FILES.toLocaleString('en')} files, too many to check`,
        };
    }
  return call.searches.isCut && { doubt: 'the line searches too many places to check' };
}

const exceptionsIn = memoize((rules: readonly PermissionRule[]) =>
  rules.flatMap((rule, index) =>
    readRule(rule.text).meanings.flatMap(({ files }) =>
      files?.isException ? { ...files, rule, index } : [],
    ),
  ),
);

/** A `!` rule lifts only earlier rules of its own list, so that no file can undo another's. */
function isExcepted(
  file: string,
  rule: PermissionRule,
  rules: readonly PermissionRule[],
  starts: Starts,
): boolean {
  const onlyWrites = readRule(rule.text).meanings[0]?.files?.onlyWrites;
  return exceptionsIn(rules).some(
    (exception) =>
      exception.rule.file === rule.file &&
      exception.rule.kind === rule.kind &&
      exception.onlyWrites === onlyWrites &&
      exception.patterns.some((pattern) => pattern.matches(file, starts)) &&
      exception.index > rules.indexOf(rule),
  );
}

const readings = new Map<string, { meanings: Meaning[]; readable: boolean }>();

function readRule(text: string): { meanings: Meaning[]; readable: boolean } {
  const read = (): ReturnType<typeof readRule> => {
    const pieces = text.split(/(?<=\))[\s|,]+(?=[A-Z]\w+\()/);
    const rule = pieces.length === 1 ? parseRule(text) : undefined;
    return {
      meanings: (rule ? [rule] : pieces.flatMap(guessRule)).map(meaningOf),
      readable: rule !== undefined,
    };
  };
  return getOrAdd(readings, text, read, MAX_TEXTS);
}

/** What a rule that cannot be read probably says. It may have been cut short. */
function guessRule(text: string): Rule[] {
  const [, tool, rest = ''] = /^([\w*.-]+)[\s(:[]+([^)]*)/.exec(text) ?? [];
  const start = rest.trim();
  if (!tool || start.startsWith('!')) return [];
  return [{ tool, pattern: text.includes(')') || start.endsWith('*') ? start : `${start}*` }];
}

function meaningOf(rule: Rule): Meaning {
  const tool = [...FILE_TOOLS, ...SHELL_TOOLS].find((name) => sameName(name, rule.tool)) ?? rule.tool;
  const pattern = patternOf(rule);
  if (!pattern || !FILE_TOOLS.includes(tool)) {
    const family = [READ_TOOLS, EDIT_TOOLS, SHELL_TOOLS].find(([head]) => head === tool);
    return { tool, pattern, also: family ?? [] };
  }
  const onlyWrites = EDIT_TOOLS.includes(tool);
  const also =
    tool === 'Read' ? [...FILE_TOOLS, ...SHELL_TOOLS] : onlyWrites ? [...EDIT_TOOLS, ...SHELL_TOOLS] : [];
  const globs = expandBraces(pattern.replace(/^!/, '')).map(withSlashes).map(atAnyDepth);
  const files = {
    patterns: globs.map(pathPattern),
    folders: globs.flatMap(foldersOf).map(pathPattern),
    onlyWrites,
    isException: pattern.startsWith('!'),
  };
  return { tool, pattern, also, files };
}

/** Unlike in a hook's `if`, a relative pattern holds in every subfolder. */
function atAnyDepth(pattern: string): string {
  return /^(\/|~\/|\.\.\/|\*\*\/)/.test(pattern) ? pattern : `**/${pattern.replace(/^\.\//, '')}`;
}

function foldersOf(glob: string): string[] {
  const segments = glob.replace(/\/(\*\*)?$/, '').split('/', MAX_FOLDERS);
  return segments
    .slice(0, -1)
    .flatMap((segment, index) =>
      /^(|~|\.\.|.*\*.*)$/.test(segment) ? [] : segments.slice(0, index + 1).join('/'),
    );
}
