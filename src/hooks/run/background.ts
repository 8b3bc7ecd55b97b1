import { MAX_ASYNC_HOOKS } from '../limits';

const MAX_WAITING = 256;

/** Lets a limited number of async hooks run at once; the rest wait their turn. */
export class Background {
  private readonly tasks = new Set<Promise<void>>();
  private readonly waiting: (() => void)[] = [];
  private running = 0;

  /** False if too many are waiting already. */
  add(task: () => Promise<void>): boolean {
    if (this.waiting.length >= MAX_WAITING) return false;
    const done: Promise<void> = this.runInTurn(task).finally(() => this.tasks.delete(done));
    this.tasks.add(done);
    return true;
  }

  async idle(): Promise<void> {
    await Promise.all(this.tasks);
  }

  private async runInTurn(task: () => Promise<void>): Promise<void> {
    if (this.running < MAX_ASYNC_HOOKS) this.running++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      await task();
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.running--;
    }
  }
}
