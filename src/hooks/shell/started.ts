import { programName, type SimpleCommand, type Word } from './line';
import { innermost } from './wrappers';

/** Launchers that find a program or a script and run it: `uv run guard.py`, `npx tsx guard.ts`. */
const LAUNCHERS =
  /^(npx|bunx|uvx|(uv|poetry|pipenv|pdm|hatch|rye|conda|mamba|micromamba|pixi|deno|go|bun|yarn) run|(pnpm|npm|yarn|bundle|mise|asdf) (exec|dlx|x)|bun|pnpm|yarn|deno)(?= )/;
const LAUNCHER_VALUED =
  /^(--with|--with-requirements|--python|--project|--directory|--package|-p|--from|--config|--env-file|--extra|--group|--cwd|--dir|-n|--name|--prefix)$/;
const DIRECTORY_OPTION = /^--(directory|cwd|dir)$/;
/** A variable that stands for an interpreter, as in `${PYTHON:-python3}`. */
const INTERPRETER_VARIABLE =
  /\b(py|python|node|bash|shell|ruby|perl|bun|deno|tsx|interpreter|runtime)(\b|[\d_])/i;
const SCRIPT_NAME = /^[^@].*\.(py|[cm]?[jt]s|[jt]sx|rb|go|sh)$/;

/** The code that a simple command sets running. */
interface Started {
  /** The program, if it is named by a path. */
  program?: Word;
  /** Files that an interpreter runs. */
  scripts: Word[];
  /** Names that stand for a script only once they are spelt out, and only if it exists. */
  guesses?: { word: Word; spell: (name: string) => string[] }[];
  /** The folder that a launcher moves to first. */
  directory?: Word;
  /** Code given as an argument. `shell` is set when it is shell code. */
  inline?: { code: Word; shell: boolean };
  /** An interpreter that takes its code from stdin. */
  readsStdin: boolean;
}

export function startedBy(command: SimpleCommand): Started {
  const started = startedByWords(innermost(command.words));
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

  const interpreter = interpreterNamed(name);
  if (interpreter) return { program, ...interpreted(interpreter, args) };

  const operands = afterOptions(args);
  const [operand] = operands;
  if (first && operand && standsForInterpreter(first)) {
    return { program, scripts: [], guesses: [{ word: operand, spell: (file) => [file] }], readsStdin: false };
  }

  const launcher = LAUNCHERS.exec(`${name} ${operand?.value ?? ''} `)?.[0];
  const rest = launcher ? afterOptions(launcher.includes(' ') ? operands.slice(1) : operands) : [];
  if (!rest[0] || rest[0].value.startsWith('@')) return { program, scripts: [], readsStdin: false };
  const options = args.slice(0, args.length - rest.length);
  const directory = options.find((_, index) => DIRECTORY_OPTION.test(options[index - 1]?.value ?? ''));
  const inner: Started = SCRIPT_NAME.test(rest[0].value)
    ? { scripts: [rest[0]], readsStdin: false }
    : startedByWords(rest);
  return { directory, ...inner, program: program ?? inner.program };
}

function standsForInterpreter({ literal, value, text }: Word): boolean {
  return !literal && !value.includes('/') && INTERPRETER_VARIABLE.test(text);
}

function afterOptions(words: Word[]): Word[] {
  let index = 0;
  for (let word = words[0]; word?.value.startsWith('-'); word = words[index]) {
    index += LAUNCHER_VALUED.test(word.value) ? 2 : 1;
  }
  return words.slice(index);
}

function interpreted(interpreter: Interpreter, args: Word[]): Started {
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
      return { scripts, guesses: [{ word: next, spell }], readsStdin: false };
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

/** How a program that runs code takes its arguments. */
interface Interpreter {
  names: RegExp;
  /** Its inline code can be read as a shell line. */
  shell?: boolean;
  /** Options followed by code to run in place of a script. */
  inline?: RegExp;
  /** Options with which no script of ours runs: syntax checks, say. */
  noScript?: RegExp;
  /** Options followed by a file that runs as well. */
  preload?: RegExp;
  /** Other options that take the next word. */
  valued?: RegExp;
  /** The first operand is a script only after a `preload` option. */
  noOperand?: boolean;
  /** Endings that it adds to a script's name by itself. */
  implied?: string[];
  /** The option followed by a module, which is looked for in the working directory first. */
  module?: RegExp;
}

const INTERPRETERS: Interpreter[] = [
  {
    names: /^(ba|z|da|k|fi)?sh$/,
    shell: true,
    inline: /^-[a-z]*c[a-z]*$/,
    noScript: /^-[ns]$/,
    valued: /^[-+][a-z]*[oO]$/,
  },
  { names: /^(source|\.|Rscript|osascript|swift|lua|luajit|tclsh|elixir)$/, inline: /^-e$/ },
  {
    names: /^(python[\d.]*|pypy3?|py)$/,
    inline: /^-[a-zA-Z]*c$/,
    module: /^-[a-zA-Z]*m$/,
    valued: /^-[WX]$/,
  },
  {
    names: /^(node|nodejs|tsx|ts-node|zx)$/,
    inline: /^(-e|-p|-pe|--eval|--print)$/,
    noScript: /^(-c|--check|--test|--run)$/,
    implied: ['.js', '/index.js', '.ts'],
    preload: /^(-r|--require|--import|--loader)$/,
    valued: /^(--env-file|--tsconfig|--project|--conditions|--disable-warning)$/,
  },
  { names: /^(ruby|perl)$/, inline: /^-[a-z]*[eE]$/, noScript: /^-w?c$/, valued: /^-[Ir]$/ },
  { names: /^php$/, inline: /^-r$/, noScript: /^-l$/, valued: /^-[cd]$/ },
  {
    names: /^(pwsh|powershell)$/i,
    shell: true,
    inline: /^-c(ommand)?$/i,
    valued: /^-(ex\w*|ep|win\w*|wo\w*|inp\w*|out\w*)$/i,
  },
  { names: /^([gm]?awk|jq|sed)$/, preload: /^(-[a-z]*f|--from-file|--file)$/, noOperand: true },
];

function interpreterNamed(name: string): Interpreter | undefined {
  return INTERPRETERS.find(({ names }) => names.test(name));
}
