#!/usr/bin/env node
// Copilot starts the relay before every tool call, and compiling the program takes longer than running it.
// So the relay keeps V8's compiled code between calls.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';
import { findPlaces, statePath } from '../hooks/places';

const program = path.join(__dirname, 'program.js');
const source = readFileSync(program, 'latin1');
const cacheFile = process.argv[2] === 'relay' ? cacheFileFor(source) : undefined;
const cachedData = cacheFile === undefined ? undefined : readCache(cacheFile);
const script = new Script(source, { filename: program, cachedData });
if (cacheFile && (!cachedData || script.cachedDataRejected))
  process.once('exit', () => writeCache(cacheFile));
(script.runInThisContext() as (load: NodeJS.Require, entry: string) => void)(require, __filename);

/** V8 checks only the length of the source, so the name carries the hash that the build put on the last line. */
function cacheFileFor(text: string): string {
  const build = text.slice(text.lastIndexOf(' ') + 1).trim();
  return statePath(findPlaces(process.env), 'relay', 'compiled', `${build}-${process.versions.v8}`);
}

function readCache(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

function writeCache(file: string): void {
  try {
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.${process.pid}`, script.createCachedData(), { mode: 0o600, flush: true });
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // The next call is merely as slow as this one.
  }
}
