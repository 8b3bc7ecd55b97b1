import picomatch from 'picomatch';
import type { Found, GlobQuery, MayRead } from './searchTypes';
import { shortPath } from './toolPaths';
import { statOf, walk } from './walk';

const MAX_FILES = 100;

export function findFiles({ root, pattern }: GlobQuery, cwd: string, mayRead: MayRead): Found {
  const maxDepth = /\*\*|[!(]/.test(pattern) ? Infinity : pattern.split('/').length;
  const matches = [...walk({ root, cwd, maxDepth, wanted: picomatch(pattern, { dot: true }) })].filter(
    mayRead,
  );
  const filenames = matches
    .map(({ file }) => ({ file, changed: statOf(file)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.changed - a.changed)
    .slice(0, MAX_FILES)
    .map(({ file }) => file);
  const lines = filenames.map((file) => shortPath(file, { cwd }));
  return { filenames, lines, truncated: matches.length > MAX_FILES, skipped: 0 };
}
