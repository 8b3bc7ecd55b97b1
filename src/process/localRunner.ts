import { messageOf } from '../base/errors';
import { Child } from './child';
import { type Command, commandFor } from './command';
import { confine } from './confine';
import { inheritable } from './environment';
import { emptyResult, type Job, type JobResult, msSince, type Runner } from './runner';
import { endTree } from './tree';

/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

type Interruption = 'timed-out' | 'cancelled';

/** Starts processes from this process. */
export class LocalRunner implements Runner {
  protected readonly env: NodeJS.ProcessEnv;
  /** Each running job's result, by the function that cancels it. */
  private readonly running = new Map<() => void, Promise<JobResult>>();

  constructor(
    env: NodeJS.ProcessEnv,
    /** Called for each process before it gets its input. */
    private readonly onStart?: (child: Child) => void,
  ) {
    this.env = inheritable(env);
  }

  async run(job: Job, signal?: AbortSignal): Promise<JobResult> {
    const startedAt = performance.now();
    if (signal?.aborted) return emptyResult('cancelled', startedAt);

    let interrupt: (why: Interruption) => void;
    const interrupted = new Promise<Interruption>((resolve) => (interrupt = resolve));
    const cancel = (): void => interrupt('cancelled');
    const result = this.execute(job, interrupted).catch((error) =>
      emptyResult('could-not-run', startedAt, messageOf(error)),
    );
    const timer = setTimeout(() => interrupt('timed-out'), Math.min(job.timeoutMs, LONGEST_TIMER_MS));
    signal?.addEventListener('abort', cancel);
    this.running.set(cancel, result);
    try {
      return await result;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
      this.running.delete(cancel);
    }
  }

  async dispose(): Promise<void> {
    for (const cancel of this.running.keys()) cancel();
    await Promise.all(this.running.values());
  }

  protected childFor(job: Job): Child {
    const { cwd, confinement } = job;
    const command = commandFor(job, this.env);
    return this.start(confinement ? confine(command, cwd, confinement) : command, cwd);
  }

  protected start(command: Command, cwd: string): Child {
    const child = new Child(command, cwd);
    this.onStart?.(child);
    return child;
  }

  private async execute(job: Job, interrupted: Promise<Interruption>): Promise<JobResult> {
    const startedAt = performance.now();
    const script = 'script' in job.launch ? job.launch.script : '';
    if (script.includes('\0')) throw new Error('The command contains a NUL character.');

    const child = this.childFor(job);
    const { tree, stdout, stderr } = child;
    let ending: number | Interruption | Error | undefined;
    try {
      child.feed(job.stdin, script);
      ending = await Promise.race([child.ended, interrupted]);
    } finally {
      if (tree && typeof ending !== 'number') await endTree(tree);
      await child.close();
    }
    if (ending instanceof Error) throw ending;
    return {
      ...(typeof ending === 'number' ? { end: 'exited', exitCode: ending } : { end: ending, exitCode: null }),
      stdout: stdout.text(),
      stderr: stderr.text(),
      cut: stdout.cut || stderr.cut,
      ms: msSince(startedAt),
    };
  }
}
