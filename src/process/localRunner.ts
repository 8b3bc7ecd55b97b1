import { once } from 'node:events';
import { Child } from './child';
import { type Command, commandFor } from './command';
import { confine } from './confine';
import { inheritable } from './environment';
import { Output } from './output';
import {
  BadCommand,
  emptyResult,
  type Job,
  type JobResult,
  msSince,
  notRun,
  type OnCue,
  type Released,
  type Runner,
} from './runner';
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

  async run(job: Job, signal?: AbortSignal, onCue?: OnCue): Promise<JobResult> {
    const startedAt = performance.now();
    if (signal?.aborted) return emptyResult('cancelled', startedAt);

    let interrupt: (why: Interruption) => void;
    const interrupted = new Promise<Interruption>((resolve) => (interrupt = resolve));
    const cancel = (): void => interrupt('cancelled');
    const result = this.execute(job, interrupted, cancel, onCue).catch(notRun);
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

  private async execute(
    job: Job,
    interrupted: Promise<Interruption>,
    cancel: () => void,
    onCue?: OnCue,
  ): Promise<JobResult> {
    const startedAt = performance.now();
    const script = 'script' in job.launch ? job.launch.script : '';
    if (script.includes('\0')) throw new BadCommand('The command contains a NUL character.');

    const child = this.childFor(job);
    const { tree, stdout, stderr } = child;
    let released: Released | undefined;
    const release = (): Released | undefined => (cancel(), (released = child.release()));
    stdout.onFirst = (text) => job.cue !== undefined && text.includes(job.cue) && onCue?.(text, release);

    let ending: number | Interruption | Error | undefined;
    let finished = true;
    try {
      child.feed(job.stdin, script);
      ending = await Promise.race([child.ended, interrupted]);
      if (typeof ending === 'number') finished = await child.drain(interrupted);
    } finally {
      if (tree && typeof ending !== 'number' && !released) await endTree(tree);
      await child.close();
    }
    if (ending instanceof Error) throw ending;
    return {
      ...(typeof ending === 'number' ? { end: 'exited', exitCode: ending } : { end: ending, exitCode: null }),
      stdout: stdout.text(),
      stderr: stderr.text(),
      cut: stdout.cut || stderr.cut,
      ...(!finished && { unfinished: true }),
      ms: msSince(startedAt),
    };
  }
}

/** Takes over a job that another process has released. Only its parent could learn its exit code, so that reads 0. */
export async function adopt(
  { tree, stdout: stream }: Released,
  outputSoFar: string,
  timeoutMs: number,
): Promise<JobResult> {
  const startedAt = performance.now();
  const output = new Output();
  output.add(Buffer.from(outputSoFar));
  stream.on('data', (chunk: Buffer) => output.add(chunk));
  const signal = AbortSignal.timeout(Math.min(timeoutMs, LONGEST_TIMER_MS));
  await once(stream, 'end', { signal }).catch(() => endTree(tree));
  stream.destroy();
  const ending = signal.aborted
    ? ({ end: 'timed-out', exitCode: null } as const)
    : ({ end: 'exited', exitCode: 0 } as const);
  return { ...ending, stdout: output.text(), stderr: '', cut: output.cut, ms: msSince(startedAt) };
}
