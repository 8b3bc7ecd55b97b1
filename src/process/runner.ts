import type { Socket } from 'node:net';
import { messageOf } from '../base/errors';
import type { Tree } from './tree';

/** The one way Hookline starts a process, for hooks and for the agent's Bash tool alike. */
export interface Runner {
  /** Never rejects: every way a job can end is a result. */
  run(job: Job, signal?: AbortSignal, onCue?: OnCue): Promise<JobResult>;
  /** Ends every running job. */
  dispose(): Promise<void>;
}

/** A process that goes on running after its runner has let go of it. */
export interface Released {
  tree: Tree;
  stdout: Socket;
}

/** Gets the start of a job's output. Only a runner in this process can `release` the job, which then ends as cancelled. */
export type OnCue = (output: string, release?: () => Released | undefined) => void;

/** `bash` is Git Bash on Windows. Elsewhere `sh` stands in for it if it is missing. */
export type RealShell = 'bash' | 'powershell';

/** What a hook asks for. The first two leave the choice to Hookline, and differ on Windows only. */
export type Shell = 'default' | 'prefer-bash' | RealShell;

type Launch = { shell: RealShell; script: string } | { program: string; args: string[] };

export interface Job {
  launch: Launch;
  cwd: string;
  /** Added to the environment that the runner was made with. */
  env: NodeJS.ProcessEnv;
  stdin: string;
  timeoutMs: number;
  /** If the first output holds this text, the caller is told at once. */
  cue?: string;
  /** With this, the job runs in the read-only sandbox or not at all. */
  confinement?: Confinement;
}

export interface Confinement {
  /** Stay readable even under a folder that the sandbox hides, as do the working directory and PATH. */
  readable: string[];
  writable: string[];
  /** The sandbox's own program is never taken from these folders. */
  projects: string[];
}

export interface JobResult {
  end: 'exited' | 'timed-out' | 'cancelled' | 'could-not-run';
  /** Null unless it exited. Death by a signal is 128 plus the signal's number, as in a shell. */
  exitCode: number | null;
  stdout: string;
  /** For `could-not-run`, a sentence that names the cause. */
  stderr: string;
  /** Whether the middle of either stream was dropped. */
  cut: boolean;
  /** Output may still have been on its way through a pipe when the wait for it ended. */
  unfinished?: boolean;
  /** For `could-not-run`: the command is at fault, rather than Hookline or the machine. */
  badCommand?: boolean;
  ms: number;
}

/** The result of a job that left no output of its own. */
export function emptyResult(end: 'cancelled' | 'could-not-run', startedAt: number, cause = ''): JobResult {
  return { end, exitCode: null, stdout: '', stderr: cause, cut: false, ms: msSince(startedAt) };
}

/** A command that cannot be started as it is written. */
export class BadCommand extends Error {}

/** Takes a sentence, or the error that was thrown. */
export function notRun(cause: unknown): JobResult {
  return {
    ...emptyResult('could-not-run', performance.now(), messageOf(cause)),
    badCommand: cause instanceof BadCommand,
  };
}

export function msSince(startedAt: number): number {
  return Math.round(performance.now() - startedAt);
}
