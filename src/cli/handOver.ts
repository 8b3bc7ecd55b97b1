import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import type { HookEvent } from '../api';
import { messageOf } from '../base/errors';
import type { HookSession, HookSessionOptions } from '../engine/session';
import type { Tree } from '../process/tree';

/** Async hooks, for a detached copy of this program to run so that they outlive the call. */
export interface HandedOver {
  options: Pick<HookSessionOptions, 'agent' | 'folder' | 'access' | 'fingerprints' | 'resume' | 'cwd'>;
  isRelayed: boolean;
  /** The stdout of a hook that is running already is on `descriptor`. */
  jobs: { hookId: string; event: HookEvent; running?: { tree: Tree; output: string; descriptor: number } }[];
}

/** Gathers the async hooks of one call, so that one process takes them all. */
export class HandOver {
  private readonly jobs: HandedOver['jobs'] = [];
  private readonly outputs: Socket[] = [];

  readonly callbacks: Pick<HookSessionOptions, 'handOver' | 'handOverRunning'> = {
    handOver: (hookId, event) => this.jobs.push({ hookId, event }),
    handOverRunning: (hookId, event, { tree, stdout }, output) =>
      this.jobs.push({ hookId, event, running: { tree, output, descriptor: 2 + this.outputs.push(stdout) } }),
  };

  /** Resolves once the hooks are on their way. */
  async start({ options, id }: HookSession, cancelled: AbortSignal): Promise<void> {
    const jobs = this.jobs.filter(({ running }) => running ?? !cancelled.aborted);
    if (jobs.length === 0) return;
    const { agent, folder, cwd, access, fingerprints, memory, env } = options;
    const handedOver: HandedOver = {
      options: { agent, folder, cwd, access, fingerprints, resume: id },
      isRelayed: memory !== undefined,
      jobs,
    };
    try {
      await new Promise((resolve, reject) => {
        // If the copy inherited stdout, the caller would wait for it to end.
        const copy = spawn(process.execPath, [__filename, 'run-handed-over'], {
          env: { ...process.env, ...env },
          detached: true,
          stdio: ['pipe', 'ignore', 'ignore', ...this.outputs],
          windowsHide: true,
        });
        copy.on('error', reject).unref();
        copy.stdin?.on('error', reject).on('finish', resolve).end(JSON.stringify(handedOver));
      });
    } catch (error) {
      options.onNotice?.({
        kind: 'warning',
        text: `The async hooks could not be started: ${messageOf(error)}`,
      });
    } finally {
      for (const output of this.outputs) output.destroy();
    }
  }
}
