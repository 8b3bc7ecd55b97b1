// What a search would show. Only @hookline's own Grep leaves out the files that a rule names.
import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import type { ToolInput } from '../../api';
import { quietly } from '../../base/errors';
import { readContent } from '../../base/fileCache';
import { decodeText } from '../../base/files';
import { gitRootOf, isIgnoredByGit, isTrackedByGit } from '../../base/git';
import { realPath } from '../../base/paths';
import { shared, type Work } from '../../base/slices';
import { withinTimeLimit } from '../../base/timeLimit';
import { addIfNew, getOrAdd, uniqueBy } from '../../base/values';
import { isInstalled } from '../code/kinds';
import { MAX_FILE_BYTES } from '../limits';
import { asGlob, UNKNOWN, WILD } from '../shell/expand';
import { gitCommandIn } from '../shell/files';
import { hasOption, optionValues } from '../shell/options';
import { isIn } from '../shell/programs';
import type { Invocation, Step } from '../shell/steps';
import {
  ALL_FILES,
  NO_HIDDEN_NAMES,
  type SearchGlob,
  searchGlob,
  type Selection,
  selects,
  typeGlob,
} from './searchGlobs';
import { asRegex, mayFind } from './searchPattern';
import type { Disk } from './targets';
import { fits } from './wildcard';

/** For all the searches of one call. */
export const MAX_SEARCHED_FILES = 200_000;
const MAX_SEARCHES = 2000;
/** A wildcard that fits more is taken for the whole folder that it stands in. */
const MAX_WILDCARD_ROOTS = 500;
/** As patterns: the empty one fits every line. */
export const EVERY_LINE = [''];
const PRINTS_NO_LINES =
  '-l -c -q --files --files-with-matches --name-only --count --count-matches --quiet --help --version --type-list';
const PRINTS_ANY_LINE = '-v --invert-match --not --passthru --passthrough';
const EXCLUDING_PATHSPEC = /^:(?:[!^]|\(exclude\))/;
const TOP_PATHSPEC = /^:(?:\/|\([^)]*\btop\b)/;

/** A search through whole folders that prints the lines that it finds. */
export interface Search extends Selection {
  /** Regular expressions. */
  patterns: string[];
  followsLinks?: boolean;
  /** Whether it passes over a file for a reason that its globs do not show. */
  skips?: (file: string) => boolean;
}

export function grepSearch(input: ToolInput, root: string, cwd: string): Search[] {
  const { pattern, glob, type, multiline, output_mode } = input;
  if (output_mode === 'files_with_matches' || output_mode === 'count') return [];
  const globs = typeof glob === 'string' ? readingsOf(glob) : [];
  return [
    {
      root,
      base: root === cwd ? cwd : undefined,
      patterns: [`${multiline ? '(?s)' : ''}${String(pattern)}`],
      globs: [...(typeof type === 'string' ? [typeGlob(type)] : []), ...globs.map(searchGlob)],
    },
  ];
}

