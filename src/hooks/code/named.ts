// The files that a shell line may load: whatever it names, unless it plainly only looks at it.
import { fewest, isPlain, UNKNOWN, valuesOf } from '../shell/expand';
import { parseShell, programName, type SimpleCommand, type Word } from '../shell/line';
import { type Surroundings, within } from '../shell/state';
import { type Step, stepsOf } from '../shell/steps';
import { importsIn, type Mention, moduleFiles, pythonFiles } from './imports';

/** After such a word come the files to check or bundle, which the agent edits all day. */
const CHECKER =
  /lint|fmt|format|prettier|check|^(\[|(--)?test|g?make|build|esbuild|tsup|webpack|rollup|swc|babel|madge|ctags|radon|vulture|biome|ruff|black|isort|flake8|mypy|pyright|bandit|semgrep|rubocop|phpstan|phpcs|dprint|vet|(vue-)?tsc|py_compile|compileall|pytest|unittest|jest|vitest|mocha|ava|rspec|playwright|bats|stat|file|dirname|basename|export|local)$/i;
/** Even a checker loads the file that such an option gives it. */
const LOADING_OPTION = /^(-c|--(config|require|import))(=|$)/;
/** As in `deny "Do not edit src/a.ts"`. */
const SENTENCE = /^([A-Z][A-Za-z]*:?|\P{ASCII}+)\s/u;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|npm-run-all2?|run-[sp])$/;
const INSTALL_SCRIPTS = ['install', 'prepare'];

export function namedIn(source: string, surroundings: Surroundings): Mention[] {
  const { steps } = stepsOf(parseShell(source), source.length, surroundings);
  const feeders = new Set(
    steps.filter(runsWhatItIsFed).flatMap(({ command }) => [command, ...command.fedBy]),
  );
  // `timeout 5 cat a.js` is two steps with the same words. The innermost knows what they are for.
  const owners = new Map(steps.flatMap((step) => step.words.map((word) => [word, step] as const)));
  const visited = steps.flatMap(({ name, operands }) =>
    name === 'cd' ? (/^\0+(\/[^\0]+)$/.exec(operands[0]?.value ?? '')?.[1] ?? []) : [],
  );
  // In `D=$(cd "$(dirname "$0")/lib" && pwd); . "$D/a.sh"`, the unknown start is a folder that the line visits.
  const inVisited = (name: string): string[] =>
    /^\0+\/[^\0]+$/.test(name)
      ? [name, ...fewest(visited).map((folder) => name.replace(/^\0+/, () => UNKNOWN + folder))]
      : [name];
  return steps.flatMap((step) => {
    const words = step.words.filter((word) => owners.get(word) === step);
    const found = [...startedIn(step), ...tasksOf(step), ...argumentsOf(step, words, feeders)];
    const folders = [...step.folders, ...within(step.folders, searchPathOf(step.command, surroundings))];
    const inline = step.code ? importsIn(step.code, '', folders, (line) => namedIn(line, surroundings)) : [];
    return [...found, ...inline].map((mention) => ({
      folders,
      ...mention,
      names: mention.names.flatMap(inVisited),
    }));
  });
}

function startedIn({ words: [program], started, name }: Step): Mention[] {
  const spell = (file: string): string[] => (/node|tsx/.test(name) ? moduleFiles(file) : [file]);
  const dotted = started?.module?.value;
  return [
    ...(program && /[/\\]/.test(program.value) ? [{ names: [program.value], runs: true }] : []),
    ...(started?.scripts ?? []).map(({ value }) => ({ names: spell(value), runs: true, opens: true })),
    ...(dotted ? [{ names: pythonFiles(`${dotted}.__main__`) }] : []),
  ];
}

