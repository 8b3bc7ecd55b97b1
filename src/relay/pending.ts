import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import { writePrivate } from '../base/files';
import { hash } from '../base/hash';
import { type Places, statePath } from '../hooks/places';

const KEEP_MS = 60 * 60 * 1000;

/** What waits for a session's later events: reminders from async hooks, and word that its turn was halted. */
export class Pending {
  private readonly folder: string;
  private readonly prefix: string;
  private readonly haltMark: string;

  constructor(places: Places, sessionId: string) {
    this.folder = statePath(places, 'relay', 'pending');
    this.prefix = `${hash(sessionId)}-`;
    this.haltMark = path.join(this.folder, `${this.prefix}halted`);
  }

  markHalted(): Promise<void> {
    return writePrivate(this.haltMark, '');
  }

  takeHalt(): boolean {
    const halted = existsSync(this.haltMark);
    if (halted) rmSync(this.haltMark, { force: true });
    return halted;
  }

  async addReminders(reminders: string[]): Promise<void> {
    for (const reminder of reminders)
      await writePrivate(path.join(this.folder, `${this.prefix}${Date.now()}-${randomUUID()}.txt`), reminder);
  }

  /** Also removes what any session has left for too long. */
  takeReminders(): string[] {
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
