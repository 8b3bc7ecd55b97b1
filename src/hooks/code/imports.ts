// The files that code in another language than the shell's may load. Any file that is guessed wrongly does not exist.
import path from 'node:path';
import { UNKNOWN } from '../shell/expand';
import { hasCodeName } from './kinds';

/** Something that a line or a file may load. */
export interface Mention {
  /** Its possible spellings. They may hold `UNKNOWN` and `WILD`. */
  names: string[];
  /** Where to look, besides the folder of the file that mentions it. */
  folders?: string[];
  /** If it is not there, it may be in a folder above. */
  climbs?: boolean;
  /** A file is code whatever it is called. */
  runs?: boolean;
  /** A folder stands for the code in it. */
  opens?: boolean;
  /** `names` are scripts of the nearest package.json, or targets of a makefile. */
  tasks?: 'package' | 'make';
  /** The folder that their tool is told to move to. */
  inFolder?: string;
}

const JS_ENDINGS = ['.js', '.cjs', '.mjs', '.jsx', '.ts', '.cts', '.mts', '.tsx', '.node'];
const IMPORTED =
  /\b(?:require(_relative)?|(?:require|include)_once|include|import|from|load|dofile)[\s(]{0,200}(['"`])(.{1,300}?)\2([ \t]*\+)?/g;
const STRING = /(['"`])((?:(?!\1).){1,300})\1[ \t]*([,/+]?)/g;
/** Strings that may be joined to a path or a command: `'lib', 'a.js'`, `"lib" / "a.py"` or `'sh', ['a.sh'`. */
const STRINGS = /(?:(['"`])[^'"`\n]{1,300}\1[ \t]*[,/+]?[ \t[]*){1,8}/g;
/** A file's name near none of these is data, such as a list of protected files. */
const LOADS =
  /require(?!d)|import(?!ant)|include(?![sd])|(?<!pay)load|spawn|exec|fork|run|call\w*\(|open\(.*read|system|popen|check_output|worker|URL\(|__dir|__file|sys\.path/i;
/** What follows is a command. */
const STARTS =
  /\b(exec(File)?(Sync)?|spawn(Sync)?|run|(check_)?call|check_output|system|[Pp]open)\([ \t[]*f?$/;
const REACH = 200;
const PYTHON_IMPORT =
  /(?:^|[;:])[ \t]*(?:from[ \t]+([\p{L}\w.]+)[ \t]+)?import[ \t]+(\([^()]{0,2000}\)|[\p{L}\w., \t*]+)/gmu;
const PYTHON_MODULE =
  /\b(?:import_module|__import__|run_module)\([ \t]*f?['"]([^'"\n]{1,300})['"]([ \t]*\+)?/g;

/** `file` names the code, and is empty if it stands in a command. `namedIn` reads a shell line that the code starts. */
export function importsIn(
  source: string,
  file: string,
  folders: string[],
  namedIn: (line: string) => Mention[],
): Mention[] {
  const text = statementsOf(source);
  const extension = path.extname(file);
  const spell = (name: string): string[] => [...moduleFiles(name), name + extension];

  const imported = [...text.matchAll(IMPORTED)].flatMap(([, relative, , name = '', goesOn]): Mention[] =>
    relative || /^[./]|^\$\{/.test(name)
      ? [{ names: spell(withUnknowns(name).replace(/\?.*/, '') + (goesOn ? UNKNOWN : '')), runs: true }]
      : [],
  );

  const searched: string[] = [];
  const filled = withVariables(text);
  const quoted = [...filled.matchAll(STRINGS)].flatMap(({ 0: found, index }): Mention[] => {
    const before =
      filled
        .slice(Math.max(0, index - REACH), index)
        .split('\n')
        .at(-1) ?? '';
    if (STARTS.test(before)) return namedIn(commandOf(found));
    if (!LOADS.test(before)) return [];
    const pieces = stringsIn(found).map(withUnknowns);
    const joined = pieces.join('/').replace(/^\//, '') + (/[,+]\s*$/.test(found) ? `/${UNKNOWN}` : '');
    if (before.includes('sys.path')) searched.push(joined);
    const names = [joined, ...pieces.flatMap((piece) => [piece, ...piece.split(/\s+/)])].filter(hasCodeName);
    const isModule = /\b(require|import)\s*\(([^;)]|\(\))+$/.test(before);
    return isModule
      ? [{ names: spell(joined), folders, climbs: true }]
      : [{ names: [...new Set(names)], folders }];
  });

  const mayBePython = !hasCodeName(file) || extension.startsWith('.py');
  return [
    ...imported,
    ...quoted.filter(({ names }) => names.length > 0),
    ...(mayBePython ? pythonImports(text, [...new Set(searched)]) : []),
  ];
}

/** Without comment lines, and with each call or list on one line, however a formatter has broken it. */
function statementsOf(source: string): string {
  const alias = /\b(\w{1,40}) ?= ?(?:module\.)?createRequire\(/.exec(source)?.[1] ?? 'require';
  return source
    .replace(new RegExp(String.raw`\b${alias}\(`, 'g'), 'require(')
    .replace(/^[ \t]*(#|\/\/|\* ).*/gm, '')
    .replace(/(?:([(,[])(?:[ \t]+(?:#|\/\/).{0,200})?[ \t]{0,200}|\\)\n\s*/g, '$1 ')
    .replace(/, ([)\]])/g, '$1')
    .replace(/\bsys\.executable\b/g, "'python'")
    .replace(/\bprocess\.execPath\b/g, "'node'");
}

/** Adds each statement that uses a variable again, with the path that the variable was given. */
function withVariables(text: string): string {
  const values = new Map<string, string>();
  const added = (text.match(/[^;\n]+/g) ?? []).flatMap((statement) => {
    const filled = statement.replace(
      /(['"`]).{0,300}?\1|(?<![.\w])\w+\b(?![(.]| ?=)/g,
      (word) => values.get(word) ?? word,
    );
    const name = /^\s*(?:\w+ ){0,2}(\w+) ?= ?(?![ =[{]|require\()/.exec(statement)?.[1];
    // A name in capitals is that of an environment variable.
    const value =
      name &&
      stringsIn(filled)
        .filter((piece) => !/^[A-Z_]+$/.test(piece))
        .join('/');
    if (name && value && value.length < REACH) values.set(name, `'${value}'`);
    return filled === statement ? [] : filled;
  });
  return [text, ...added].join('\n');
}

function stringsIn(text: string): string[] {
  return [...text.matchAll(STRING)].map(([, , piece = '']) => piece);
}

/** `'sh', ['a b.sh'` as a shell line. */
function commandOf(strings: string): string {
  const [line = '', ...args] = [...strings.matchAll(STRING)]
    .map(([, , piece = '', joint]) => withUnknowns(piece) + (joint === ',' ? '\n' : joint === '/' ? '/' : ''))
    .join('')
    .concat(/[+/]\s*$/.test(strings) ? UNKNOWN : '')
    .replaceAll(UNKNOWN, '${_}')
    .split('\n');
  return [line, ...args.filter(Boolean).map((word) => `"${word}"`)].join(' ');
}

/** The files that Node.js and its kin try for a module's name. */
export function moduleFiles(name: string): string[] {
  if (name.endsWith('.json')) return [];
  if (hasCodeName(name)) return [name, name.replace(/js(x?)$/, 'ts$1')];
  return [name, ...JS_ENDINGS.flatMap((ending) => [name + ending, `${name}/index${ending}`])];
}

/** The files that Python runs for a dotted name: its own, and those of the packages on the way. */
export function pythonFiles(dotted: string): string[] {
  const dots = /^\.*/.exec(dotted)?.[0].length ?? 0;
  const up = '../'.repeat(Math.max(0, dots - 1));
  const parts = dotted.slice(dots).split('.');
  const stems = parts.map((_, index) => up + parts.slice(0, index + 1).join('/'));
  return [
    ...stems.flatMap((stem) => [`${stem}.py`, `${stem}/__init__.py`]),
    ...(dots > 0 ? [`${up}__init__.py`] : []),
  ];
}

function pythonImports(text: string, searched: string[]): Mention[] {
  const stated = [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from, list = '']) => {
    const start = from === undefined || from.endsWith('.') ? (from ?? '') : `${from}.`;
    return list.split(',').map((item) => start + (/[\p{L}\w.]+/u.exec(item)?.[0] ?? '__init__'));
  });
  const called = [...text.matchAll(PYTHON_MODULE)].map(
    ([, name = '', goesOn]) => withUnknowns(name) + (goesOn ? UNKNOWN : ''),
  );
  return [...stated, ...called].map((dotted) => {
    const files = pythonFiles(dotted);
    const names = [...files, ...searched.flatMap((folder) => files.map((file) => `${folder}/${file}`))];
    return { names, climbs: !dotted.startsWith('.') };
  });
}

function withUnknowns(text: string): string {
  return text.replace(/\$?\{[^{}]*\}/g, UNKNOWN);
}
