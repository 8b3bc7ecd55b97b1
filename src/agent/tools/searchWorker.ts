import { parentPort, workerData } from 'node:worker_threads';
import { pathMatches } from '../../hooks/match/pathRule';
import { findFiles } from './findFiles';
import { findText } from './findText';
import type { SearchJob, SearchResult, WalkedFile } from './searchTypes';

const { query, denied, ...bases } = workerData as SearchJob;
let leftOut = 0;

/** Asked before a file is read, so that the count says nothing about its content. */
function mayRead({ file, real }: WalkedFile): boolean {
  if (denied.length === 0) return true;
  const routes = file === real ? [file] : [file, real];
  const isDenied = denied.some((pattern) => pathMatches(pattern, routes, bases));
  if (isDenied) leftOut++;
  return !isDenied;
}

const found =
  query.kind === 'glob' ? findFiles(query, bases.cwd, mayRead) : findText(query, bases.cwd, mayRead);
parentPort?.postMessage({ ...found, leftOut } satisfies SearchResult);
