// What a search would show. Only @hookline's own Grep leaves out the files that a rule names.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import type { ToolInput } from '../../api';
import { quietly } from '../../base/errors';
import { readContent } from '../../base/fileCache';
import { decodeText } from '../../base/files';
import { gitRootOf, isIgnoredByGit, isTrackedByGit } from '../../base/git';
import { realPath } from '../../base/paths';
import { shared, type Work } from '../../base/slices';
import { withinTimeLimit } from '../../base/timeLimit';
import { getOrAdd, uniqueBy } from '../../base/values';
import { isInstalled } from '../code/kinds';
import { MAX_FILE_BYTES } from '../limits';
import { asGlob, expandBraces, UNKNOWN, WILD } from '../shell/expand';
import { gitGrepIn } from '../shell/files';
import { hasOption, optionValues } from '../shell/options';
import type { Invocation, Step } from '../shell/steps';
import { fits } from './wildcard';

/** For all the searches of one call. */
export const MAX_SEARCHED_FILES = 200_000;
const PRINTS_NO_LINES =
  '-l -c -q --files --files-with-matches --files-without-match --name-only --count --quiet';
const EXCLUDING_PATHSPEC = /^:(?:[!^]|\(exclude\))/;
const TOP_PATHSPEC = /^:(?:\/|\([^)]*\btop\b)/;

/** A search through whole folders that prints the lines that it finds. */
export interface Search {
  root: string;
  /** Regular expressions. */
  patterns: string[];
  /** A name must fit one of these, if there are any. One that starts with `!` leaves files or folders out. */
  globs: string[];
  /** Whether it passes over a file for a reason that its globs do not show. */
  skips?: (file: string) => boolean;
}

export function grepSearch({ pattern, glob, output_mode }: ToolInput, root: string): Search[] {
  if (output_mode === 'files_with_matches' || output_mode === 'count') return [];
  return [
    {
      root,
      patterns: [String(pattern)],
      globs: typeof glob === 'string' ? [glob] : [],
    },
  ];
}

/** For `grep -r` and its kin. */
export function shellSearch(step: Step): Search[] {
  const grep = gitGrepIn(step) ?? step;
  const { searches, textUnless, globs } = grep.program;
  const isRecursive = searches === 'if told' ? isToldToRecurse(grep) : searches !== undefined;
  if (!isRecursive || hasOption(grep, PRINTS_NO_LINES)) return [];
  const values = (options?: string): string[] =>
    optionValues(grep, options).map(({ value }) => value.replaceAll(WILD, ''));
  const operands = grep.operands.map(({ value }) => value);
  const given = hasOption(grep, textUnless) ? values('-e --regexp') : operands.splice(0, 1);
  const isOpen =
    given.length === 0 || hasOption(grep, '-v --invert-match --not') || given.join().includes(UNKNOWN);
  const skipsHidden = searches === 'unless hidden' && !hasOption(grep, '-u -. --hidden --unrestricted');
  const places = step.folders.flatMap((folder): Place[] =>
    searches === 'repository'
      ? placesInRepository(grep, folder, operands)
      : (operands.length > 0 ? operands : ['.']).map((name) => ({ root: rootOf(folder, name) })),
  );
  const query = {
    // The empty pattern fits every line.
    patterns: isOpen ? [''] : given.map((text) => asRegex(text.replaceAll(WILD, ''), grep)),
    globs: [
      ...values(globs),
      ...[...values('--exclude --exclude-dir'), ...(skipsHidden ? ['.*'] : [])].map((glob) => `!${glob}`),
    ],
  };
  return uniqueBy(places, ({ root }) => root).map((place) => ({ ...place, ...query }));
}

function isToldToRecurse(grep: Invocation): boolean {
  return (
    hasOption(grep, '-r -R --recursive --dereference-recursive') ||
    optionValues(grep, '-d --directories').some(({ value }) => value.startsWith('rec'))
  );
}

type Place = Pick<Search, 'root' | 'skips'>;

/** The path up to the folder in which its first wildcard stands. */
function rootOf(folder: string, name: string): string {
  const wild = name.indexOf(WILD);
  return path.resolve(folder, wild < 0 ? name : path.dirname(name.slice(0, wild + 1)));
}

