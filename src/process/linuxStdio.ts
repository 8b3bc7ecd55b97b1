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

interface LinuxStdio {
  /** For the child. The caller closes them. */
  descriptors: [stdin: number, stdout: number, stderr: number];
  readers: Socket[];
}

/** Undefined where they cannot be made: a hook is better run on sockets than not at all. */
export function openLinuxStdio(stdout: Output, stderr: Output): LinuxStdio | undefined {
  if (process.platform !== 'linux') return undefined;
  for (const dir of ['/dev/shm', tmpdir()]) {
    try {
      if (statfsSync(dir).bavail === 0) continue;
      if (idleFifos.length < 2) makeFifos(dir);
      const stdin = openSync(dir, O_TMPFILE | constants.O_RDWR, 0o600);
      const [out, err] = [openFifo(stdout), openFifo(stderr)];
      return { descriptors: [stdin, out.writeEnd, err.writeEnd], readers: [out.reader, err.reader] };
    } catch {
      continue;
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

function openFifo(output: Output): { reader: Socket; writeEnd: number } {
  const fifo = idleFifos.pop()!;
  const name = `/proc/self/fd/${fifo}`;
  const fd = openSync(name, READ_END);
  const writeEnd = openSync(name, constants.O_WRONLY);
  // One shared buffer means that a flood of output makes no garbage.
  const onread = {
    buffer: readBuffer,
    callback: (bytes: number) => output.add(readBuffer.subarray(0, bytes)),
  };
  const reader = new Socket({ fd, readable: true, writable: false, onread } as SocketConstructorOpts);
  // Only the end of the stream proves that nobody can write into the next job's output.
  reader.once('close', () => (reader.readableEnded ? idleFifos.push(fifo) : closeSync(fifo)));
  return { reader: reader.resume(), writeEnd };
}
