// Holds a pattern such as `git push -f *` to the steps of a line.
import type { SyntaxNode } from 'unbash';
import { getOrAdd, memoize } from '../../base/values';
import { UNKNOWN, WILD } from '../shell/expand';
import { literalWord, programName, type ShellLine, type Word } from '../shell/line';
import { type Option, readArguments } from '../shell/options';
import { isIn, programCalled } from '../shell/programs';
import { isUnquoted, type Step, type Steps } from '../shell/steps';
import { innermost } from '../shell/wrappers';
import { anyFit, type Fit } from './fit';
import { fits, mayFit } from './wildcard';

const MAX_PATTERNS = 5000;
const UNKNOWN_OPTION = { doubt: 'an option before the subcommand may take a value' };
const UNKNOWN_WORD = { doubt: 'part of the command is only known when it runs' };
/** A variable that says by its name that it holds options. */
const OPTIONS_VARIABLE = /flag|opt|arg|force|\$\{?[@*]/i;

/** A pattern's readings, each split at every `*`. */
type Forms = string[][];

interface CommandPattern {
  forms: Forms;
  /** A pattern with an operator in it, such as `curl * | sh`, can only mean the line or one of its pipelines. */
  spansCommands: boolean;
  /** Absent if the first word has a `*`. */
  program?: string;
  /** The program and its operands, without the options. */
  operands: Forms;
  /** The operands that stand before the first `*`. */
  fixedOperands: string[];
  options: Forms;
  /** Whether a command may have further options. */
  open: boolean;
}

/** A line, ready for any number of patterns. */
export class CommandLine {
  private readonly byName = new Map<string, Step[]>();
  private readonly unnamed: Step[] = [];
  private readonly partsOf = memoize((step: Step) => partsOf(step, this.home));
  private joined?: string[];

  constructor(
    private readonly source: string,
    readonly reading: Steps,
    private readonly home: string,
  ) {
    for (const step of reading.steps) {
      if (step.name.includes(UNKNOWN) || step.name.includes(WILD)) this.unnamed.push(step);
      for (const name of namesOf(step)) getOrAdd(this.byName, name, () => []).push(step);
    }
  }

  fits(text: string): Fit {
    const { unreadable } = this.reading;
    return this.stepsFit(patternOf(text)) || (unreadable !== undefined && { doubt: unreadable });
  }

  private stepsFit(pattern: CommandPattern): Fit {
    const { program, forms, spansCommands } = pattern;
    if (spansCommands) {
      this.joined ??= joinedSpellings(this.source, this.reading.steps);
      return this.joined.some((text) => fitsAny(forms, text));
    }
    if (program === undefined) {
      return (
        anyFit(this.reading.steps, (step) => this.stepFits(pattern, step, step.name) === true) ||
        (this.unnamed.some(isWhollyUnknown) && UNKNOWN_WORD)
      );
    }
    return (
      anyFit(this.byName.get(program) ?? [], (step) => this.stepFits(pattern, step, program)) ||
      (this.unnamed.some((step) => this.unnamedMayFit(pattern, step, program)) && UNKNOWN_WORD)
    );
  }

  /** Its program may be the pattern's, or a wrapper as in `$SUDO git push`. */
  private unnamedMayFit(pattern: CommandPattern, step: Step, program: string): boolean {
    const rest = step.words.slice(1).map(({ value }) => value);
    if (isWhollyUnknown(step) || fitsAny(pattern.forms, rest.join(' '))) return true;
    // `app-$VERSION` and `test_*` are not `rm`.
    const known = step.name.split(WILD).flatMap((piece, index) => (index % 2 ? [] : piece.split(UNKNOWN)));
    return fits(known, programName(literalWord(program))) && this.stepFits(pattern, step, program) !== false;
  }

  /** Whether it fits as written, or with its options in any order and place. */
  private stepFits(pattern: CommandPattern, step: Step, name: string): Fit {
    if (spellingsOf(step).some((text) => fitsAny(pattern.forms, text))) return true;
    const { options, operands } = this.partsOf(step);
    if (!pattern.open && options.length > 0) return false;
    const hasOptions = pattern.options.every((wanted) => options.some((option) => fits(wanted, option)));
    const text = name + operands;
    if (hasOptions && fitsAny(pattern.operands, text)) return true;
    if (hasOptions && fitsAny(pattern.operands, name + operandText(withoutValues(step, pattern), this.home)))
      return UNKNOWN_OPTION;
    if (step.words.slice(1).every(({ literal }) => literal)) return false;

    const certain = step.operands.filter(
      (word, index) => !mayBeOptions(word, index <= pattern.fixedOperands.length),
    );
    if (!hasOptions && certain.length === step.operands.length && !step.words.some(isUnknownOption))
      return false;
    const last = step.operands.at(-1);
    const texts = [text, name + operandText(certain, this.home)];
    const may = (form: string[]): boolean =>
      texts.some((each) => mayFit(form, each, !!last && isUnquoted(last)));
    return pattern.operands.some(may) && UNKNOWN_WORD;
  }
}

/** Its operands, less those that may be the value of an option that the table lacks: `x` in `npm --tag x publish`. */
function withoutValues({ words, operands, program }: Step, { fixedOperands }: CommandPattern): Word[] {
  // The table has all that can stand before the subcommands that it lists.
  if (program.subcommands || fixedOperands.length === 0) return operands;
  const loose = new Set(
    words.filter(({ value }, at) => value.startsWith('+') || /^-[\w-]*\w$/.test(words[at - 1]?.value ?? '')),
  );
  // In `npm --silent run ci`, `ci` is a script.
  const subcommands = [...fixedOperands, 'run'];
  return operands.filter((word) => !loose.has(word) || subcommands.includes(word.value));
}

/** Such as `$CMD`, or the code that `eval` gets from a substitution. */
function isWhollyUnknown({ words }: Step): boolean {
  return words.every(({ value }) => value === UNKNOWN);
}

/** In `git push $A origin $B`, only `$A` stands where options do. */
function mayBeOptions(word: Word, comesFirst: boolean): boolean {
  return word.value === UNKNOWN && ((comesFirst && isUnquoted(word)) || OPTIONS_VARIABLE.test(word.text));
}

function isUnknownOption({ value }: Word): boolean {
  return value.startsWith('-') && value.endsWith(UNKNOWN) && !value.includes('=');
}

/** What a pattern may call its program. */
function namesOf({ words: [first], name, program }: Step): Set<string> {
  if (!first) return new Set();
  const folded = process.platform === 'linux' ? name : name.toLowerCase();
  // `npx cowsay@1` runs `cowsay`.
  const bare = name.replace(/(?<=.)@.*/s, '');
  return new Set([tidy(first.text), tidy(first.value), name, folded, bare, program.called ?? name]);
}

/** With and without its quotes, the path to its program, and its redirections. */
const spellingsOf = memoize((step: Step): string[] => {
  const args = step.words
    .slice(1)
    .map(({ value }) => ` ${value}`)
    .join('')
    .replaceAll(WILD, '');
  const written = step.words.map(({ text }) => text).join(' ');
  const plain = [step.words[0]?.value ?? '', ...namesOf(step)].map((name) => name + args);
  const redirects = step.redirects.map(({ operator, target }) => ` ${operator} ${target.value}`).join('');
  return [written, ...plain, ...(redirects ? plain.map((text) => text + redirects) : [])];
});

/** The line, its pipelines, and each step, alone and behind the one that feeds it. */
function joinedSpellings(source: string, steps: Step[]): string[] {
  const spell = (words: Word[]): string =>
    [programName(words[0]), ...words.slice(1).map(({ value }) => value)].join(' ');
  const written = [source, ...source.split(/&&|\|\||[;\n]/)].map((text) => text.trim().replace(/\s+/g, ' '));
  return written.concat(
    steps.flatMap((step) => {
      const feeder = step.command.fedBy.at(-1);
      return spellingsOf(step).concat(
        feeder ? `${spell(innermost(feeder.words))} | ${spell(step.words)}` : [],
      );
    }),
  );
}

function partsOf(
  { options, operands, program }: Step,
  home: string,
): { options: string[]; operands: string } {
  const groups = program.synonyms?.filter(
    (group) => group.startsWith('-') || group.startsWith(`${operands[0]?.value} `),
  );
  const spellings = ({ name, value }: Option): string[] =>
    (groups?.find((group) => isIn(group, name))?.match(/(?<!\S)-\S+/g) ?? [name]).flatMap((each) =>
      value ? [each, `${each}=${value.value}`] : [each],
    );
  // Where it runs is no part of what it does: `git -C a status` is `git status`.
  const own = options.filter(({ name }) => !isIn(program.chdir, name));
  return { options: own.flatMap(spellings), operands: operandText(operands, home) };
}

function operandText(operands: Word[], home: string): string {
  const shorten = (value: string): string =>
    `${value}/`.startsWith(`${home}/`) ? `~${value.slice(home.length)}` : value;
  return operands.map(({ value }) => ` ${tidy(shorten(value.replaceAll(WILD, '')))}`).join('');
}

/** `./build/` as `build`. */
function tidy(word: string): string {
  return word.includes('*') ? word : word.replace(/^\.\/(?=.)|(?<=.)\/$/g, '');
}

const compiled = new Map<string, CommandPattern>();

function patternOf(text: string): CommandPattern {
  return getOrAdd(compiled, text, () => compile(text), MAX_PATTERNS);
}

function compile(text: string): CommandPattern {
  const wildcard = text.replace(/\s+/g, ' ').replace(/:\*$/, ' *');
  const [first = '', ...rest] = wildcard
    .replace(/\$HOME\b|\$\{HOME\}/g, '~')
    .replace(/( -\w{1,4})\*$/, '$1 *')
    .split(' ');
  const program = programCalled(first);
  // Such words as `-delete` and `--force*` are no bundles of letters.
  const isWhole = (word: string): boolean => /^-\w{5}|^-[^=]*\*/.test(word);
  const { options, operands } = readArguments(
    rest.filter((word) => !isWhole(word)).map(literalWord),
    program,
  );
  const wanted = options.map(({ name, value }) =>
    value && value.value !== '*' ? `${name}=${value.value}` : name,
  );
  const names = operands.map(({ value }) => tidy(value));
  // A final `*` stands for the rest of the command, also where it looks like part of an option.
  if (wildcard.endsWith('*') && !names.at(-1)?.endsWith('*')) names.push('*');
  const star = names.findIndex((name) => name.includes('*'));
  return {
    forms: formsOf(wildcard),
    spansCommands: /[|&;<>]/.test(text),
    program: first.includes('*') ? undefined : tidy(first),
    operands: formsOf([tidy(first), ...names].join(' ')),
    fixedOperands: star < 0 ? names : names.slice(0, star),
    options: [...wanted, ...rest.filter(isWhole)].map((option) => option.split('*')),
    open: wildcard.includes('*') || options.length > 0 || rest.some(isWhole),
  };
}

/** A final ` *` also fits nothing. */
function formsOf(wildcard: string): Forms {
  const forms = wildcard.endsWith(' *') ? [wildcard, wildcard.slice(0, -2)] : [wildcard];
  return forms.map((form) => form.split('*'));
}

function fitsAny(forms: Forms, text: string): boolean {
  return forms.some((form) => fits(form, text));
}

/** Syntax that only joins commands or spells out words. Anything else can set a variable or run more. */
const PLAIN_SYNTAX =
  /^(Script|Statement|AndOr|Pipeline|Command|Word|Literal|Glob|(Single|Double|AnsiC)Quoted|FileDescriptor)$/;

/** Whether the line does nothing but run commands that fit the pattern as they are written. */
export function commandPlainlyFits(
  pattern: string,
  source: string,
  { commands, nodes, error }: ShellLine,
): boolean {
  const { forms, spansCommands } = patternOf(pattern);
  // A `*` in such a pattern could stand for further commands.
  if (spansCommands && !pattern.includes('*')) return source.trim() === pattern;
  return (
    error === undefined &&
    nodes.every((node) => PLAIN_SYNTAX.test(node.type) || discardsOutput(node)) &&
    commands.every(({ words }) => fitsAny(forms, words.map(({ text }) => text).join(' ')))
  );
}

/** `2>&1` and `>/dev/null` touch no file. */
function discardsOutput(node: SyntaxNode): boolean {
  if (node.type !== 'Redirect') return false;
  return (
    node.target?.text === '/dev/null' || (node.operator === '>&' && /^[12]$/.test(node.target?.text ?? ''))
  );
}
