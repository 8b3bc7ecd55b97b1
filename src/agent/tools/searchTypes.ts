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

export type Query = GlobQuery | GrepQuery;

export interface SearchJob {
  query: Query;
  cwd: string;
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
