import { programName, type SimpleCommand, type Word } from './line';
import { type Interpreter, isIn, LAUNCHER, programCalled } from './programs';
import { afterOptions, innermost, launched } from './wrappers';

/** A variable that stands for an interpreter, as in `${PYTHON:-python3}`. */
const INTERPRETER_VARIABLE =
  /\b(py|python|node|bash|shell|ruby|perl|bun|deno|tsx|interpreter|runtime)(\b|[\d_])/i;
const SCRIPT_NAME = /^[^@].*\.(py|[cm]?[jt]s|[jt]sx|rb|go|sh)$/;

/** The code that a simple command sets running. */
export interface Started {
  /** The program, if it is named by a path. */
  program?: Word;
  /** Files that an interpreter runs. */
  scripts: Word[];
  /** Names that stand for a script only once they are spelt out, and only if it exists. */
  guesses?: { word: Word; spell: (name: string) => string[] }[];
  /** The module that an interpreter runs: `pip` in `python -m pip`. */
  module?: Word;
  /** The folder that a wrapper moves to, which holds for the program too. */
  moved?: Word;
  /** The folder that a launcher moves to first. */
  directory?: Word;
  /** Code given as an argument. `shell` is set when it is shell code. */
  inline?: { code: Word; shell: boolean };
  /** An interpreter that takes its code from stdin. */
  readsStdin: boolean;
}

export function startedBy(command: SimpleCommand): Started {
  const words = innermost(command.words);
  const wrapping = command.words.slice(0, command.words.length - words.length);
  const moved = wrapping.find((_, index) => /^(-C|--chdir)$/.test(wrapping[index - 1]?.value ?? ''));
  const started = { moved, ...startedByWords(words) };
  if (!started.readsStdin) return started;
  const redirected = command.redirects.filter(({ operator }) => operator === '<').map(({ target }) => target);
  const piped = command.fedBy.flatMap(({ words }) => (programName(words[0]) === 'cat' ? words.slice(1) : []));
  return { ...started, scripts: [...started.scripts, ...redirected, ...piped] };
}

function startedByWords(words: Word[]): Started {
  const [first, ...args] = words;
  const program = first && (!first.literal || /[/\\]/.test(first.value)) ? first : undefined;
  const name = programName(first);
  if (name === 'eval' && args[0])
    return { scripts: [], inline: { code: args[0], shell: true }, readsStdin: false };

  const known = programCalled(name);
  if (known.interpreter) return { program, ...interpreted(known.interpreter, args) };

  const [operand] = first && interpreterIn(first) ? afterOptions(args, LAUNCHER) : [];
  if (operand) {
    return { program, scripts: [], guesses: [{ word: operand, spell: (file) => [file] }], readsStdin: false };
  }

  const rest = launched(args, known, true);
  if (!rest[0] || rest[0].value.startsWith('@')) return { program, scripts: [], readsStdin: false };
  const options = args.slice(0, args.length - rest.length);
  const directory = options.find((_, index) => isIn(known.chdir, options[index - 1]?.value ?? ''));
  const inner: Started = SCRIPT_NAME.test(rest[0].value)
    ? { scripts: [rest[0]], readsStdin: false }
    : startedByWords(rest);
  return { directory, ...inner, program: program ?? inner.program };
}

/** The interpreter that a variable is named after: `python` for `$PYTHON`. */
export function interpreterIn({ literal, value, text }: Word): string | undefined {
  return literal || value.includes('/') ? undefined : INTERPRETER_VARIABLE.exec(text)?.[1]?.toLowerCase();
}

export function interpreted(interpreter: Interpreter, args: Word[]): Started {
  const scripts: Word[] = [];
  for (let index = 0, word = args[0]; word; word = args[++index]) {
    const next = args[index + 1];
    if (next && interpreter.inline?.test(word.value)) {
      const shell = interpreter.shell === true;
      return { scripts, inline: { code: next, shell }, readsStdin: false };
    }
    if (next && interpreter.module?.test(word.value)) {
      const spell = (name: string): string[] =>
        ['.py', '/__main__.py'].map((ending) => name.replaceAll('.', '/') + ending);
      return { scripts, module: next, guesses: [{ word: next, spell }], readsStdin: false };
    }
    if (interpreter.noScript?.test(word.value)) return { scripts, readsStdin: word.value === '-s' };
    if (word.value === '-') break;
    if (next && interpreter.preload?.test(word.value)) {
      // Node also preloads packages by name, and those are no files of the project's.
      if (interpreter.noOperand || /^[.$/]/.test(next.value)) scripts.push(next);
      index++;
    } else if (interpreter.valued?.test(word.value)) index++;
    else if (!/^[-+]/.test(word.value) && !interpreter.noOperand) {
      const spell = (name: string): string[] =>
        SCRIPT_NAME.test(name) ? [] : (interpreter.implied ?? []).map((ending) => name + ending);
      return { scripts: [...scripts, word], guesses: [{ word, spell }], readsStdin: false };
    }
  }
  return { scripts, readsStdin: !interpreter.noOperand };
}