function tasksOf({ name, operands, words }: Step): Mention[] {
  const given = operands.map(({ value }) => value);
  const after = (option: RegExp): string[] =>
    words.flatMap(({ value }, index) => {
      const [flag = '', attached] = value.split('=');
      return option.test(flag) ? (attached ?? words[index + 1]?.value ?? []) : [];
    });
  const [folder = '.'] = after(/^(-C|--prefix|--cwd|--dir(ectory)?)$/);

  if (name === 'just') return [{ names: ['justfile', 'Justfile', '.justfile'], runs: true }];
  if (/^g?make$/.test(name))
    return [
      { names: given.length > 0 ? given : [''], tasks: 'make', inFolder: folder },
      { names: after(/^(-f|--file)$/), runs: true },
    ];
  const scripts = PACKAGE_MANAGER.test(name) ? given : name === 'node' ? after(/^--run$/) : [];
  const meant = scripts.flatMap((script) =>
    /^(i|ci|install)$/.test(script) ? INSTALL_SCRIPTS : script === 't' ? 'test' : script,
  );
  const names = meant.flatMap((script) => [`pre${script}`, script, `post${script}`]);
  // What `npm start` runs if there is no such script.
  const fallback = { names: meant.includes('start') ? [`${folder}/server.js`] : [] };
  return names.length > 0 ? [{ names, tasks: 'package', inFolder: folder }, fallback] : [];
}

function argumentsOf(step: Step, words: Word[], feeders: Set<SimpleCommand>): Mention[] {
  const { program, started, command, redirects, name } = step;
  if (feeders.has(command) || name === 'run-parts') {
    const inputs = redirects.flatMap(({ operator, target }) => (operator === '<' ? target : []));
    return [{ names: [...words.slice(1), ...inputs].map(({ value }) => value), opens: true }];
  }
  const onlyLooks =
    program.files ??
    program.subcommands ??
    step.options.find(({ name: option }) => program.interpreter?.noScript?.test(option));
  const end = onlyLooks ? 0 : words.findIndex((word) => CHECKER.test(programName(word)));
  const isReadAsCode = ({ value }: Word): boolean =>
    value === started?.inline?.code.value || (program.evaluates !== undefined && /\s/.test(value));
  const isLoaded = (index: number): boolean =>
    end < 0 ||
    index <= end ||
    (!onlyLooks &&
      LOADING_OPTION.test(words[index - (words[index]?.value.includes('=') ? 0 : 1)]?.value ?? ''));
  const texts = [
    ...words.filter((word, index) => isLoaded(index) && !isReadAsCode(word)),
    ...(words.length > 0
      ? command.assignments.filter(({ name: variable }) => /OPT|_ENV$/.test(variable))
      : []
    ).map(({ value }) => value),
  ].map(({ value }) => value.replace(/\$\{?CLAUDE_PROJECT_DIR\}?/, '.'));
  const names = texts
    .flatMap((text) => (SENTENCE.test(text) ? [text] : [text, ...text.split(/[\s=,;'"()]+/)]))
    .filter((text) => /[./]/.test(text) || isPlain(text));
  return [{ names: [...new Set(names)] }];
}

/** As in `eval "$(cat a.sh)"`, `cat a.py | python` and `find a -exec sh {} +`. */
function runsWhatItIsFed({ program, started, words }: Step): boolean {
  if (program.evaluates === true) return words.some(({ value }) => value === UNKNOWN);
  if (!started || program.interpreter?.noOperand) return false;
  return started.readsStdin || (started.inline?.code ?? started.scripts[0])?.value === UNKNOWN;
}

function searchPathOf({ assignments }: SimpleCommand, { cwd }: Surroundings): string[] {
  const variables = new Map(['CLAUDE_PROJECT_DIR', 'PWD'].map((name) => [name, [cwd]]));
  return assignments
    .filter(({ name }) => /^(PYTHON|NODE_)?PATH$/.test(name))
    .flatMap(({ value }) => valuesOf(value, variables).flatMap((list) => list.split(':')))
    .filter(isPlain);
}
