import path from 'node:path';
import picomatch from 'picomatch';
import { cutEnd } from '../text';
import { readBytes } from './readBytes';
import type { Found, GrepQuery, MayRead } from './searchTypes';
import { linesOf, withoutBom } from './textFile';
import { shortPath } from './toolPaths';
import { walk } from './walk';

const MAX_LINE_LENGTH = 500;

export function findText(query: GrepQuery, cwd: string, mayRead: MayRead): Found {
  const regex = compile(query);
  // One test of the whole text rules out most files, unless the pattern can object to a neighbouring line.
  const canTestWhole = !/\(\?<?!/.test(query.pattern);
  const found: Found = { filenames: [], lines: [], truncated: false, skipped: 0 };
  for (const walked of walk({ root: query.root, cwd, wanted: fileFilter(query.glob) })) {
    if (!mayRead(walked)) continue;
    const { file } = walked;
    const bytes = readBytes(file);
    if (!bytes) found.skipped++;
    if (!bytes || bytes.includes(0)) continue;
    const text = withoutBom(bytes.toString());
    if (canTestWhole && !regex.test(text)) continue;
    for (const line of report(shortPath(file, { cwd }), linesOf(text), regex, query)) {
      if (found.lines.length === query.limit) return { ...found, truncated: true };
      if (found.filenames.at(-1) !== file) found.filenames.push(file);
      found.lines.push(line);
    }
  }
  return found;
}

function compile({ pattern, ignoreCase }: GrepQuery): RegExp {
  // Models that are used to ripgrep write its inline flag.
  const source = pattern.replace(/^\(\?i\)/, '');
  const flags = ignoreCase || source !== pattern ? 'mi' : 'm';
  // Only \p needs Unicode mode, which rejects harmless escapes such as \- and \".
  return new RegExp(source, /\\p\{/i.test(source) ? `${flags}u` : flags);
}

function fileFilter(glob: string | undefined): (relative: string) => boolean {
  if (!glob) return () => true;
  const matches = picomatch(glob, { dot: true });
  return glob.includes('/') ? matches : (relative) => matches(path.posix.basename(relative));
}

function* report(name: string, lines: string[], regex: RegExp, query: GrepQuery): Generator<string> {
  const hits = new Set<number>();
  lines.forEach((line, index) => regex.test(line) && hits.add(index));
  if (hits.size === 0) return;
  if (query.mode !== 'content') {
    yield query.mode === 'count' ? `${name}:${hits.size}` : name;
    return;
  }
  let next = 0;
  for (const hit of hits) {
    const last = Math.min(hit + query.after, lines.length - 1);
    for (next = Math.max(next, hit - query.before); next <= last; next++) {
      const place = query.lineNumbers ? [name, next + 1] : [name];
      yield [...place, cutEnd(lines[next] ?? '', MAX_LINE_LENGTH)].join(hits.has(next) ? ':' : '-');
    }
  }
}
