import type { Command } from '../process/command';
import type { Confinement } from '../process/runner';
import { inBubblewrap } from './bubblewrap';
import { inSeatbelt } from './seatbelt';

/** The command, started through the system's sandbox. Throws a sentence if there is none. */
export function confine(command: Command, cwd: string, confinement: Confinement): Command {
  const { argv0, args, awaitsScript } = command;
  // A sandbox cannot rename its program, but a shell takes the argument after its script as its name.
  const inner = { ...command, args: argv0 ? [...args, argv0] : args };
  if (process.platform === 'linux') return { ...inBubblewrap(inner, cwd, confinement), awaitsScript };
  if (process.platform === 'darwin') return { ...inSeatbelt(inner, confinement), awaitsScript };
  throw new Error('Hookline has a sandbox on Linux and macOS only.');
}
