// Which files a search takes, by their names. Where programs differ, a file counts as taken.
import path from 'node:path';
import picomatch from 'picomatch';
import { isInside, toPosix } from '../../base/paths';

export interface SearchGlob {
  text: string;
  takes: boolean;
  only?: 'files' | 'folders';
}

export interface Selection {
  root: string;
  /** The last one that fits a name decides. If any takes files, a file that none fits is left out. */
  globs: SearchGlob[];
  /** Where a glob with a slash starts, if that is known. */
  base?: string;
}

export const NO_HIDDEN_NAMES: SearchGlob = { text: '.*', takes: false };
export const ALL_FILES: SearchGlob = { text: '*', takes: true, only: 'files' };

/** What ripgrep's commonest types take, or a little more. */
const TYPES = new Map(
  Object.entries({
    'c cpp h': '*.{[ch],[ch]pp,[ch]xx,cc,hh,inl,cats,in}',
    'cs csharp': '*.cs',
    css: '*.{css,scss}',
    go: '*.go',
    html: '*.{htm,html,ejs}',
    java: '*.{java,jsp,jspx,properties}',
    'js jsx ts tsx typescript': '*.{[jt]s,[jt]sx,[cm][jt]s,vue}',
    json: '{*.json,*.sarif,composer.lock}',
    kotlin: '*.{kt,kts}',
    'md markdown': '*.{markdown,md*,mkd*}',
    php: '*.ph*',
    'py python': '*.{py,pyi}',
    rust: '*.rs',
    swift: '*.swift',
    yaml: '*.{yaml,yml}',
  }).flatMap(([names, text]) => names.split(' ').map((name) => [name, text])),
);

export function typeGlob(type: string): SearchGlob {
  return { ...ALL_FILES, text: TYPES.get(type) ?? '*' };
}

/** As ripgrep's `--glob` takes it. */
export function searchGlob(text: string): SearchGlob {
  if (!text.startsWith('!')) return { text: text.replace(/(^|\/)$/, '$&**'), takes: true };
  return {
    text: text.slice(1).replace(/\/$/, ''),
    takes: false,
    only: text.endsWith('/') ? 'folders' : undefined,
  };
}

export function selects({ root, globs, base }: Selection, file: string): boolean {
  const fits = ({ text, takes }: SearchGlob, entry: string): boolean => {
    // Gemini CLI hands its glob to git, where `*` spans folders.
    const test = (glob: string, name: string): boolean =>
      picomatch(glob, { dot: true, nocase: takes, bash: takes, strictSlashes: true })(toPosix(name));
    if (!text.includes('/')) return text !== '' && test(text, path.basename(entry));
    if (takes) {
      const isBelow = base !== undefined && isInside(base, entry) && !/^(\.\.|\w:)?\//.test(text);
      return test(`**/${text.replace(/^(\.*\/)+/, '')}`, isBelow ? path.relative(base, entry) : entry);
    }
    if (text.startsWith('**/')) return test(text, path.relative(root, entry));
    // To ripgrep, `./a` fits nothing.
    return (
      base !== undefined &&
      !text.startsWith('./') &&
      test(text.replace(/^\//, ''), path.relative(base, entry))
    );
  };
  const lastOn = (entry: string, other: SearchGlob['only']): SearchGlob | undefined =>
    globs.findLast((glob) => glob.only !== other && fits(glob, entry));

  for (let folder = path.dirname(file); folder.length > root.length; folder = path.dirname(folder))
    if (lastOn(folder, 'files')?.takes === false) return false;
  return lastOn(file, 'folders')?.takes ?? !globs.some(({ takes }) => takes);
}
