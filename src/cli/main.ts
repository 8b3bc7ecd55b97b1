#!/usr/bin/env node
import { version } from '../../package.json';
import { messageOf } from '../hooks/errors';
import { check } from './check';
import { fire } from './fire';
import { HAND_OVER_COMMAND, runHandedOver } from './handOver';
import { HELP } from './help';
import { list } from './list';
import { relay } from './relay/relay';
import { print, printError, survivePipeErrors } from './terminal';

/** Takes the arguments after the command's name, and gives the exit code. */
type Command = (args: string[]) => number | Promise<number>;

const COMMANDS = new Map<string, Command>([
  ['list', list],
  ['check', check],
  ['fire', fire],
  ['relay', relay],
  [HAND_OVER_COMMAND, runHandedOver],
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

survivePipeErrors();
// Not process.exit, which drops output that a pipe has not taken yet.
main(process.argv.slice(2)).then(
  (code) => (process.exitCode ??= code),
  (error) => {
    printError([`hookline: ${messageOf(error)}`]);
    process.exitCode = 1;
  },
);
