import type { Word } from './line';
import { isIn, type Program } from './programs';

export interface Option {
  name: string;
  value?: Word;
}

export interface Arguments {
  /** One for each letter of a bundle such as `-rf`. */
  options: Option[];
  operands: Word[];
}

/** Sorts a program's arguments into options and operands, as most programs do. */
export function readArguments(args: Word[], program: Program): Arguments {
  const { valued, input, globs, output, into, interpreter, wraps, files } = program;
  const takesValue = (name: string): boolean =>
    [valued, input, globs, output, into].some((list) => isIn(list, name));
  // What follows a script or a wrapped command is theirs.
  const passesOn = wraps !== undefined || (interpreter !== undefined && !files);
  const options: Option[] = [];
  const operands: Word[] = [];
  let ended = false;

  let index = 0;
  // An option is never taken for a value, since the table may be wrong about a subcommand's.
  const nextValue = (): Word | undefined =>
    /^-\S+$/.test(args[index + 1]?.value ?? '') ? undefined : args[++index];

  for (let word = args[0]; word; word = args[++index]) {
    const { value } = word;
    const equals = value.indexOf('=');
    if (!ended && equals > 0 && (value.startsWith('--') || takesValue(value.slice(0, equals)))) {
      options.push({ name: value.slice(0, equals), value: { ...word, value: value.slice(equals + 1) } });
    } else if (ended || !/^-[^\s]/.test(value)) {
      operands.push(word);
      ended ||= passesOn;
    } else if (value.startsWith('--') || value === '-.' || program.wordOptions || takesValue(value)) {
      options.push({ name: value, value: takesValue(value) ? nextValue() : undefined });
      if (isIn(program.paired, value)) index += 2;
      ended = value === '--';
    } else {
      for (let at = 1; /\w/.test(value.charAt(at)); at++) {
        const name = `-${value.charAt(at)}`;
        if (takesValue(name)) {
          const rest = value.slice(at + 1);
          options.push({ name, value: rest ? { ...word, value: rest } : nextValue() });
          break;
        }
        options.push({ name });
      }
    }
  }
  return { options, operands };
}

/** The values of the options in one of the table's lists. */
export function optionValues({ options }: Arguments, list: string | undefined): Word[] {
  return options.flatMap(({ name, value }) => (value && isIn(list, name) ? value : []));
}

export function hasOption({ options }: Arguments, list: string | undefined): boolean {
  return options.some(({ name }) => isIn(list, name));
}
