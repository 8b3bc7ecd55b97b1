import { version } from '../../package.json';
import { messageOf } from '../hooks/errors';
import { HELP } from './help';
import { print, printError } from './terminal';

/** Takes the arguments after the command's name, and gives the exit code. */
type Command = (args: string[]) => Promise<number>;

// Each is loaded when it is called, since the relay must start fast.
const COMMANDS = new Map<string, Command>([
  ['list', async (args) => (await import('./list')).list(args)],
  ['check', async (args) => (await import('./check')).check(args)],
  ['fire', async (args) => (await import('./fire')).fire(args)],
  ['relay', async (args) => (await import('./relay/relay')).relay(args)],
  ['run-handed-over', async () => (await import('./handOver')).runHandedOver()],
]);

async function main(argv: string[]): Promise<number> {
  const flags = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  if (flags.includes('--help') || flags.includes('-h')) return show(HELP);
  if (flags.includes('--version')) return show(version);

  const [name, ...args] = argv;
  const command = COMMANDS.get(name ?? '');
  if (command) return command(args);
  const fault = name === undefined ? 'No command given.' : `Unknown command "${name}".`;
  throw new Error(`${fault} Use list, check, fire or relay, or see "hookline --help".`);
}

function show(text: string): number {
  print([text]);
  return 0;
}

// Not process.exit, which drops output that a pipe has not taken yet.
main(process.argv.slice(2)).then(
  (code) => (process.exitCode ??= code),
  (error) => {
    printError([`hookline: ${messageOf(error)}`]);
    process.exitCode = 1;
  },
);
