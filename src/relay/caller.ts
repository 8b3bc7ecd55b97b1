import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, readFileSync, statSync, writeSync } from 'node:fs';
import { linkTarget } from '../base/paths';
import { systemToolEnv, WINDOWS } from '../process/environment';

/** The agent's process. How it was started decides what it can do, and no agent's events say. */
export class Caller {
  private knownArgs?: string[];

  constructor(
    readonly env: NodeJS.ProcessEnv,
    readonly pid?: number,
  ) {}

  /** Empty if they cannot be had. */
  get args(): string[] {
    return (this.knownArgs ??= this.readArgs());
  }

  hasFlag(...names: string[]): boolean {
    return this.args.some((arg) => names.includes(arg.split('=')[0] ?? ''));
  }

  /** Only Linux can tell. */
  get hasTerminal(): boolean {
    return [0, 1].every((fd) => /^\/dev\/(pts|tty)/.test(linkTarget(`/proc/${this.pid}/fd/${fd}`) ?? ''));
  }

  /** Writes to its error output, and says whether that could be done. */
  tell(text: string): boolean {
    const stderr = process.platform === 'linux' ? `/proc/${this.pid}/fd/2` : '/dev/tty';
    try {
      if (statSync(stderr).isFile() && !this.appendsErrors()) return false;
      const descriptor = openSync(stderr, constants.O_WRONLY | constants.O_APPEND | constants.O_NONBLOCK);
      try {
        return writeSync(descriptor, `${text}\n`) > 0;
      } finally {
        closeSync(descriptor);
      }
    } catch {
      return false;
    }
  }

  /** Otherwise its next line would overwrite ours. */
  private appendsErrors(): boolean {
    const [, flags = '0'] = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/${this.pid}/fdinfo/2`, 'utf8')) ?? [];
    return (Number.parseInt(flags, 8) & constants.O_APPEND) !== 0;
  }

  private readArgs(): string[] {
    if (this.pid === undefined || WINDOWS) return [];
    try {
      return process.platform === 'linux'
        ? readFileSync(`/proc/${this.pid}/cmdline`, 'utf8').split('\0')
        : execFileSync('ps', ['-ww', '-o', 'args=', '-p', String(this.pid)], { env: systemToolEnv() })
            .toString()
            .split(/\s+/);
    } catch {
      return [];
    }
  }
}
