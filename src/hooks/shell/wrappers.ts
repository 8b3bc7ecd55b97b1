import { programName, type Word } from './line';
import { isIn, type Program, programCalled } from './programs';

export const MAX_WRAPPERS = 16;

/** A command, then what is left of it as each wrapper is taken off: `env A=1 git pull`, `git pull`. */
export function unwrap(words: Word[]): Word[][] {
  const stages: Word[][] = [];
  for (let rest = words; rest.length > 0 && stages.length < MAX_WRAPPERS;) {
    stages.push(rest);
    const program = programCalled(programName(rest[0]));
    rest = program.wraps === undefined ? [] : afterOptions(rest.slice(1), program).slice(program.wraps);
  }
  return stages;
}

/** The command that runs in the end. */
export function innermost(words: Word[]): Word[] {
  return unwrap(words).at(-1) ?? [];
}

/** The arguments from the first that is neither an option nor `NAME=value`. */
export function afterOptions(args: Word[], { valued, inert }: Program): Word[] {
  let index = 0;
  for (let word = args[0]; word && /^(-|\w+=)/.test(word.value); word = args[index]) {
    if (isIn(inert, word.value)) return [];
    index += takesNext(word.value, valued) ? 2 : 1;
  }
  return args.slice(index);
}

/** In a bundle such as `-Eu`, the first letter that takes a value gets the rest, or else the next word. */
function takesNext(option: string, valued: string | undefined): boolean {
  if (isIn(valued, option)) return true;
  const letters = /^-\w+$/.test(option) ? [...option] : [];
  return (
    letters.length > 0 && letters.findIndex((letter) => isIn(valued, `-${letter}`)) === letters.length - 1
  );
}

/** The command that a launcher runs: `tsx a.ts` for `npx tsx a.ts`. `mayGuess` also takes `yarn tsx a.ts`. */
export function launched(args: Word[], program: Program, mayGuess: boolean): Word[] {
  const { launches, launchesAny } = program;
  if (!launches) return [];
  const operands = afterOptions(args, program);
  if (launches === true) return operands;
  if (isIn(launches, operands[0]?.value ?? '')) return afterOptions(operands.slice(1), program);
  return mayGuess && launchesAny ? operands : [];
}
