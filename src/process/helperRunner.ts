import { type ChildProcess, spawn } from 'node:child_process';
import path from 'node:path';
import { messageOf } from '../base/errors';
import { inheritable } from './environment';
import { emptyResult, type Job, type JobResult, type OnCue, type Runner } from './runner';
import { endTree, type Tree } from './tree';

/** From the host to the helper. `setup` comes first. */
export type Request =
  | { type: 'setup'; env: NodeJS.ProcessEnv }
  | { type: 'run'; id: number; job: Job }
  | { type: 'cancel'; id: number };

/** From the helper to the host, which must end every tree that is not released if the helper dies. */
export type Reply =
  | { type: 'started'; tree: Tree }
  | { type: 'released'; pid: number }
  | { type: 'cue'; id: number; output: string }
  | { type: 'finished'; id: number; result: JobResult };

/** Has a small helper start the processes, because a spawn blocks its caller for longer the larger that is. */
export class HelperRunner implements Runner {
  private helper: HelperProcess | undefined;

  /** `env` is the environment that hooks inherit. */
  constructor(
    private readonly helperScript: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Starts the helper now, so that the first job does not wait for it. */
  prestart(): void {
    try {
      this.livingHelper();
    } catch {
      // The first job tries again, and reports the failure.
    }
  }

  async run(job: Job, signal?: AbortSignal, onCue?: OnCue): Promise<JobResult> {
    const startedAt = performance.now();
    if (signal?.aborted) return emptyResult('cancelled', startedAt);
    try {
      return await this.livingHelper().run(job, signal, onCue);
    } catch (error) {
      return emptyResult('could-not-run', startedAt, `Hookline's helper process failed: ${messageOf(error)}`);
    }
  }

  async dispose(): Promise<void> {
    await this.helper?.stop();
  }

  private livingHelper(): HelperProcess {
    if (!this.helper?.usable) this.helper = new HelperProcess(this.helperScript, this.env);
    return this.helper;
  }
}

/** A small heap and no compiler keep the helper's memory low and its forks quick. */
const NODE_FLAGS = ['--max-semi-space-size=1', '--jitless'];

interface JobInFlight {
  startedAt: number;
  onCue?: OnCue;
  finish(result: JobResult): void;
}

/** The host's side of one helper, from its start to its death. */
class HelperProcess {
  private readonly process: ChildProcess;
  private readonly jobs = new Map<number, JobInFlight>();
  private readonly trees = new Map<number, Tree>();
  private readonly gone: Promise<void>;
  private nextId = 0;
  private stopping = false;

  constructor(script: string, env: NodeJS.ProcessEnv) {
    this.process = spawn(process.execPath, [...NODE_FLAGS, path.resolve(script)], {
      // Holding on to no folder that someone may want to remove.
      cwd: path.parse(process.execPath).root,
      env: { ...inheritable(env), NODE_OPTIONS: undefined, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      // A signal to the host's group must leave the helper alive to clean up.
      detached: true,
      windowsHide: true,
    });
    this.process.on('message', (reply: Reply) => this.receive(reply));
    this.gone = this.death().then((cause) => this.abandonJobs(cause));
    this.send({ type: 'setup', env });
    this.holdHostWhileBusy();
  }

  get usable(): boolean {
    return this.process.connected;
  }

  run(job: Job, signal?: AbortSignal, onCue?: OnCue): Promise<JobResult> {
    const id = this.nextId++;
    const startedAt = performance.now();
    const cancel = (): void => this.send({ type: 'cancel', id });
    return new Promise((resolve) => {
      this.send({ type: 'run', id, job });
      signal?.addEventListener('abort', cancel);
      const finish = (result: JobResult): void => {
        signal?.removeEventListener('abort', cancel);
        this.jobs.delete(id);
        this.holdHostWhileBusy();
        resolve(result);
      };
      this.jobs.set(id, { startedAt, onCue, finish });
      this.holdHostWhileBusy();
    });
  }

  /** Cancels every job, and waits until the helper has exited. */
  stop(): Promise<void> {
    this.stopping = true;
    this.holdHostWhileBusy();
    if (this.process.connected) this.process.disconnect();
    return this.gone;
  }

  private send(request: Request): void {
    // A failure here means that the helper is dead, which is handled once, where that is noticed.
    if (this.process.connected) this.process.send(request, () => {});
  }

  private receive(reply: Reply): void {
    if (reply.type === 'started') this.trees.set(reply.tree.pid, reply.tree);
    else if (reply.type === 'released') this.trees.delete(reply.pid);
    else if (reply.type === 'cue') this.jobs.get(reply.id)?.onCue?.(reply.output);
    else this.jobs.get(reply.id)?.finish(reply.result);
  }

  private holdHostWhileBusy(): void {
    const action = this.jobs.size > 0 || this.stopping ? 'ref' : 'unref';
    this.process[action]();
    this.process.channel?.[action]();
  }

  /** Resolves with the cause, once the helper's last message has been read. */
  private death(): Promise<string> {
    const disconnected = new Promise((resolve) => this.process.once('disconnect', resolve));
    return new Promise((resolve) => {
      this.process.on('error', (error) => resolve(messageOf(error)));
      this.process.once(
        'exit',
        (code, signal) => void disconnected.then(() => resolve(signal ?? `exit code ${code}`)),
      );
    });
  }

  private async abandonJobs(cause: string): Promise<void> {
    // With no job in flight there are only waiting shells, which end by themselves.
    if (this.jobs.size > 0) await Promise.all([...this.trees.values()].map(endTree));
    for (const job of this.jobs.values()) {
      job.finish(
        this.stopping
          ? emptyResult('cancelled', job.startedAt)
          : emptyResult('could-not-run', job.startedAt, `Hookline's helper process stopped (${cause}).`),
      );
    }
  }
}
