// What a line will run: each program with its arguments filled in, behind whatever starts it.
import { existsSync } from 'node:fs';
import { hasBraces, isPlain, UNKNOWN, valuesOf, type Variables, WILD } from './expand';
import { MAX_REREADINGS, powerShellAsBash } from './hookLine';
import { literalWord, parseShell, programName, type ShellLine, type SimpleCommand, type Word } from './line';
import { type Arguments, optionValues, readArguments } from './options';
import { isIn, type Program, programCalled } from './programs';
import { interpreted, interpreterIn, type Started } from './started';
import { changesFolder, ShellState, type Surroundings, within } from './state';
import { afterOptions, launched, MAX_WRAPPERS } from './wrappers';

/** A program and its arguments. The values of its words may hold `UNKNOWN` and `WILD`. */
export interface Invocation extends Arguments {
  words: Word[];
  name: string;
  program: Program;
  /** What it runs, if it is an interpreter. */
  started?: Started;
}

/** An invocation at its place in a line. `sudo rm a` is two steps. */
export interface Step extends Invocation {
  /** Its code, if that is neither a file nor shell code. */
  code?: string;
  redirects: SimpleCommand['redirects'];
  /** Where it may run, likeliest first. */
  folders: string[];
  command: SimpleCommand;
}

export interface Steps {
  steps: Step[];
  /** Why there may be more, as the end of a sentence. */
  unreadable?: string;
}

type Setting = Pick<Step, 'command' | 'redirects' | 'folders'> & { depth: number };

/** Leaves a short line room for the values of its variables. */
const SPARE_CHARS = 64 * 1024;
const SOMETHING: Word = { text: '"$_"', value: UNKNOWN, literal: false };

export function stepsOf(line: ShellLine, length: number, surroundings: Surroundings): Steps {
  const reader = new StepReader(new ShellState(surroundings), length * MAX_REREADINGS + SPARE_CHARS);
  reader.readLine(line, [surroundings.cwd], 0);
  return { steps: reader.steps, unreadable: reader.unreadable };
}

export function invocationOf(words: Word[]): Invocation {
  const [first, ...args] = words;
  const name = (first?.value === UNKNOWN && interpreterIn(first)) || programName(first);
  const program = programCalled(name);
  const started = program.interpreter && interpreted(program.interpreter, args);
  const { options, operands } = readArguments(args, program);
  return { words, name, program, started, options, operands };
}

class StepReader {
  readonly steps: Step[] = [];
  unreadable?: string;

  constructor(
    private readonly state: ShellState,
    private charsLeft: number,
  ) {}

  readLine({ commands, error }: ShellLine, start: string[], depth: number): void {
    const { state } = this;
    if (error !== undefined) this.unreadable ??= 'the line cannot be parsed';
    let top = commands[0]?.scope;
    while (top?.parent) top = top.parent;
    if (top) state.move(top, start);

    for (const command of commands) {
      if (this.charsLeft < 0) return;
      const folders = state.enter(command.scope);
      const redirects = command.redirects.flatMap(({ operator, target }) =>
        valuesOf(target, state.variables).map((value) => ({ operator, target: { ...target, value } })),
      );
      const variants = this.fill(command.words);
      state.assign(command);
      for (const words of variants) this.readWords(words, { command, redirects, folders, depth });
    }
  }

  /** The words as the program gets them: once for each value that a variable may have. */
  private fill(words: Word[]): Word[][] {
    const choices: Word[][][] = [];
    for (const word of words) {
      const fields = fieldsOf(word, this.state.variables);
      if (!word.literal && !this.spend(fields.flat())) return [];
      choices.push(fields);
    }
    const count = choices.reduce((most, { length }) => Math.max(most, length), 1);
    return Array.from({ length: count }, (_, index) =>
      choices.flatMap((each) => each[index] ?? each[0] ?? []),
    );
  }

  private spend(words: Word[], depth = 0): boolean {
    for (const { value } of words) this.charsLeft -= value.length + 1;
    if (this.charsLeft >= 0 && depth <= MAX_WRAPPERS) return true;
    this.unreadable ??= 'the line is too intricate to follow';
    return false;
  }

  private readWords(words: Word[], { depth, ...setting }: Setting): void {
    if (!this.spend(words, depth)) return;
    const step: Step = Object.assign(invocationOf(words), setting);
    const { name, program, started } = step;
    for (const { value } of optionValues(step, program.chdir)) step.folders = within(step.folders, [value]);
    this.steps.push(step);
    if (changesFolder(words) || name === 'popd') this.changeFolder(step);

    const inner = { ...setting, folders: step.folders, depth: depth + 1 };
    const commands = commandsRunBy(step).filter(({ length }) => length > 0);
    for (const command of commands) this.readWords(command, inner);
    const code = this.codeRunBy(step, commands[0]?.[0]);
    if (started && !program.interpreter?.shell) step.code = code;
    else if (code && this.spend([literalWord(code)], depth)) {
      const source = code.replaceAll(UNKNOWN, '${_}').replaceAll(WILD, '');
      const isPowerShell = /^(pwsh|powershell|cmd)$/i.test(name);
      this.readLine(parseShell(isPowerShell ? powerShellAsBash(source) : source), step.folders, depth + 1);
    }
  }

