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
}

const JS_ENDINGS = ['.js', '.cjs', '.mjs', '.jsx', '.ts', '.cts', '.mts', '.tsx', '.node'];
const IMPORTED =
  /\b(?:require(_relative)?|(?:require|include)_once|include|import|from|load|dofile)\s*\(?\s*['"`]([^'"`\n]{1,300})['"`](\s*\+)?/g;
/** Strings that may be joined to a path: `'lib', 'a.js'` or `"lib" / "a.py"`. */
const STRINGS = /(?:(['"`])[^'"`\n]{1,300}\1[ \t]*[,/+]?[ \t]*){1,8}/g;
/** A file's name near none of these is data, such as a list of protected files. */
const LOADS =
  /require|import|include|load|spawn|exec|fork|run|call|open\(.*read|system|popen|check_output|worker|__dir|__file|sys\.path/i;
const REACH = 200;
const PYTHON_IMPORT =
  /(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^()]{0,2000}\)|[\w., \t*]+)/gm;

/** `file` names the code, and is empty if it stands in a command. */
export function importsIn(source: string, file: string, folders: string[]): Mention[] {
  const text = source.replace(/^[ \t]*(#|\/\/|\* ).*/gm, '');
  const extension = path.extname(file);
  const spell = (name: string): string[] => [...moduleFiles(name), name + extension];

  const imported = [...text.matchAll(IMPORTED)].flatMap(([, relative, name = '', goesOn]): Mention[] =>
    relative || /^[./]|^\$\{/.test(name)
      ? [{ names: spell(withUnknowns(name) + (goesOn ? UNKNOWN : '')), runs: true }]
      : [],
  );

  const searched: string[] = [];
  const quoted = [...text.matchAll(STRINGS)].flatMap(({ 0: found, index }): Mention[] => {
    const before =
      text
        .slice(Math.max(0, index - REACH), index)
        .split('\n')
        .at(-1) ?? '';
    if (!LOADS.test(before)) return [];
    const pieces = [...found.matchAll(/['"`]([^'"`]+)['"`]/g)].map(([, piece = '']) => withUnknowns(piece));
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
    ...(mayBePython ? pythonImports(text, searched) : []),
  ];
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
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from, list = '']) => {
    const items = list.split(',').map((item) => /[\w.]+/.exec(item)?.[0] ?? '__init__');
    const start = from === undefined || from.endsWith('.') ? (from ?? '') : `${from}.`;
    return items.map((item) => {
      const files = pythonFiles(start + item);
      const names = [...files, ...searched.flatMap((folder) => files.map((file) => `${folder}/${file}`))];
      return { names, climbs: !start.startsWith('.') };
    });
  });
}

function withUnknowns(text: string): string {
  return text.replace(/\$?\{[^{}]*\}/g, UNKNOWN);
}
