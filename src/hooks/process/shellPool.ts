import type { Child } from './child';

const MOST_SHELLS = 8;

/** The shells that wait for jobs with one folder and environment. */
export class ShellPool {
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