  private changeFolder({ name, operands, folders, command }: Step): void {
    const { state } = this;
    const target = operands.at(-1)?.value ?? (name === 'cd' ? state.variables.get('HOME')?.[0] : '-');
    const before = state.variables.get('OLDPWD') ?? folders;
    const after = target && target !== '-' ? within(folders, [target]) : before;
    state.variables.set('OLDPWD', folders);
    this.spend(after.map(literalWord));
    // A `cd` that is skipped or fails leaves the line where it was.
    const mayStay = command.optional || !existsSync(after[0] ?? '');
    state.move(command.scope, mayStay ? [...after, ...folders] : after);
  }

  /** Code that it is given as an argument or on stdin. `wrapped` starts the command that it runs, if any. */
  private codeRunBy({ words, program, started, command }: Step, wrapped?: Word): string | undefined {
    const { evaluates } = program;
    const args = words.slice(1);
    if (evaluates === true) return isSetup(args, command) ? undefined : textOf(afterOptions(args, program));
    if (evaluates) {
      const at = args.findIndex(({ value }) => isIn(evaluates, value));
      // In `npx jest -c a`, the option is the wrapped command's.
      return at < 0 || (wrapped && at > args.indexOf(wrapped)) ? undefined : textOf(args.slice(at + 1));
    }
    if (started?.inline) {
      const rest = args.slice(args.indexOf(started.inline.code));
      if (/^(pwsh|powershell)$/i.test(programName(words[0]))) return textOf(rest);
      const [code, ...parameters] = rest.slice(
        Math.max(
          0,
          rest.findIndex(({ value }) => !value.startsWith('-')),
        ),
      );
      // In `sh -c '…' name a b`, the code gets the rest as $0, $1 and so on.
      parameters.slice(0, 10).forEach(({ value }, index) => this.state.variables.set(String(index), [value]));
      return code?.value;
    }
    const isPiped = started?.readsStdin || /^(<\(|\/dev\/stdin$)/.test(started?.scripts[0]?.text ?? '');
    return isPiped ? this.stdinOf(command) : undefined;
  }

  /** Undefined if it is a file or the terminal. */
  private stdinOf(command: SimpleCommand): string | undefined {
    if (command.input) return valuesOf(command.input, this.state.variables).join('\n');
    const feeder = command.fedBy.at(-1);
    if (!feeder) return undefined;
    const name = programName(feeder.words[0]);
    if (name === 'cat') return feeder.input || feeder.words.length === 1 ? this.stdinOf(feeder) : undefined;
    const args = (this.fill(feeder.words)[0] ?? []).slice(1).map(({ value }) => value);
    return printedBy(name, args).replaceAll('\\n', '\n');
  }
}

/** As in `eval "$(pyenv init -)"`, which is no more in doubt than a script is. */
function isSetup(args: Word[], { fedBy }: SimpleCommand): boolean {
  return (
    args.every(({ text }) => /^"?\$\([^()]+\)"?$/.test(text)) &&
    fedBy.length > 0 &&
    fedBy.every(({ words }) => programCalled(programName(words[0])).printsSetup)
  );
}

function printedBy(name: string, args: string[]): string {
  if (name === 'echo') return args.join(' ').replace(/^(-[neE]+ )+/, '');
  if (name !== 'printf') return UNKNOWN;
  const [format = '', ...rest] = args;
  return [format.replace(/%[sb]/g, () => rest.shift() ?? ''), ...rest].join('\n');
}

/** The ways that a word may come out, each as the words that the shell splits it into. */
function fieldsOf(word: Word, variables: Variables): Word[][] {
  const values = valuesOf(word, variables);
  const toField = (value: string): Word => ({ text: word.text, value, literal: isPlain(value) });
  if (hasBraces(word)) return [values.map(toField)];
  return values.map((value) =>
    (isUnquoted(word) ? value.split(/\s+/).filter(Boolean) : [value]).map(toField),
  );
}

/** Whether the shell splits what a variable in it holds. */
export function isUnquoted({ text }: Word): boolean {
  return /^(\$[^'"]|`)/.test(text);
}

/** The commands that it is given as words. */
function commandsRunBy({ words, name, program, started }: Step): Word[][] {
  const args = words.slice(1);
  const skipped = program.wraps ?? program.carries;
  if (skipped !== undefined) {
    const command = afterOptions(args, program).slice(skipped);
    if (name !== 'xargs' || command.length === 0) return [command];
    const filled = command.map(withFoundName);
    return [filled.some((word, index) => word !== command[index]) ? filled : [...command, SOMETHING]];
  }
  const execs = program.execs ? execsIn(args, program.execs) : [];
  if (execs.length > 0) return execs;
  const script = program.interpreter?.noOperand ? undefined : (started?.module ?? started?.scripts.at(-1));
  if (script) return script.literal ? [args.slice(args.indexOf(script))] : [];
  // Without a subcommand nothing is guessed, or `pnpm rm a` would count as `rm a`.
  return [launched(args, program, false)];
}

function execsIn(args: Word[], options: string): Word[][] {
  const commands: Word[][] = [];
  let open: Word[] | undefined;
  for (const word of args) {
    if (open && /^[;+]$/.test(word.value)) open = undefined;
    else if (open) open.push(withFoundName(word));
    else if (isIn(options, word.value)) commands.push((open = []));
  }
  return commands;
}

/** `find` and `xargs` put a name in place of `{}`. */
function withFoundName(word: Word): Word {
  return word.value.includes('{}') ? { ...SOMETHING, value: word.value.replaceAll('{}', UNKNOWN) } : word;
}

function textOf(words: Word[]): string {
  return words.map(({ value }) => value).join(' ');
}
