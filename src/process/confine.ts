import { realPath } from '../base/paths';
import { inBubblewrap } from './bubblewrap';
import type { Command } from './command';
import type { Confinement } from './runner';

/** The command, started through the system's sandbox. Throws a sentence if there is none. */
export function confine(command: Command, cwd: string, confinement: Confinement): Command {
  const { argv0, args, awaitsScript } = command;
  // A sandbox cannot rename its program, but a shell takes the argument after its script as its name.
  const inner = { ...command, args: argv0 ? [...args, argv0] : args };
  if (process.platform === 'linux') return { ...inBubblewrap(inner, cwd, confinement), awaitsScript };
  if (process.platform === 'darwin') return { ...inSeatbelt(inner, confinement), awaitsScript };
  throw new Error('Hookline has a sandbox on Linux and macOS only.');
}

const DEVICES = ['/dev/null', '/dev/zero', '/dev/stdout', '/dev/stderr', '/dev/fd', '/dev/dtracehelper'];

/**
 * The bash 3.2 of macOS ignores TMPDIR for `<<` and `<<<`. It takes the first system temp folder that it
 * may write to, and makes a file of this name there. Leave to write to a folder itself reaches nothing in it.
 */
const HERE_DOCUMENTS = [
  '(allow file-write-data (literal "/private/var/tmp") (literal "/private/tmp"))',
  '(allow file-write* (regex #"^/private(/var)?/tmp/sh-thd[^/]*$"))',
];

function inSeatbelt(command: Command, { writable }: Confinement): Command {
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
    ...HERE_DOCUMENTS,
    ...writable.map((place) => `(allow file-write* (subpath ${quoted(place)}))`),
  ].join('\n');
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}
