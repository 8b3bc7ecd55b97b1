import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { messageOf } from '../errors';
import type { Places } from '../places';
import { emptyResult } from '../process/results';
import type { Job, JobResult, Runner } from '../process/runner';
import { faultOf, withStartFailure } from './failures';

const PROBE: Job = {
  launch: { program: '/bin/sh', args: ['-c', ':'] },
  cwd: '/',
  env: {},
  stdin: '',
  timeoutMs: 10_000,
};

/** Runs jobs so that the operating system stops their writes, or does not run them. */
export class Sandbox {
  /** Every folder that a chat has worked in. */
  readonly projects = new Set<string>();
  private probed?: Promise<string | undefined>;

  constructor(
    private readonly runner: Runner,
    private readonly places: Places,
  ) {}

  /** Only success is remembered, so that installing the sandbox takes effect at once. */
  fault(): Promise<string | undefined> {
    return (this.probed ??= this.runConfined(PROBE, []).then((result) => {
      if (result.exitCode === 0) return undefined;
      this.probed = undefined;
      return faultOf(result);
    }));
  }

  async run(job: Job, writable: string[], signal?: AbortSignal): Promise<JobResult> {
    const startedAt = performance.now();
    const fault = await this.fault();
    if (fault !== undefined) return emptyResult('could-not-run', startedAt, fault);
    return withStartFailure(await this.runConfined(job, writable, signal), job);
  }

  private runConfined(job: Job, writable: string[], signal?: AbortSignal): Promise<JobResult> {
    const { home, hooklineHome, claudeHome } = this.places;
    const pluginRoot = job.env.CLAUDE_PLUGIN_ROOT;
    const readable = [home, hooklineHome, claudeHome, ...(pluginRoot ? [pluginRoot] : [])];
    const confinement = { readable, writable, projects: [...this.projects] };
    if (process.platform !== 'darwin') return this.runner.run({ ...job, confinement }, signal);

    // macOS cannot mount a temp folder in memory, so the job is lent a real one.
    return withTempFolder((temp) =>
      this.runner.run(
        {
          ...job,
          env: { ...job.env, TMPDIR: temp },
          confinement: { ...confinement, writable: [...writable, temp] },
        },
        signal,
      ),
    );
  }
}

async function withTempFolder(run: (temp: string) => Promise<JobResult>): Promise<JobResult> {
  const startedAt = performance.now();
  try {
    const temp = await mkdtemp(path.join(tmpdir(), 'hookline-sandbox-'));
    return await run(temp).finally(() => rm(temp, { recursive: true, force: true }).catch(() => undefined));
  } catch (error) {
    return emptyResult('could-not-run', startedAt, messageOf(error));
  }
}
