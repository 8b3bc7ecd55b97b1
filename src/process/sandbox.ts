import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { messageOf } from '../base/errors';
import { emptyResult, type Job, type JobResult, type OnCue, type Runner } from './runner';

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
    /** Folders that every job may read, wherever they are. */
    private readonly readable: string[],
  ) {}

  /** Only success is remembered, so that installing the sandbox takes effect at once. */
  fault(): Promise<string | undefined> {
    return (this.probed ??= this.runConfined(PROBE, []).then((result) => {
      if (result.exitCode === 0) return undefined;
      this.probed = undefined;
      return faultOf(result);
    }));
  }

  async run(job: Job, writable: string[], signal?: AbortSignal, onCue?: OnCue): Promise<JobResult> {
    const startedAt = performance.now();
    const fault = await this.fault();
    if (fault !== undefined) return emptyResult('could-not-run', startedAt, fault);
    // A sandboxed job dies with this process, so it cannot be released.
    return withStartFailure(
      await this.runConfined(job, writable, signal, onCue && ((output) => onCue(output))),
      job,
    );
  }

  private runConfined(job: Job, writable: string[], signal?: AbortSignal, onCue?: OnCue): Promise<JobResult> {
    const pluginRoot = job.env.CLAUDE_PLUGIN_ROOT;
    const readable = [...this.readable, ...(pluginRoot ? [pluginRoot] : [])];
    const confinement = { readable, writable, projects: [...this.projects] };
    if (process.platform !== 'darwin') return this.runner.run({ ...job, confinement }, signal, onCue);

    // macOS cannot mount a temp folder in memory, so the job is lent a real one.
    return withTempFolder((temp) =>
      this.runner.run(
        {
          ...job,
          // zsh has a variable of its own for here-documents.
          env: { ...job.env, TMPDIR: temp, TMPPREFIX: path.join(temp, 'zsh') },
          confinement: { ...confinement, writable: [...writable, temp] },
        },
        signal,
        onCue,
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

const SANDBOX_COMPLAINT = /^(?:bwrap|sandbox-exec): (.+)\n?$/;

const REMEDIES: Partial<Record<NodeJS.Platform, string>> = {
  linux:
    'Install bubblewrap (for example "sudo apt install bubblewrap"). It needs user namespaces, which a container or AppArmor may forbid.',
  darwin: 'It needs /usr/bin/sandbox-exec, which comes with macOS and does not work inside another sandbox.',
};
const REMEDY_ELSEWHERE = 'On Windows, open the folder in WSL and install bubblewrap there.';

/** Why the probe did not succeed, and what to do about it. */
function faultOf({ end, exitCode, stderr }: JobResult): string {
  const cause = stderr.trim() || `Its trial run failed (${end === 'exited' ? `exit code ${exitCode}` : end})`;
  const remedy = REMEDIES[process.platform] ?? REMEDY_ELSEWHERE;
  return `There is no working sandbox, so a read-only chat runs no hooks or commands. ${cause.replace(/\.?$/, '.')} ${remedy}`;
}

/** A sandbox reports its own failure to start the job as if the job had run and failed. */
function withStartFailure(result: JobResult, { launch }: Job): JobResult {
  const failed = (result.exitCode === 1 || result.exitCode === 71) && result.stdout === '';
  const complaint = failed ? SANDBOX_COMPLAINT.exec(result.stderr)?.[1] : undefined;
  if (!complaint) return result;
  const stderr =
    'program' in launch && /^execvp.*No such file/.test(complaint)
      ? `The program ${launch.program} was not found in the read-only sandbox, or its interpreter was not.`
      : `The read-only sandbox could not start the command: ${complaint}`;
  return { ...result, end: 'could-not-run', exitCode: null, stderr };
}
