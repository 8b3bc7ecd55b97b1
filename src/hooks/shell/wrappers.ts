import { programName, type Word } from './line';

interface Wrapper {
  /** Options that take the next word as their value. */
  valued?: string;
  /** Words between the options and the command. */
  operands?: number;
  /** Options with which it only looks the command up. */
  inert?: string;
}

/** Programs that run the rest of their arguments as a command. */
const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    builtin: {},
    command: { inert: '-v -V' },
    doas: { valued: '-u -C' },
    env: { valued: '-u -C --unset --chdir' },
    exec: { valued: '-a' },
    ionice: { valued: '-c -n' },
    nice: { valued: '-n --adjustment' },
    nohup: {},
    setsid: {},
    stdbuf: { valued: '-i -o -e' },
    sudo: { valued: '-u -g -h -p -C -D -R -T -U --user --group' },
    time: { valued: '-f -o' },
    timeout: { valued: '-k -s --kill-after --signal', operands: 1 },
    xargs: { valued: '-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs' },
  }),
);

export const MAX_WRAPPERS = 16;

/** A command, then what is left of it as each wrapper is taken off: `env A=1 git pull`, `git pull`. */
export function unwrap(words: Word[]): Word[][] {
  const stages: Word[][] = [];
  for (let rest = words; rest.length > 0 && stages.length < MAX_WRAPPERS;) {
    stages.push(rest);
    const wrapper = WRAPPERS.get(programName(rest[0]));
    rest = wrapper ? wrapped(rest, wrapper) : [];
  }
  return stages;
}

/** The command that runs in the end. */
export function innermost(words: Word[]): Word[] {
  return unwrap(words).at(-1) ?? [];
}

function wrapped(words: Word[], { valued = '', operands = 0, inert = '' }: Wrapper): Word[] {
  let index = 1;
  for (let word = words[index]; word && /^(-|\w+=)/.test(word.value); word = words[index]) {
    if (inert.split(' ').includes(word.value)) return [];
    index += valued.split(' ').includes(word.value) ? 2 : 1;
  }
  return words.slice(index + operands);
}
