// What a search would show. Only @hookline's own Grep leaves out the files that a rule names.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import type { ToolInput } from '../../api';
import { readContent } from '../../base/fileCache';
import { decodeText } from '../../base/files';
import { withinTimeLimit } from '../../base/timeLimit';
import { isInstalled } from '../code/kinds';
import { MAX_FILE_BYTES } from '../limits';
import { expandBraces, UNKNOWN, WILD } from '../shell/expand';
import { hasOption, optionValues } from '../shell/options';
import type { Step } from '../shell/steps';

/** Nearest first, so that a large project costs little and its top is always seen. */
const MAX_FILES = 20_000;
const MAX_ROOTS = 16;

/** A search through whole folders that prints the lines that it finds. */
export interface Search {
  root: string;
  files: string[];
  patterns: string[];
  /** A name must fit one of these, if there are any. One that starts with `!` leaves files or folders out. */
  globs: string[];
}

export function grepSearch({ pattern, glob, output_mode }: ToolInput, root: string): Search[] {
  if (output_mode === 'files_with_matches' || output_mode === 'count') return [];
  return [
    {
      root,
      files: filesUnder(root),
      patterns: [String(pattern)],
      globs: typeof glob === 'string' ? [glob] : [],
    },
  ];
}

/** For `grep -r` and its kin. */
export function shellSearch(step: Step): Search[] {
  const { searches, textUnless, globs } = step.program;
  const isRecursive = searches === 'always' || (searches && hasOption(step, '-r -R --recursive'));
  if (!isRecursive || hasOption(step, '-l -c -q --files --files-with-matches --count --quiet')) return [];
  const values = (options?: string): string[] =>
    optionValues(step, options).map(({ value }) => value.replaceAll(WILD, ''));
  const operands = step.operands.map(({ value }) => value);
  const given = hasOption(step, textUnless) ? values('-e --regexp') : operands.splice(0, 1);
  // The empty pattern fits every line.
  const isOpen = given.length === 0 || hasOption(step, '-v --invert-match') || given.join().includes(UNKNOWN);
  const skipsHidden = searches === 'always' && !hasOption(step, '-u -. --hidden --unrestricted');
  const roots = step.folders.flatMap((folder) =>
    (operands.length > 0 ? operands : ['.']).map((name) =>
      path.resolve(folder, name.includes(WILD) ? '.' : name),
    ),
  );
  return [...new Set(roots)].slice(0, MAX_ROOTS).map((root) => ({
    root,
    files: filesUnder(root),
    // In grep's basic syntax, `\|` is a choice.
    patterns: isOpen ? [''] : given.flatMap((text) => text.replaceAll(WILD, '').split('\\|')),
    globs: [
      ...values(globs),
      ...[...values('--exclude --exclude-dir'), ...(skipsHidden ? ['.*'] : [])].map((glob) => `!${glob}`),
    ],
  }));
}

export function filesUnder(root: string): string[] {
  const files: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    if (files.length + folders.length > MAX_FILES) break;
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        if (!entry.isDirectory()) files.push(folder + path.sep + entry.name);
        else if (!isInstalled(entry.name)) folders.push(folder + path.sep + entry.name);
      }
    } catch {
      // The search cannot enter it either.
    }
  }
  return files;
}

/** Whether the search may print a line of the file. What cannot be told counts as a yes. */
export function mayPrint({ root, patterns, globs }: Search, file: string): boolean {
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
  try {
    return withinTimeLimit(isFound) ?? true;
  } catch {
    return true;
  }
}