/** The operands of `git grep` are revisions and pathspecs, in which `*` also spans folders. */
function placesInRepository(grep: Invocation, folder: string, operands: string[]): Place[] {
  const specs = operands.map((name) => name.replaceAll(WILD, '').replace(/\?|\[[^[\]/]+\]/g, '*'));
  const unwanted = specs.flatMap((spec) =>
    EXCLUDING_PATHSPEC.test(spec) ? spec.replace(EXCLUDING_PATHSPEC, '') : [],
  );
  const included = specs.filter((spec) => !EXCLUDING_PATHSPEC.test(spec));
  const paths = included.filter((spec) => spec.includes('*') || existsSync(path.resolve(folder, spec)));
  // Any other magic, as in `:(icase)a`, may pick any file.
  const all = included.some((spec) => TOP_PATHSPEC.test(spec)) ? (gitRootOf(folder) ?? '.') : '.';
  const wanted =
    paths.length === 0 || included.some((spec) => spec.startsWith(':')) ? [all, ...paths] : paths;
  const seesIgnored =
    hasOption(grep, '--no-exclude-standard') ||
    (hasOption(grep, '--no-index') && !hasOption(grep, '--exclude-standard'));
  const skips = (file: string): boolean => {
    const picks = (spec: string): boolean =>
      [spec, `${spec}/*`].some((each) => fits(path.resolve(folder, each).split('*'), file));
    if (!wanted.some(picks) || unwanted.some(picks)) return true;
    return !seesIgnored && isIgnoredByGit(file) && !isTrackedByGit(file);
  };
  return wanted.map((spec) => ({ root: rootOf(folder, asGlob(spec)), skips }));
}

function asRegex(pattern: string, grep: Invocation): string {
  const syntax = hasOption(grep, '-E -P --extended-regexp --perl-regexp') ? undefined : grep.program.syntax;
  if (syntax === 'fixed' || hasOption(grep, '-F --fixed-strings'))
    return pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  if (syntax !== 'basic') return pattern;
  // There these characters are operators with a backslash, and stand for themselves without one.
  return pattern.replace(/\\([(){}+?|])|\\.|([(){}+?|])/g, (whole, operator?: string, plain?: string) =>
    plain ? `\\${plain}` : (operator ?? whole),
  );
}

/** A search, with the files that it goes through. They are listed once, and only if a rule asks for them. */
export interface ListedSearch extends Search {
  list: () => Work<{ files: string[]; isCut: boolean }>;
}

export function withListings(searches: Search[]): ListedSearch[] {
  const budget = { left: MAX_SEARCHED_FILES };
  const lists = new Map<string, ListedSearch['list']>();
  const listOf = (root: string): ListedSearch['list'] =>
    shared(function* () {
      return { files: yield* filesUnder(root, budget), isCut: budget.left < 0 };
    });
  return searches.flatMap((search) =>
    // A rule may name the files by where a link leads.
    [...new Set([search.root, realPath(search.root)])].map((root) => ({
      ...search,
      root,
      list: getOrAdd(lists, root, () => listOf(root)),
    })),
  );
}

/** Nearest first. It stops once the entries have overdrawn the budget. */
export function* filesUnder(root: string, budget: { left: number }): Work<string[]> {
  const files: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    yield;
    if (budget.left < 0) break;
    // If it cannot be listed, the search cannot enter it either.
    for (const entry of quietly(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      budget.left--;
      if (!entry.isDirectory()) files.push(folder + path.sep + entry.name);
      else if (!isInstalled(entry.name)) folders.push(folder + path.sep + entry.name);
    }
  }
  return files;
}

/** Whether the search may print a line of the file. What cannot be told counts as a yes. */
export function mayPrint({ root, patterns, globs, skips }: Search, file: string): boolean {
  const names = (glob: string, name: string): boolean => picomatch(glob, { dot: true })(name);
  const isPicked = (glob: string): boolean => {
    const name = glob.replace(/^[^{]*\//, '');
    return !name || name.includes('/') || names(name, path.basename(file));
  };
  const isFound = (): boolean => {
    const wanted = globs.filter((glob) => !glob.startsWith('!'));
    if (wanted.length > 0 && !wanted.some(isPicked)) return false;
    const unwanted = globs
      .filter((glob) => /^![^/]+$/.test(glob))
      .flatMap((glob) => expandBraces(glob.slice(1)));
    if (
      unwanted.some((glob) =>
        path
          .relative(root, file)
          .split(path.sep)
          .some((name) => names(glob, name)),
      )
    )
      return false;
    const content = readContent(file, MAX_FILE_BYTES);
    if (content?.kind !== 'read') return content?.kind === 'too-large';
    const text = decodeText(content.bytes);
    // Its own syntax has classes and anchors that mean something else here.
    return patterns.some(
      (pattern) =>
        /\[:|\\[AzpP<>]/.test(pattern) || text.includes(pattern) || new RegExp(pattern, 'im').test(text),
    );
  };
  return (withinTimeLimit(isFound) ?? true) && !skips?.(file);
}
