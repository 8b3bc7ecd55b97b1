import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import path from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import picomatch from 'picomatch';
import { cutEnd, linesOf } from '../../base/text';
import { atOnce } from '../../base/slices';
import { rulingsOn, searchFilter } from '../../hooks/match/rules';
import type { Found, GlobQuery, GrepQuery, SearchJob, SearchResult } from './search';
import { withoutBom } from './textFile';
import { shortPath } from './tool';
import { statOf, walk, type WalkedFile } from './walk';

const { query, rules, cwd, home } = workerData as SearchJob;
const bases = { cwd, home, filtersSearches: true };
const tool_name = query.kind === 'glob' ? 'Glob' : 'Grep';
const tool_input = { path: query.root, glob: query.kind === 'grep' ? query.glob : undefined };
// An ask rule that covers the search itself has had the user's yes.
const unanswered = rules.map((set) => {
  const asked = atOnce(rulingsOn(set, { hook_event_name: 'PreToolUse', tool_name, tool_input }, bases)).map(
    ({ rule }) => rule,
  );
  return { ...set, rules: set.rules.filter((rule) => rule.kind === 'deny' || !asked.includes(rule)) };
});
const isCovered = searchFilter(unanswered, tool_name, bases);
let leftOut = 0;

/** Asked before a file is read, so that the count says nothing about its content. */
function mayRead({ file, real }: WalkedFile): boolean {
  const isDenied = isCovered(file === real ? [file] : [file, real]);
  if (isDenied) leftOut++;
  return !isDenied;
}

const MAX_FILES = 100;

function findFiles({ root, pattern }: GlobQuery): Found {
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

const MAX_LINE_LENGTH = 500;

function findText(query: GrepQuery): Found {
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

const MAX_FILE_BYTES = 32 * 2 ** 20;
/** Most files fit, and then need neither a `stat` nor memory of their own. */
const shared = Buffer.allocUnsafe(256 * 1024);

/** A file's content, valid until the next call. Undefined if it is too large or unreadable. */
function readBytes(file: string): Buffer | undefined {
  try {
    const descriptor = openSync(file, 'r');
    try {
      return readOpened(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return undefined;
  }
}

function readOpened(descriptor: number): Buffer | undefined {
  for (let size = 0; size < shared.length;) {
    const read = readSync(descriptor, shared, size, shared.length - size, null);
    if (read === 0) return shared.subarray(0, size);
    size += read;
  }
  if (fstatSync(descriptor).size > MAX_FILE_BYTES) return undefined;
  return Buffer.concat([shared, readFileSync(descriptor)]);
}

const found = query.kind === 'glob' ? findFiles(query) : findText(query);
parentPort?.postMessage({ ...found, leftOut } satisfies SearchResult);
