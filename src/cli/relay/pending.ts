import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import { writePrivate } from '../../history/privateFiles';
import { hash } from '../../hooks/hash';
import { statePath, type Places } from '../../hooks/places';

const KEEP_MS = 60 * 60 * 1000;

/** Reminders from async hooks, waiting for the next answer to their session. */
export class PendingReminders {
  private readonly folder: string;
  private readonly prefix: string;

  constructor(places: Places, sessionId: string) {
    this.folder = statePath(places, 'relay', 'pending');
    this.prefix = `${hash(sessionId)}-`;
  }

  async add(reminders: string[]): Promise<void> {
    for (const reminder of reminders)
      await writePrivate(path.join(this.folder, `${this.prefix}${Date.now()}-${randomUUID()}.txt`), reminder);
  }

  /** Also removes what any session has left for too long. */
  take(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder).sort() : [];
    return names.flatMap((name) => {
      const file = path.join(this.folder, name);
      try {
        const expired = Date.now() - statSync(file).mtimeMs > KEEP_MS;
        const isDue = !expired && name.startsWith(this.prefix) && name.endsWith('.txt');
        const taken = isDue ? [readFileSync(file, 'utf8')] : [];
        if (isDue || expired) unlinkSync(file);
        return taken;
      } catch {
        // A call that runs beside this one took it.
        return [];
      }
    });
  }
}
