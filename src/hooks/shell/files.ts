// The files that the steps of a line name, and what they do to them.
import path from 'node:path';
import { asGlob, expandBraces, UNKNOWN, WILD } from './expand';
import type { Word } from './line';
import { hasOption, optionValues } from './options';
import { type FileAction, isIn } from './programs';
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
  /** Why the line may not touch it after all, as the end of a sentence. */
  doubt?: string;
}

type Operand = Omit<NamedFile, 'folders'>;

const WRITING_CODE = /write|append|unlink|remove|rename|\brm|['"][wa]b?\+?['"]/i;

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
  const doubt = 'the line names such a file, and may pass the name on';
  return files.concat(
    steps.flatMap((step) => listedBy(step).map((name) => ({ name, folders: step.folders, writes, doubt }))),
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
  const recursive = hasOption(step, '-r -R --recursive');
  const named = (names: string[], writes: boolean, doubt?: string): Operand[] =>
    names.map((name) => ({ name, writes, recursive, doubt }));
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
  const { files, subcommands, textUnless } = step.program;
  const operands = valuesOf(step.operands);
  if (!subcommands) return [files, textUnless && !hasOption(step, textUnless) ? operands.slice(1) : operands];
  const [subcommand = '', ...rest] = operands;
  // `git rm --cached` leaves the file alone.
  if (subcommand === 'rm' && hasOption(step, '--cached')) return [undefined, []];
  const action = Object.entries(subcommands).find(([names]) => isIn(names, subcommand))?.[1];
  // A revision may stand before the name, as in `HEAD:.env`.
  return [action, rest.slice(subcommand === 'grep' ? 1 : 0).map((name) => name.replace(/^[^:/]{2,}:/, ''))];
}

/** As in `-d @file` and `-F name=@file`. */
function uploadsOf({ words }: Invocation): string[] {
  return words.flatMap(({ value }) => /^(?:-d|[\w-]+=)?@(.+)/.exec(value)?.[1] ?? []);
}

/** Nobody can tell what code in another language does, but a string in it may be a file's name. */
function inCode({ code, folders }: Step): NamedFile[] {
  if (!code) return [];
  const writes = WRITING_CODE.test(code);
  const doubt = 'code in the line names such a file';
  return (code.match(/(?<=['"])[\w./~-]+(?=['"])/g) ?? []).map((name) => ({ name, folders, writes, doubt }));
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
