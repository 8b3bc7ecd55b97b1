// Compiling a bundle takes longer than starting it, so V8's compiled code is kept from one start to the next.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';

export interface Program<Exports> {
  start(): Exports;
  /** Keeps what has been compiled so far, unless a usable copy is kept already. */
  keepCompiled(): void;
}

type Wrapper = (load: NodeJS.Require, entry: string, module: { exports: unknown }) => void;

/** Loads a bundle that the build has wrapped as a function. Without `cacheDir`, nothing is kept. */
export function loadProgram<Exports>(name: string, cacheDir?: string): Program<Exports> {
  const filename = path.join(__dirname, name);
  const source = readFileSync(filename, 'latin1');
  const cacheFile = cacheDir === undefined ? undefined : path.join(cacheDir, cacheNameFor(source));
  const cachedData = cacheFile === undefined ? undefined : readCache(cacheFile);
  const script = new Script(source, { filename, cachedData });
  return {
    start() {
      const loaded = { exports: {} };
      (script.runInThisContext() as Wrapper)(require, __filename, loaded);
      return loaded.exports as Exports;
    },
    keepCompiled() {
      if (cacheFile && (!cachedData || script.cachedDataRejected)) writeCache(cacheFile, script);
    },
  };
}

/** V8 checks only the length of the source, so the name carries the hash that the build put on the last line. */
function cacheNameFor(source: string): string {
  return `${source.slice(source.lastIndexOf(' ') + 1).trim()}-${process.versions.v8}`;
}

function readCache(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

function writeCache(file: string, script: Script): void {
  try {
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.${process.pid}`, script.createCachedData(), { mode: 0o600, flush: true });
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // The next start is merely as slow as this one.
  }
}
