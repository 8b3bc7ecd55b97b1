// How a launcher, which has only a shell's means, talks to a resident. A line is a pair of FIFOs in a private folder.
// The launcher takes one by creating its `.taken` file, and writes "PID EVENT\0". It gets "note JSON" any number of
// times, and then "answer JSON", or "no" to go the slow way. The line is free again once it has hung up.
import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, renameSync, unlinkSync } from 'node:fs';
import { Socket } from 'node:net';
import path from 'node:path';
import { quietly } from '../base/errors';
import { type Places, statePath } from '../hooks/places';
import { systemToolEnv } from '../process/environment';
import { readerOf } from '../process/linuxStdio';
import { jsonForAgent } from './answers';

/** Calls beyond these go the slow way. */
export const LINE_NAMES = Array.from({ length: 16 }, (_, index) => String(index));
/** A FIFO that is made last, and that the resident holds open. */
export const SIGN_OF_LIFE = 'alive';

const READ = constants.O_RDONLY | constants.O_NONBLOCK;

export interface LineCall {
  launcherPid: number;
  event: Buffer;
  /** The launcher has gone. */
  hungUp: AbortSignal;
  send: (kind: 'note' | 'answer' | 'no', line?: object) => void;
}

export function residentsFolder(places: Places): string {
  return statePath(places, 'residents');
}

export function isListening(folder: string): boolean {
  const probe = (): true => (
    closeSync(openSync(path.join(folder, SIGN_OF_LIFE), constants.O_WRONLY | constants.O_NONBLOCK)),
    true
  );
  return quietly(probe) ?? false;
}

export function openLines(folder: string, onCall: (call: LineCall) => void): void {
  // A successor's folder gets the same name, and two readers of one line would each get parts of an event.
  const own = `/proc/self/fd/${openSync(folder, 'r')}`;
  const stems = LINE_NAMES.map((name) => path.join(own, name));
  const unready = path.join(own, 'unready');
  const fifos = [...LINE_NAMES.flatMap((name) => [`${name}.in`, `${name}.out`]), 'unready'];
  execFileSync('mkfifo', ['-m', '600', ...fifos], { cwd: folder, stdio: 'ignore', env: systemToolEnv() });
  for (const stem of stems) listen(stem, onCall);
  openSync(unready, READ);
  renameSync(unready, path.join(own, SIGN_OF_LIFE));
}

/** Serves one call. Both FIFOs are then opened afresh, which drops whatever is left in them. */
function listen(stem: string, onCall: (call: LineCall) => void): void {
  const output = new Socket({
    fd: openSync(`${stem}.out`, constants.O_RDWR | constants.O_NONBLOCK),
    readable: false,
    writable: true,
  });
  const hangUp = new AbortController();
  const chunks: Buffer[] = [];
  const send: LineCall['send'] = (kind, line = {}) => void output.write(`${kind} ${jsonForAgent(line)}\n`);

  const input = readerOf(openSync(`${stem}.in`, READ), (chunk) => {
    chunks.push(Buffer.from(chunk));
    if (chunk.at(-1) !== 0) return;
    const request = Buffer.concat(chunks.splice(0));
    const gap = request.indexOf(' ');
    onCall({
      launcherPid: Number(request.subarray(0, gap)),
      event: request.subarray(gap + 1, -1),
      hungUp: hangUp.signal,
      send,
    });
  });
  for (const socket of [input, output]) socket.on('error', () => input.destroy());
  input.on('close', () => {
    hangUp.abort('hung up');
    output.destroy().on('close', () =>
      // A line that cannot be opened again stays taken.
      quietly(() => {
        listen(stem, onCall);
        unlinkSync(`${stem}.taken`);
      }),
    );
  });
}
