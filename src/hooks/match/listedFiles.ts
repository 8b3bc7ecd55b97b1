// A line in which one program lists files and another prints them, as in `find . | xargs grep a`, is a search too.
import { isTrackedByGit } from '../../base/git';
import { getOrAdd, memoize } from '../../base/values';
import { UNKNOWN, WILD } from '../shell/expand';
import { filesGivenTo, gitCommandIn } from '../shell/files';
import type { SimpleCommand } from '../shell/line';
import { type Arguments, hasOption } from '../shell/options';
import { isIn } from '../shell/programs';
import type { Step } from '../shell/steps';
import {
  EVERY_LINE,
  placesInRepository,
  printsLines,
  queryOf,
  type Search,
  searchesBy,
  searchRoots,
  shellSearch,
} from './search';
import { ALL_FILES, type SearchGlob, searchGlob } from './searchGlobs';
import type { Disk } from './targets';

/** All the searches of a line, one by one, since a long line may hold more than can be checked. */
export function* searchesIn(steps: Step[], disk: Disk): Generator<Search> {
  const others = new Map<SimpleCommand, Step[]>();
  const readers: Step[] = [];
  for (const step of steps) {
    yield* shellSearch(step, disk);
    (printsUnknownFiles(step) ? readers : getOrAdd(others, step.command, () => [])).push(step);
  }
  const listOf = memoize((step: Step) => listedBy(step, disk));
  for (const reader of readers) {
    const query = reader.program.searches && { patterns: queryOf(reader).patterns };
    for (const command of [reader.command, ...reader.command.fedBy])
      for (const search of others.get(command)?.flatMap(listOf) ?? []) yield { ...search, ...query };
  }
}

function printsUnknownFiles(step: Step): boolean {
  const { files, quiet, searches } = step.program;
  return (
    files === 'read' &&
    (searches ? printsLines(step) : !quiet) &&
    filesGivenTo(step).some(({ name, writes }) => name === UNKNOWN && !writes)
  );
}

function listedBy(step: Step, disk: Disk): Search[] {
  if (step.name === 'find') return foundBy(step, disk);
  const lsFiles = gitCommandIn(step, 'ls-files');
  return lsFiles ? listedByGit(lsFiles, step.folders) : searchesBy(step, disk);
}

function listedByGit(args: Arguments, folders: string[]): Search[] {
  const hasOthers = hasOption(args, '-o --others');
  const seesIgnored =
    hasOthers && (!hasOption(args, '--exclude-standard') || hasOption(args, '-i --ignored'));
  const skipsTracked = hasOthers && !hasOption(args, '-c -m --cached --modified');
  const specs = args.operands.map(({ value }) => value);
  return folders
    .flatMap((folder) => placesInRepository(folder, specs, seesIgnored))
    .map(({ root, skips }) => ({
      root,
      patterns: EVERY_LINE,
      globs: [],
      skips: (file) => skips?.(file) || (skipsTracked && isTrackedByGit(file)),
    }));
}

function foundBy({ words, folders, program }: Step, disk: Disk): Search[] {
  const args = words.slice(1).map(({ value }) => value);
  const followsLinks = args.some((arg) => isIn('-L -follow', arg));
  while (isIn('-H -L -P', args[0] ?? '')) args.shift();
  const upTo = (isEnd: (arg: string) => boolean): string[] =>
    args.splice(0, args.some(isEnd) ? args.findIndex(isEnd) : args.length);
  const starts = upTo((arg) => /^[-(!]/.test(arg));
  const globs = globsIn(upTo((arg) => isIn(program.execs, arg)).map((arg) => arg.replaceAll(WILD, '')));
  return folders.flatMap((folder) =>
    searchRoots(folder, starts, disk).map((root) => ({ root, patterns: EVERY_LINE, globs, followsLinks })),
  );
}

/** What the tests of `find` say about names. Its other tests are taken to pass every file. */
function globsIn(tests: string[]): SearchGlob[] {
  const isNot = (arg = ''): boolean => isIn('! -not', arg);
  if (tests.some((arg, at) => arg.includes(UNKNOWN) || (isNot(arg) && tests[at + 1] === '('))) return [];
  const choices = tests
    .join('\n')
    .split(/\n-or?\n/)
    .map((choice) => choice.split('\n'))
    .filter((choice) => !choice.includes('-prune') || choice.some((arg) => arg.startsWith('-print')));
  const namesIn = (choice: string[], wanted: boolean): string[] =>
    choice.filter((_, at) => isIn('-name -iname', choice[at - 1] ?? '') && isNot(choice[at - 2]) !== wanted);
  const taken = choices.flatMap((choice) => {
    const names = namesIn(choice, true).map((name) => ({ ...searchGlob(name), only: 'files' as const }));
    return names.length > 0 ? names : ALL_FILES;
  });
  // Among several choices, another may take what one leaves out.
  const left = choices.length === 1 ? namesIn(choices.flat(), false) : [];
  return [...taken, ...left.map((text) => ({ text, takes: false, only: 'files' as const }))];
}
