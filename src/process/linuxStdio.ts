// Node gives a child sockets, which Linux refuses to open as /dev/stdin or /dev/stderr.
// So stdin is a nameless file there, and the outputs are nameless FIFOs.
import { execFileSync } from 'node:child_process';
import { closeSync, constants, mkdtempSync, openSync, rmSync, statfsSync } from 'node:fs';
import { Socket, type SocketConstructorOpts } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { systemToolEnv } from './environment';
import type { Output } from './output';

const O_TMPFILE = 0o20000000 | constants.O_DIRECTORY;
const READ_END = constants.O_RDONLY | constants.O_NONBLOCK;
const FIFOS_PER_BATCH = 8;

/** Descriptors that keep idle FIFOs in existence. */
const idleFifos: number[] = [];
const readBuffer = Buffer.allocUnsafeSlow(64 * 1024);

type Ends = Record<'readEnd' | 'writeEnd', number>;

interface LinuxStdio {
  /** For the child. The caller closes them. */
  descriptors: [stdin: number, stdout: number, stderr: number];
  readers: Socket[];
}

/** Undefined where they cannot be made: a hook is better run on sockets than not at all. */
export function openLinuxStdio(stdout: Output, stderr: Output): LinuxStdio | undefined {
  if (process.platform !== 'linux') return undefined;
  for (const dir of ['/dev/shm', tmpdir()]) {
    const opened: number[] = [];
    const open = (file: string, flags: number): number =>
      opened[opened.push(openSync(file, flags, 0o600)) - 1]!;
    try {
      if (statfsSync(dir).bavail === 0) continue;
      if (idleFifos.length < 2) makeFifos(dir);
      const stdin = open(dir, O_TMPFILE | constants.O_RDWR);
      const [out, err] = [-1, -2].map((at) => {
        const name = `/proc/self/fd/${idleFifos.at(at)}`;
        return { readEnd: open(name, READ_END), writeEnd: open(name, constants.O_WRONLY) };
      }) as [Ends, Ends];
      const readers = [outputReader(out.readEnd, stdout), outputReader(err.readEnd, stderr)];
      return { descriptors: [stdin, out.writeEnd, err.writeEnd], readers };
    } catch {
      for (const descriptor of opened) closeSync(descriptor);
    }
  }
  return undefined;
}

function makeFifos(parent: string): void {
  const dir = mkdtempSync(path.join(parent, 'hookline-'));
  try {
    const files = Array.from({ length: FIFOS_PER_BATCH }, (_, index) => path.join(dir, String(index)));
    execFileSync('mkfifo', ['-m', '600', ...files], { stdio: 'ignore', env: systemToolEnv() });
    for (const file of files) idleFifos.push(openSync(file, READ_END));
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Takes the last idle FIFO, whose read end this is. */
function outputReader(fd: number, output: Output): Socket {
  const fifo = idleFifos.pop()!;
  const reader = readerOf(fd, (chunk) => output.add(chunk));
  // Only the end of the stream proves that nobody can write into the next job's output.
  return reader.once('close', () => (reader.readableEnded ? idleFifos.push(fifo) : closeSync(fifo)));
}

/** Reads a FIFO. All chunks share one buffer, so that a flood makes no garbage: `take` must copy what it keeps. */
export function readerOf(fd: number, take: (chunk: Buffer) => void): Socket {
  const onread = { buffer: readBuffer, callback: (bytes: number) => take(readBuffer.subarray(0, bytes)) };
  return new Socket({ fd, readable: true, writable: false, onread } as SocketConstructorOpts).resume();
}
