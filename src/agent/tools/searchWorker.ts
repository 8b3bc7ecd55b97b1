import { parentPort, workerData } from 'node:worker_threads';
import { findFiles } from './findFiles';
import { findText } from './findText';
import type { SearchJob } from './searchTypes';

const { query, cwd } = workerData as SearchJob;
parentPort?.postMessage(query.kind === 'glob' ? findFiles(query, cwd) : findText(query, cwd));
