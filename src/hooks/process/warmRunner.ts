import { statSync } from 'node:fs';
import { Child } from './child';
import { commandFor } from './command';
import { LocalRunner } from './localRunner';
import type { Job } from './runner';

const MOST_WAITING = 4;
const IDLE_MS = 120_000;

/** Keeps single-use shells waiting, which takes the start of bash out of a hook's time. */
export class WarmRunner extends LocalRunner {
  /** Oldest first. */
  private readonly waiting = new Map<string, { shell: Child; timer: NodeJS.Timeout }>();

  /** Starts a shell for the next job with this one's folder and environment. */
  prepareFor(job: Job): void {
    const key = keyOf(job);
    if (key === undefined || this.waiting.has(key)) return;
    try {
      const command = commandFor(job, this.env);
      // bash runs the BASH_ENV file as it starts, which must not happen ahead of a hook or without one.
      if (!command.awaitsScript || command.env.BASH_ENV) return;
      const shell = new Child(command, job.cwd);
      this.waiting.set(key, { shell, timer: setTimeout(() => this.drop(key), IDLE_MS) });
    } catch {
      // The next job meets the same failure, and reports it.
    }
    for (const oldest of [...this.waiting.keys()].slice(0, -MOST_WAITING)) this.drop(oldest);
  }

  override dispose(): Promise<void> {
    for (const key of this.waiting.keys()) this.drop(key);
    return super.dispose();
  }

  protected override childFor(job: Job): Child {
    const key = keyOf(job);
    const shell = key === undefined ? undefined : this.take(key);
    if (shell?.running) return shell;
    void shell?.close();
    return super.childFor(job);
  }

  private take(key: string): Child | undefined {
    const entry = this.waiting.get(key);
    this.waiting.delete(key);
    clearTimeout(entry?.timer);
    return entry?.shell;
  }

  private drop(key: string): void {
    void this.take(key)?.close();
  }
}

/** The inode tells a folder from one that has since taken its name. */
function keyOf({ launch, cwd, env, confinement }: Job): string | undefined {
  // A waiting shell is outside the sandbox.
  if (confinement) return undefined;
  if (!('shell' in launch) || launch.shell === 'powershell') return undefined;
  try {
    const { dev, ino } = statSync(cwd, { bigint: true });
    return JSON.stringify([cwd, `${dev}:${ino}`, env]);
  } catch {
    return undefined;
  }
}
