import { realPath } from '../paths';
import type { Command } from '../process/command';
import type { Confinement } from '../process/runner';

const DEVICES = ['/dev/null', '/dev/zero', '/dev/stdout', '/dev/stderr', '/dev/fd', '/dev/dtracehelper'];

export function inSeatbelt(command: Command, { writable }: Confinement): Command {
  // The system compares real paths, and the temp folder lies behind a link.
  const profile = seatbeltProfile(writable.map((place) => realPath(place)));
  return {
    program: '/usr/bin/sandbox-exec',
    args: ['-p', profile, '--', command.program, ...command.args],
    env: command.env,
  };
}

/** The last rule that matches wins. */
export function seatbeltProfile(writable: string[]): string {
  return [
    '(version 1)',
    '(allow default)',
    '(deny file-write*)',
    ...DEVICES.map((device) => `(allow file-write-data (subpath ${quoted(device)}))`),
    ...writable.map((place) => `(allow file-write* (subpath ${quoted(place)}))`),
  ].join('\n');
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}
