import { statSync } from 'node:fs';
import { quietly } from '../base/errors';
import { getOrAdd } from '../base/values';
import type { Child } from './child';
import { type Command, commandFor } from './command';
import { LocalRunner } from './localRunner';
import type { Job } from './runner';

const MOST_POOLS = 4;
const IDLE_MS = 120_000;
/** Starting a shell takes a core and blocks this process, so it waits until the event seems to be over. */
const QUIET_MS = 2;

interface Entry {
  pool: ShellPool;
  cwd: string;
  inode: string;
  /** Undefined if no shell may be started ahead. */
  command?: Command;
  expiry: NodeJS.Timeout;
}

/** Keeps single-use shells waiting, which takes the start of bash out of a hook's time. */
export class WarmRunner extends LocalRunner {
  /** Oldest first. */
  private readonly entries = new Map<string, Entry>();
  /** Jobs that found no shell since things were last quiet. */
  private misses = 0;
  private next?: NodeJS.Immediate;
  private refill?: NodeJS.Timeout;

  /** Replaces the shells that jobs have used, one at a time, unless another job comes first. */
  refillSoon(quietMs = QUIET_MS): void {
    clearTimeout(this.refill);
    this.refill = setTimeout(() => {
      this.misses = 0;
      // A shell starts by the folder's name, which may lead to another one by now.
      for (const [key, { pool, cwd, inode }] of this.entries)
        if (!pool.isFull && inodeOf(cwd) !== inode) this.drop(key);
      if ([...this.entries.values()].some((entry) => this.addShell(entry))) this.refillSoon();
    }, quietMs);
  }

  override dispose(): Promise<void> {
    clearTimeout(this.refill);
    clearImmediate(this.next);
    for (const key of this.entries.keys()) this.drop(key);
    return super.dispose();
  }

  protected override childFor(job: Job): Child {
    clearTimeout(this.refill);
    const entry = this.entryFor(job);
    entry?.expiry.refresh();
    const waiting = entry?.pool.take();
    if (!waiting) this.misses++;
    // In an event with more hooks than shells, the next shell starts while this one works.
    clearImmediate(this.next);
    if (entry && this.misses > 1) this.next = setImmediate(() => this.addShell(entry));
    return waiting ?? super.childFor(job);
  }

  /** False if it started none. */
  private addShell({ pool, command, cwd }: Entry): boolean {
    // If it cannot start, the next job meets the same failure, and reports it.
    const shell = command && !pool.isFull && quietly(() => this.start(command, cwd));
    if (shell) pool.add(shell);
    return Boolean(shell);
  }

  private waitingCommand(job: Job): Command | undefined {
    const command = commandFor(job, this.env);
    // bash runs the BASH_ENV file as it starts, which must not happen ahead of a hook or without one.
    return command.awaitsScript && !command.env.BASH_ENV ? command : undefined;
  }

  private entryFor(job: Job): Entry | undefined {
    const { launch, cwd, env, confinement } = job;
    // A waiting shell is outside the sandbox.
    if (confinement || !('shell' in launch) || launch.shell === 'powershell') return undefined;
    const inode = inodeOf(cwd);
    if (inode === undefined) return undefined;
    // As entries, since JSON would leave out a variable that the job unsets.
    const key = JSON.stringify([cwd, inode, Object.entries(env)]);
    const entry = getOrAdd(this.entries, key, () => ({
      pool: new ShellPool(),
      cwd,
      inode,
      command: this.waitingCommand(job),
      expiry: setTimeout(() => this.drop(key), IDLE_MS).unref(),
    }));
    for (const oldest of this.entries.keys()) if (this.entries.size > MOST_POOLS) this.drop(oldest);
    return entry;
  }

  private drop(key: string): void {
    const entry = this.entries.get(key);
    this.entries.delete(key);
    clearTimeout(entry?.expiry);
    entry?.pool.close();
  }
}

/** Tells a folder from one that has since taken its name. */
function inodeOf(folder: string): string | undefined {
  const stats = quietly(() => statSync(folder, { bigint: true }));
  return stats && `${stats.dev}:${stats.ino}`;
}

const MOST_SHELLS = 8;

/** The shells that wait for jobs with one folder and environment. */
class ShellPool {
  private readonly shells: Child[] = [];
  /** Grows with each job that finds no shell, until it covers the hooks of a whole event. */
  private wanted = 0;

  get isFull(): boolean {
    return this.shells.length >= Math.max(this.wanted, 1);
  }

  add(shell: Child): void {
    this.shells.push(shell);
  }

  take(): Child | undefined {
    const shell = this.shells.shift();
    if (!shell) this.wanted = Math.min(this.wanted + 1, MOST_SHELLS);
    if (!shell || shell.running) return shell;
    void shell.close();
    return this.take();
  }

  close(): void {
    for (const shell of this.shells.splice(0)) void shell.close();
  }
}
