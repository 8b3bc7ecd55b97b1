import { messageOf } from '../errors';
import { HelperProcess } from './helperProcess';
import { emptyResult } from './results';
import type { Job, JobResult, Runner } from './runner';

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

  async run(job: Job, signal?: AbortSignal): Promise<JobResult> {
    const startedAt = performance.now();
    if (signal?.aborted) return emptyResult('cancelled', startedAt);
    try {
      return await this.livingHelper().run(job, signal);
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
