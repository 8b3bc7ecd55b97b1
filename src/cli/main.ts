#!/usr/bin/env node
import { version } from '../../package.json';
import { messageOf } from '../base/errors';
import { AGENTS } from '../relay/agents/index';
import { runHandedOver } from './background';
import { check } from './check';
import { connect, disconnect } from './connect';
import { doctor } from './doctor';
import { fire } from './fire';
import { list } from './list';
import { serveAgent } from './relay';
import { reside } from './resident';
import { endTrees } from './runtime';
import { print, printError } from './terminal';
import { log, stats } from './log';
import { test } from './test';
import { trust, untrust } from './trust';

const AGENT_IDS = AGENTS.map(({ id }) => id).join('|');

const HELP = `Usage: hookline <command> [options]

  list [--folder DIR] [--json]
      Shows every hook in full, with each group's trust and fingerprint.

  check [FILE...] [--folder DIR] [--json]
      Reports problems in hook files and runs nothing. Exits with 1 on an error.
      Without FILE: every file that loads in the folder, plugins included.

  fire [--folder DIR] [--access read-only|ask|full] [--trust FINGERPRINT] [--json]
      Reads one event as JSON on stdin and runs its hooks.
      Exits with 0 to proceed or allow, 2 to block or halt, 3 to ask.

  test [FILE...] [--folder DIR] [--access full] [--trust FINGERPRINT] [--json]
      Runs the cases of .hookline/tests.json. Exits with 1 unless all pass.

  log [--since 7d] [--folder DIR | --all] [--json]
      Lists the runs of the last 30 days, in every agent.

  stats [--since 7d] [--folder DIR | --all] [--json]
      Adds them up by hook, the one that took the most time first.

  trust [--folder DIR]
      Shows each group that waits, or what changed in it, and asks you.
      Needs a terminal. Open VS Code windows follow.

  untrust [--folder DIR]
      Asks which groups to stop trusting. Needs a terminal.

  connect ${AGENT_IDS}
      Makes that agent run your hooks and rules, from its next session on.

  disconnect ${AGENT_IDS}
      Undoes that.

  doctor [--folder DIR] [--json]
      Shows what is in force in each agent. Exits with 1 if a guard or rule
      is not in force in a connected one.

  relay ${AGENT_IDS}
      Answers one of that agent's hook events. Connecting the agent sets it up.

Options:
  --folder DIR         The project folder. Default: the working directory.
  --access MODE        Default: ask. With full, the folder's untrusted hooks run.
  --trust FINGERPRINT  Trusts a group from "list" for this call only. May repeat.
  --json               Prints one JSON object.
  -h, --help           Prints this text.
  --version            Prints the version.`;

/** Each takes the arguments after its name, and gives the exit code. */
const COMMANDS = new Map<string, (args: string[]) => number | Promise<number>>([
  ['list', list],
  ['check', check],
  ['fire', fire],
  ['test', test],
  ['log', log],
  ['stats', stats],
  ['trust', trust],
  ['untrust', untrust],
  ['connect', connect],
  ['disconnect', disconnect],
  ['doctor', doctor],
  ['relay', serveAgent],
  // Only another copy of this program calls these.
  ['run-handed-over', runHandedOver],
  ['resident', reside],
  ['end-trees', endTrees],
]);

async function main(argv: string[]): Promise<number> {
  const flags = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  if (flags.includes('--help') || flags.includes('-h')) return show(HELP);
  if (flags.includes('--version')) return show(version);

  const [name, ...args] = argv;
  const command = COMMANDS.get(name ?? '');
  if (command) return command(args);
  const fault = name === undefined ? 'No command given.' : `Unknown command "${name}".`;
  throw new Error(`${fault} See "hookline --help".`);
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
