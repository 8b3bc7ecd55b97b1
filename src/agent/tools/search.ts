import { once } from 'node:events';
import { access } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import type { RuleSet } from '../../hooks/match/rules';
import type { ToolContext } from './tool';

const TIME_LIMIT_MS = 30_000;

/** Searches in a thread of its own, since only ending a thread can stop a runaway regex. */
export async function search(
  query: Query,
  { cwd, home, searchScript, rules }: ToolContext,
  signal: AbortSignal,
  timeLimitMs = TIME_LIMIT_MS,
): Promise<SearchResult> {
  const worker = new Worker(searchScript, {
    workerData: { query, cwd, home, rules: rules() } satisfies SearchJob,
    execArgv: [],
  });
  // An error that comes after a cancel has no listener left, and would be thrown in the extension host.
  worker.on('error', () => undefined);
  const timeout = AbortSignal.timeout(timeLimitMs);
  try {
    const [found] = (await once(worker, 'message', { signal: AbortSignal.any([signal, timeout]) })) as [
      SearchResult,
    ];
    return found;
  } catch (error) {
    if (!timeout.aborted) throw error;
    throw new Error('The search took too long. Use a narrower path or a simpler pattern.', { cause: error });
  } finally {
    void worker.terminate();
  }
}

export async function requireExisting(target: string): Promise<void> {
  await access(target).catch(() => {
    throw new Error(`${target} does not exist.`);
  });
}

export function listing({ lines, truncated, skipped, leftOut }: SearchResult): string {
  return [
    lines.length > 0 ? lines.join('\n') : 'No matches.',
    ...(truncated ? ['[More results were cut. Narrow the pattern or the path.]'] : []),
    ...(skipped > 0 ? [`[Files skipped as too large or unreadable: ${skipped}]`] : []),
    ...(leftOut > 0 ? [`[Files left out because a permission rule covers them: ${leftOut}]`] : []),
  ].join('\n');
}

export const GREP_MODES = ['files_with_matches', 'content', 'count'] as const;

export interface GlobQuery {
  kind: 'glob';
  root: string;
  pattern: string;
}

export interface GrepQuery {
  kind: 'grep';
  root: string;
  pattern: string;
  glob: string | undefined;
  mode: (typeof GREP_MODES)[number];
  ignoreCase: boolean;
  lineNumbers: boolean;
  before: number;
  after: number;
  limit: number;
}

type Query = GlobQuery | GrepQuery;

export interface SearchJob {
  query: Query;
  cwd: string;
  home: string;
  rules: RuleSet[];
}

export interface Found {
  /** Absolute paths. */
  filenames: string[];
  /** What the model reads. */
  lines: string[];
  truncated: boolean;
  /** How many files were too large or could not be read. */
  skipped: number;
}

export interface SearchResult extends Found {
  /** How many files a rule kept out of the search. */
  leftOut: number;
}
