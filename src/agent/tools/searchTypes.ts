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
  home: string;
  /** Patterns of the files to leave out. */
  denied: string[];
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
  /** How many files a deny rule kept out of the search. */
  leftOut: number;
}

export interface WalkedFile {
  file: string;
  /** Where its links lead. */
  real: string;
}

/** Whether a search may look at a file. */
export type MayRead = (walked: WalkedFile) => boolean;
