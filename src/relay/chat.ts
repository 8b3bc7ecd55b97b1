import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { quietly } from '../base/errors';
import { namesIn } from '../base/files';
import { hash } from '../base/hash';
import type { Marks } from '../base/values';
import { type Places, statePath } from '../hooks/places';

/** What an agent that crashed has left is deleted after this long. */
const KEEP_MS = 24 * 60 * 60 * 1000;
const REMINDER = 'reminder-';

/**
 * What the relay remembers of a chat from one event to the next. Its events may be served by several processes
 * at once, so each fact is a file. A fact that cannot be stored only makes the relay say or ask something again.
 */
export class RelayedChat {
  readonly folder: string;
  readonly told = this.marks('told');
  readonly acceptedLapses = this.marks('accepted');
  private names: Set<string>;

  constructor(places: Places, agentName: string, sessionId: string) {
    this.folder = statePath(places, 'chats', hash(`${agentName} ${sessionId}`));
    this.names = new Set(namesIn(this.folder));
  }

  get(name: string): string | undefined {
    return this.names.has(name)
      ? quietly(() => readFileSync(path.join(this.folder, name), 'utf8'))
      : undefined;
  }

  set(name: string, text: string): void {
    this.names.add(name);
    quietly(() => {
      const part = path.join(this.folder, `.${randomUUID()}`);
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(part, text, { mode: 0o600 });
      renameSync(part, path.join(this.folder, name));
    });
  }

  /** Of two calls that take it at once, one gets it. */
  take(name: string): string | undefined {
    const text = this.get(name);
    if (!this.names.delete(name)) return undefined;
    return quietly(() => (unlinkSync(path.join(this.folder, name)), text));
  }

  takeAll(prefix: string): string[] {
    const names = [...this.names].filter((name) => name.startsWith(prefix));
    return names.sort().flatMap((name) => this.take(name) ?? []);
  }

  /** They wait for an answer that can carry them to the model. */
  addReminders(reminders: string[]): void {
    for (const [index, text] of reminders.entries())
      this.set(`${REMINDER}${Date.now() + index}-${randomUUID()}`, text);
  }

  takeReminders(): string[] {
    return this.takeAll(REMINDER);
  }

  /** Deletes its files, the transcript among them, and those of chats that never ended. */
  end(): void {
    const all = path.dirname(this.folder);
    for (const folder of namesIn(all).map((name) => path.join(all, name)))
      quietly(() => {
        if (folder === this.folder || Date.now() - statSync(folder).mtimeMs > KEEP_MS)
          rmSync(folder, { recursive: true, force: true });
      });
    this.names.clear();
  }

  private marks(kind: string): Marks {
    return {
      has: (item) => this.names.has(`${kind}-${hash(item)}`),
      add: (item) => this.set(`${kind}-${hash(item)}`, ''),
    };
  }
}