/** Claude Code takes a glob for a list. Gemini CLI gives it to git, which holds it to whole paths and to folders. */
function readingsOf(glob: string): string[] {
  const listed = glob.match(/(?:\{[^{}]*\}|[^\s,{])+/g) ?? [];
  return [...(glob.startsWith('!') ? [] : [`./${glob}`, `${glob}/`]), ...listed];
}

/** For `grep -r` and its kin. */
export function shellSearch(step: Step, disk: Disk): Search[] {
  return printsLines(gitCommandIn(step, 'grep') ?? step) ? searchesBy(step, disk) : [];
}

export function printsLines(grep: Invocation): boolean {
  return !listsOthers(grep) && !hasOption(grep, PRINTS_NO_LINES);
}

function listsOthers(grep: Invocation): boolean {
  return (
    hasOption(grep, '--files-without-match') || (hasOption(grep, '-L') && !isIn(grep.program.follows, '-L'))
  );
}

/** Whether it prints lines or only names. */
export function searchesBy(step: Step, disk: Disk): Search[] {
  const grep = gitCommandIn(step, 'grep') ?? step;
  const { searches, follows, input, filters } = grep.program;
  if (searches === 'if told' ? !isToldToRecurse(grep) : searches === undefined) return [];
  const { patterns, operands } = queryOf(grep);
  if (filters && operands.length === 0 && !hasOption(grep, input) && readsPipe(step)) return [];
  const seesIgnored =
    hasOption(grep, '--no-exclude-standard') ||
    (hasOption(grep, '--no-index') && !hasOption(grep, '--exclude-standard'));
  // ripgrep holds its globs to a path as that was given.
  const climbs = operands.some((name) => name.includes('..'));
  const places = step.folders.flatMap((folder): Place[] =>
    searches === 'repository'
      ? placesInRepository(folder, operands, seesIgnored)
      : searchRoots(folder, operands, disk).map((root) => ({ root, base: climbs ? undefined : folder })),
  );
  const query = { patterns, globs: globsOf(grep), followsLinks: hasOption(grep, follows) };
  return uniqueBy(places, ({ root }) => root).map((place) => ({ ...place, ...query }));
}

/** What it looks for, and the operands that say where. */
export function queryOf(grep: Invocation): { patterns: string[]; operands: string[] } {
  const { textUnless, input } = grep.program;
  const operands = grep.operands.map(({ value }) => value);
  const given = hasOption(grep, textUnless) ? valuesIn(grep, '-e --regexp --match') : operands.splice(0, 1);
  const isOpen =
    given.length === 0 ||
    hasOption(grep, input) ||
    hasOption(grep, PRINTS_ANY_LINE) ||
    listsOthers(grep) ||
    given.join().includes(UNKNOWN);
  const lines = given.flatMap((text) => text.replaceAll(WILD, '').split('\n'));
  return { operands, patterns: isOpen ? EVERY_LINE : lines.map((text) => asRegex(text, grep)) };
}

function valuesIn(grep: Invocation, options?: string): string[] {
  return optionValues(grep, options).map(({ value }) => value.replaceAll(WILD, ''));
}

/** A wrapper such as `xargs` may keep the pipe to itself, and a substitution feeds a command without one. */
function readsPipe({ command, words, redirects }: Step): boolean {
  const written = [
    ...command.words,
    ...command.assignments.map(({ value }) => value),
    ...command.redirects.map(({ target }) => target),
  ];
  return (
    command.fedBy.length > 0 &&
    !command.input &&
    words[0]?.text === command.words[0]?.text &&
    !redirects.some(({ operator }) => operator.includes('<')) &&
    written.every(({ literal, text }) => literal || !/[(`]/.test(text))
  );
}

function globsOf(grep: Invocation): SearchGlob[] {
  const { searches, globs, types } = grep.program;
  const skipsHidden = searches === 'unless hidden' && !hasOption(grep, '-u -. --hidden --unrestricted');
  const given = grep.options.flatMap(({ name, value }): SearchGlob[] => {
    const text = value?.value.replaceAll(WILD, '');
    if (text === undefined) return [];
    if (isIn(globs, name)) return [text.includes(UNKNOWN) ? ALL_FILES : searchGlob(text)];
    // grep holds these to a name alone, and knows no braces.
    if (!isIn('--exclude --exclude-dir', name) || /[/{]/.test(text)) return [];
    return [{ text, takes: false, only: name === '--exclude' ? 'files' : 'folders' }];
  });
  // To grep, the first of these says what becomes of a file that none fits.
  const takesRest = grep.options.find(({ name }) => isIn('--include --exclude', name))?.name === '--exclude';
  return [
    ...(skipsHidden ? [NO_HIDDEN_NAMES] : []),
    ...(takesRest ? [ALL_FILES] : []),
    ...valuesIn(grep, types).map((type) => (hasOption(grep, '--type-add') ? ALL_FILES : typeGlob(type))),
    ...given,
  ];
}

function isToldToRecurse(grep: Invocation): boolean {
  return (
    hasOption(grep, '-r -R --recursive --dereference-recursive') ||
    optionValues(grep, '-d --directories').some(({ value }) => value.startsWith('rec'))
  );
}

type Place = Pick<Search, 'root' | 'base' | 'skips'>;

/** Where a program starts that is given these paths. With none, that is its own folder. */
export function searchRoots(folder: string, names: string[], disk: Disk): string[] {
  return (names.length > 0 ? names : ['.']).flatMap((name) => {
    // In some shells `**` spans folders.
    if (!name.includes(WILD) || name.replaceAll(WILD, '').includes('**')) return rootOf(folder, name);
    const found = disk.expand(path.resolve(folder, name));
    return disk.isExhausted || found.length > MAX_WILDCARD_ROOTS ? rootOf(folder, name) : found;
  });
}

/** The path up to the folder in which its first wildcard stands. */
function rootOf(folder: string, name: string): string {
  const wild = name.indexOf(WILD);
  return path.resolve(folder, wild < 0 ? name : path.dirname(name.slice(0, wild + 1)));
}

/** The operands of `git grep` are revisions and pathspecs, in which `*` also spans folders. */
export function placesInRepository(folder: string, operands: string[], seesIgnored: boolean): Place[] {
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
  const skips = (file: string): boolean => {
    const picks = (spec: string): boolean =>
      [spec, `${spec}/*`].some((each) => fits(path.resolve(folder, each).split('*'), file));
    if (!wanted.some(picks) || unwanted.some(picks)) return true;
    return !seesIgnored && isIgnoredByGit(file) && !isTrackedByGit(file);
  };
  return wanted.map((spec) => ({ root: rootOf(folder, asGlob(spec)), skips }));
}

interface Listing {
  files: string[];
  /** Where a file is, if a link leads to it. A rule may name it either way. */
  reals: Map<string, string>;
  isCut: boolean;
}

/** A search, with the files that it goes through. They are listed once, and only if a rule asks for them. */
interface ListedSearch extends Search {
  realRoot: string;
  list: () => Work<Listing>;
}

export interface Searches {
  listed: ListedSearch[];
  /** There are more than these. */
  isCut: boolean;
}

export function withListings(searches: Iterable<Search>): Searches {
  const budget = { left: MAX_SEARCHED_FILES };
  const places = new Map<string, Pick<ListedSearch, 'realRoot' | 'list'>>();
  const listed: ListedSearch[] = [];
  for (const search of searches) {
    if (listed.length === MAX_SEARCHES) return { listed, isCut: true };
    const { root, followsLinks } = search;
    const place = getOrAdd(places, `${followsLinks} ${root}`, () => ({
      realRoot: realPath(root),
      list: shared(() => filesUnder(root, budget, followsLinks)),
    }));
    listed.push({ ...search, ...place });
  }
  return { listed, isCut: false };
}

/** Nearest first. It stops once the entries have overdrawn the budget. */
export function* filesUnder(root: string, budget: { left: number }, followsLinks = false): Work<Listing> {
  const files: string[] = [];
  const reals = new Map<string, string>();
  const folders = [{ folder: root, real: realPath(root) }];
  const followed = new Set(folders.map(({ real }) => real));
  for (const { folder, real: realFolder } of folders) {
    yield;
    if (budget.left < 0) break;
    const [start, realStart] = [path.join(folder, path.sep), path.join(realFolder, path.sep)];
    // If it cannot be listed, the search cannot enter it either.
    for (const entry of quietly(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      budget.left--;
      const file = start + entry.name;
      const isLink = followsLinks && entry.isSymbolicLink();
      const real = isLink ? realPath(file) : start === realStart ? file : realStart + entry.name;
      if (!(isLink ? quietly(() => statSync(real)) : entry)?.isDirectory()) {
        files.push(file);
        if (real !== file) reals.set(file, real);
      } else if (!isInstalled(entry.name) && (!isLink || addIfNew(followed, real)))
        folders.push({ folder: file, real });
    }
  }
  return { files, reals, isCut: budget.left < 0 };
}

/** Whether the search may print a line of the file. What cannot be told counts as a yes. */
export function mayPrint(search: Search, file: string): boolean {
  const isFound = (): boolean => {
    if (!selects(search, file)) return false;
    const content = readContent(file, MAX_FILE_BYTES);
    if (content?.kind !== 'read') return content?.kind === 'too-large';
    const text = decodeText(content.bytes);
    return search.patterns.some((pattern) => mayFind(pattern, text));
  };
  return (withinTimeLimit(isFound) ?? true) && !search.skips?.(file);
}
