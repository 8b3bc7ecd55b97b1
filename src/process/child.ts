import { type ChildProcess, spawn, type StdioOptions } from 'node:child_process';
import { closeSync, existsSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import path from 'node:path';
import crossSpawn from 'cross-spawn';
import { codeOf, messageOf } from '../base/errors';
import type { Command } from './command';
import { systemToolEnv, WINDOWS } from './environment';
import { openLinuxStdio } from './linuxStdio';
import { Output } from './output';
import { BadCommand, type Released } from './runner';
import { hasPipeReader, markedEnv, newMark, type Tree } from './tree';

/** How long output may stay open after the exit before it counts as a background child's. */
const OUTPUT_GRACE_MS = 20;
/** How long to wait for output that is passing through another program, as after `exec > >(tee log)`. */
const PIPE_PATIENCE_MS = process.platform === 'linux' ? 5000 : 1000;

/** One started process with its streams. */
export class Child {
  readonly stdout = new Output();
  readonly stderr = new Output();
  /** The exit code, or why it did not start. */
  readonly ended: Promise<number | Error>;
  /** Called once nobody answers for the process any more. */
  onClosed?: () => void;
  private readonly mark = newMark();
  private readonly process: ChildProcess;
  private readonly readers: Socket[];
  private stdinFile: number | undefined;

  constructor(command: Command, cwd: string) {
    const linux = openLinuxStdio(this.stdout, this.stderr);
    const stdio: StdioOptions = [...(linux?.descriptors ?? (['pipe', 'pipe', 'pipe'] as const))];
    if (command.awaitsScript) stdio.push('pipe');
    this.stdinFile = linux?.descriptors[0];
    try {
      this.process = crossSpawn(command.program, command.args, {
        argv0: command.argv0,
        cwd,
        env: markedEnv(command.env, this.mark),
        stdio,
        detached: !WINDOWS,
        windowsHide: true,
      });
    } catch (error) {
      this.closeStdinFile();
      throw startFailure(error, command.program, cwd);
    } finally {
      linux?.descriptors.slice(1).forEach((writeEnd) => closeSync(writeEnd));
    }

    this.ended = new Promise((resolve) => {
      this.process.on('error', (error) => resolve(startFailure(error, command.program, cwd)));
      this.process.on('exit', (code, signal) =>
        resolve(signal ? 128 + constants.signals[signal] : (code ?? 1)),
      );
    });
    this.process.stdout?.on('data', (chunk: Buffer) => this.stdout.add(chunk));
    this.process.stderr?.on('data', (chunk: Buffer) => this.stderr.add(chunk));
    this.readers =
      linux?.readers ?? [this.socket(1), this.socket(2)].filter((reader) => reader !== undefined);
    // A process is free to exit without reading its input.
    for (const stream of [this.socket(0), this.socket(3), ...this.readers]) stream?.on('error', () => {});
  }

  /** Undefined if it did not start. */
  get tree(): Tree | undefined {
    return this.process.pid === undefined ? undefined : { pid: this.process.pid, mark: this.mark };
  }

  get running(): boolean {
    return this.process.exitCode === null && this.process.signalCode === null;
  }

  /** Hands over the input, and then the script if the command awaits one. */
  feed(stdin: string, script: string): void {
    if (this.stdinFile === undefined) this.socket(0)?.end(stdin);
    else writeKeepingOffset(this.stdinFile, Buffer.from(stdin));
    this.socket(3)?.write(`${script}\0`);
  }

  /** After the exit: waits for output that is still on its way. False if some may be yet. */
  async drain(cutShort: Promise<unknown>): Promise<boolean> {
    const [reader] = this.readers;
    let deadline = performance.now() + PIPE_PATIENCE_MS;
    void cutShort.then(() => (deadline = 0));
    // Only Linux can tell such a program from a background job. Elsewhere silence has to stand for one.
    const isComing = (tree: Tree): boolean =>
      process.platform === 'linux' ? hasPipeReader(tree) : this.stdout.text() === '';
    while (reader && !(await endsSoon(reader)) && this.tree && isComing(this.tree)) {
      if (performance.now() > deadline) return process.platform !== 'linux';
    }
    return true;
  }

  /** Stops reading stdout, so that another process can take over. */
  release(): Released | undefined {
    const { tree } = this;
    const stdout = this.readers.shift()?.pause();
    return tree && stdout && { tree, stdout };
  }

  /** Reads the rest of the output and lets go of every stream. A shell that still awaits its script exits. */
  async close(): Promise<void> {
    this.closeStdinFile();
    this.socket(0)?.destroy();
    this.socket(3)?.destroy();
    this.process.unref();
    await Promise.all(this.readers.map(async (reader) => (await endsSoon(reader)) || discardRest(reader)));
    this.onClosed?.();
  }

  private socket(descriptor: number): Socket | undefined {
    // Node leaves `stdio` unset when it is out of descriptors.
    return (this.process.stdio?.[descriptor] ?? undefined) as Socket | undefined;
  }

  private closeStdinFile(): void {
    if (this.stdinFile !== undefined) closeSync(this.stdinFile);
    this.stdinFile = undefined;
  }
}

/** The child shares the file's offset, and has to find it at the start. */
function writeKeepingOffset(file: number, data: Buffer): void {
  for (let done = 0; done < data.length;) done += writeSync(file, data, done, data.length - done, done);
}

async function endsSoon(reader: Socket): Promise<boolean> {
  const over = (): boolean => reader.readableEnded || reader.destroyed;
  if (over()) return true;
  await new Promise<void>((resolve) => {
    const done = (): void => {
      clearTimeout(timer);
      reader.off('end', done);
      resolve();
    };
    // The immediate comes after one more poll, which empties the pipe however late the timer was.
    const timer = setTimeout(() => setImmediate(done), OUTPUT_GRACE_MS);
    reader.on('end', done);
  });
  return over();
}

/** A background child dies when it writes and nobody reads, so it gets a reader that can outlive this process. */
function discardRest(reader: Socket): void {
  reader.removeAllListeners('data').unref();
  if (WINDOWS) return;
  try {
    spawn('cat', { stdio: [reader, 'ignore', 'ignore'], cwd: '/', env: systemToolEnv(), detached: true })
      .on('spawn', () => reader.destroy())
      .on('error', () => reader.resume())
      .unref();
  } catch {
    reader.resume();
  }
}

/** The system gives the same error for a missing program and a missing folder. */
function startFailure(error: unknown, program: string, cwd: string): Error {
  if (!existsSync(cwd)) return new Error(`The folder ${cwd} does not exist.`);
  switch (codeOf(error)) {
    case 'ENOENT':
      return new BadCommand(
        existsSync(path.resolve(cwd, program)) && path.basename(program) !== program
          ? `The interpreter on the first line of ${program} was not found.`
          : `The program ${program} was not found.`,
      );
    case 'EACCES':
      return new BadCommand(
        `The program ${program} is not executable, or the folder ${cwd} cannot be entered.`,
      );
    default:
      return new Error(`The program ${program} could not be started in ${cwd}: ${messageOf(error)}`);
  }
}
