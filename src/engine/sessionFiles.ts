import { appendFileSync, mkdirSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { isAlive } from '../base/files';
import { statePath, type Places } from '../hooks/places';

let sessionsStarted = 0;

/** A session's private folder, made when first needed. Its name says which process owns it. */
export class SessionFiles {
  readonly folder: string;
  readonly envFile: string;

  /** With `kept`, the folder is that one, and is its owner's to remove. */
  constructor(
    places: Places,
    private readonly kept?: string,
  ) {
    this.folder =
      kept ?? statePath(places, 'sessions', `${process.pid}-${Date.now().toString(36)}-${++sessionsStarted}`);
    this.envFile = path.join(this.folder, 'env.sh');
  }

  prepareEnvFile(): string {
    this.append(this.envFile, '');
    return this.envFile;
  }

  append(file: string, text: string): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    appendFileSync(file, text, { mode: 0o600 });
  }

  async remove(): Promise<void> {
    if (!this.kept) await removeFolder(this.folder);
  }
}

/** Deletes the files of sessions whose process died without ending them. */
export async function sweepSessions(places: Places): Promise<void> {
  const root = statePath(places, 'sessions');
  const names = await readdir(root).catch(() => []);
  const orphans = names.filter((name) => !isAlive(Number.parseInt(name, 10)));
  await Promise.all(orphans.map((name) => removeFolder(path.join(root, name))));
}

// What cannot be deleted now is tried again by the next sweep.
function removeFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true }).catch(() => undefined);
}
