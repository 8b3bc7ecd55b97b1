// The files that the steps of a line name, and what they do to them.
import path from 'node:path';
import { asGlob, expandBraces, UNKNOWN, WILD } from './expand';
import type { Word } from './line';
import { hasOption, optionValues, readArguments } from './options';
import { type FileAction, isIn, programCalled } from './programs';
import type { Invocation, Step } from './steps';

export interface NamedFile {
  /** May hold `UNKNOWN` and `WILD`. */
  name: string;
  folders: string[];
  writes: boolean;
  /** For where a copy or a move goes: the names that it brings, should this be a folder. */
  receives?: string[];
  /** The program is told to go into folders, so a name that is not there yet may be one. */
  recursive?: boolean;
  /** The program never goes into a folder. */
  flat?: boolean;
  /** It is only taken for a file's name if there is such a file. */
  ifExists?: boolean;
  /** Why the line may not touch it after all, as the end of a sentence. */
  doubt?: string;
}

type Operand = Omit<NamedFile, 'folders'>;

const WRITING_CODE = /(?<!std(out|err)\.)write|appendFile|unlink|remove|rename|\brm|['"][wa]b?\+?['"]/i;

export function filesNamedBy(steps: Step[]): NamedFile[] {
  const files = steps.flatMap((step) => [
    ...redirected(step),
    ...filesGivenTo(step).map((file) => ({ ...file, folders: step.folders })),
    ...inCode(step),
  ]);
  // A name that is only known later counts for nothing, unless the line itself may supply it.
  const unknown = files.filter(({ name }) => name.endsWith(UNKNOWN));
  if (unknown.length === 0) return files;
  const writes = unknown.some((file) => file.writes);
  const flat = unknown.every((file) => file.flat);
  const doubt = 'the line names such a file, and may pass the name on';
  const feeders = new Set(steps.flatMap(({ command }) => command.fedBy));
  // Names that only reach the screen are passed to nothing.
  const suppliers = steps.filter(
    ({ command, program }) => program.execs || feeders.has(command) || command.scope.parent?.parent,
  );
  return files.concat(
    suppliers.flatMap((step) =>
      listedBy(step).map((name) => ({ name, folders: step.folders, writes, flat, doubt })),
    ),
  );
}

function redirected({ redirects, folders }: Step): NamedFile[] {
  return redirects
    .filter(
      ({ operator, target }) =>
        operator !== '<<<' && !(operator.endsWith('&') && /^(\d+|-)$/.test(target.value)),
    )
    .map(({ operator, target }) => ({ name: target.value, folders, writes: operator.includes('>') }));
}

/** The files that a program's arguments name. */
export function filesGivenTo(step: Invocation): Operand[] {
  const { name: called, program, started } = step;
  const gitGrep = gitCommandIn(step, 'grep');
  if (gitGrep) return filesGivenTo(gitGrep);
  const recursive = hasOption(step, '-r -R --recursive');
  const named = (names: string[], writes: boolean, doubt?: string): Operand[] =>
    names.map((name) => ({ name, writes, recursive, flat: program.flat, doubt }));
  if (called.includes(UNKNOWN))
    return named(valuesOf(step.operands), false, 'the program is only known when the line runs');

  const inputs = valuesOf([...optionValues(step, program.input), ...(started?.scripts ?? [])]);
  const globs = valuesOf(optionValues(step, program.globs)).filter((glob) => !glob.startsWith('!'));
  const files: Operand[] = [
    ...named(inputs.concat(called === 'curl' ? uploadsOf(step) : []), false),
    ...globs.flatMap(filesPickedBy),
    ...named(valuesOf(optionValues(step, program.output)), true),
  ];
  const [action, operands] = actionOf(step);
  const inPlace = hasOption(step, program.inPlace);
  if (!action) return files;
  if (action === 'list') return files.concat(named(inPlace ? [UNKNOWN] : [], true));
  if (action === 'read' || action === 'write')
    return files.concat(named(operands, action === 'write' || inPlace));

  const target = optionValues(step, program.into)[0]?.value ?? (operands.length > 1 ? operands.pop() : '.');
  const receives = operands.map((source) => path.basename(source));
  return files.concat(named(operands, action === 'move'), { name: target ?? '.', writes: true, receives });
}

/** A subcommand of git as a program of its own, since `git grep` takes its arguments as grep does. */
export function gitCommandIn(
  { name, words, operands: [first] }: Invocation,
  subcommand: string,
): Invocation | undefined {
  if (name !== 'git' || first?.value !== subcommand) return undefined;
  const [own, program] = [words.slice(words.indexOf(first)), programCalled(`git-${subcommand}`)];
  return { words: own, name: `git-${subcommand}`, program, ...readArguments(own.slice(1), program) };
}

/** What a search's glob picks out. `*.ts` stands for a kind of name, and not for each file that has it. */
export function filesPickedBy(glob: string): Operand[] {
  return expandBraces(glob.replaceAll(WILD, '')).flatMap((each) => {
    const name = asGlob(each.replace(/^(\*\*)?\//, ''));
    if (!name.includes(WILD)) return { name, writes: false };
    const stem = name.replaceAll(`${WILD}*${WILD}`, '');
    const names = path.basename(name).startsWith(WILD) ? [stem] : [name, stem];
    return names.map((name) => ({ name, writes: false, doubt: 'the glob may pick out such a file' }));
  });
}

/** What it does, and to which of its operands. */
function actionOf(step: Invocation): [FileAction | undefined, string[]] {
  const { files, subcommands, textUnless, optionalVerbs, inPlace } = step.program;
  const operands = valuesOf(step.operands);
  // On macOS, `sed -i ''` gives the backup's suffix.
  if (operands[0] === '' ? hasOption(step, inPlace) : isIn(optionalVerbs, operands[0] ?? ''))
    operands.shift();
  if (!subcommands) return [files, textUnless && !hasOption(step, textUnless) ? operands.slice(1) : operands];
  const [subcommand = '', ...rest] = operands;
  // `git rm --cached` leaves the file alone.
  if (subcommand === 'rm' && hasOption(step, '--cached')) return [undefined, []];
  const action = Object.entries(subcommands).find(([names]) => isIn(names, subcommand))?.[1];
  // A revision may stand before the name, as in `HEAD:.env`.
  return [action, rest.map((name) => name.replace(/^([^:/]{2,})?:/, ''))];
}

/** As in `-d @file`, `-F name=<file` and `file:///path`. */
function uploadsOf({ words }: Invocation): string[] {
  return words.flatMap(({ value }) => /^(?:(?:-d)?@|[\w-]+=[@<]|file:\/\/)(.+)/.exec(value)?.[1] ?? []);
}

/** Nobody can tell what code in another language does, but a string in it may be a file's name. */
function inCode({ code, folders }: Step): NamedFile[] {
  if (!code) return [];
  const writes = WRITING_CODE.test(code);
  const doubt = 'code in the line names such a file';
  const names = code.match(/(?<=['"`])[\w./~-]+(?=['"`])/g) ?? [];
  return names.map((name) => ({ name, folders, writes, doubt, ifExists: !writes }));
}

/** The names that `echo`, `ls` or `find` may print. */
function listedBy({ program, words }: Step): string[] {
  if (program.files !== 'list') return [];
  const args = valuesOf(words.slice(1));
  const isLeftOut = (index: number): boolean =>
    /^(!|-not)$/.test(args[index - 2] ?? '') || args[index + 1] === '-prune';
  const end = args.findIndex((arg) => isIn(program.execs, arg));
  return args
    .slice(0, end < 0 ? undefined : end)
    .filter((arg, index) => !arg.startsWith('-') && !isLeftOut(index))
    .map((arg) => (program.execs ? asGlob(arg) : arg));
}

function valuesOf(words: Word[]): string[] {
  return words.map(({ value }) => value);
}
