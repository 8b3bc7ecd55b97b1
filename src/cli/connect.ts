import { existsSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { realFolder } from '../base/paths';
import { findPlaces, type Places, statePath } from '../hooks/places';
import type { AgentAdapter } from '../relay/adapter';
import { agentCalled } from '../relay/agents/index';
import { Connection } from '../relay/connection';
import { switchOffs } from '../relay/native/index';
import { problemLine } from './problems';
import { indent, print, printJson, REPORT_OPTIONS } from './terminal';

export function connectionTo(agent: AgentAdapter, places: Places): Connection {
  const home = path.dirname(__dirname);
  // A copy that npx has fetched may vanish at any time, and that is no uninstall.
  const lasts = existsSync(path.join(home, 'package.json')) && !home.split(path.sep).includes('_npx');
  const root = lasts ? home : statePath(places, 'relay');
  return new Connection(
    agent,
    { places, runtime: process.execPath, root, programDir: __dirname },
    process.env,
  );
}

export async function connect(args: string[]): Promise<number> {
  const { connection, folder, json } = request(args);
  const { agent } = connection;
  if (!json) print([connection.terms]);
  await connection.connect();
  const problems = [
    ...(await connection.faults()),
    ...switchOffs(agent.id, findPlaces(process.env), process.env, folder).map(problemLine),
  ];
  const checked = connection.canBeChecked ? `, and its own program confirms that it loads Hookline` : '';
  if (json) printJson({ name: agent.id, connected: true, problems });
  else if (problems.length > 0)
    print([`${agent.name} is connected, but will not run your hooks here:`, ...indent(problems)]);
  else print([`${agent.name} is connected${checked}. Your hooks and rules hold from its next session on.`]);
  return problems.length > 0 ? 1 : 0;
}

export async function disconnect(args: string[]): Promise<number> {
  const { connection, json } = request(args);
  const { agent, connected } = connection;
  await connection.disconnect();
  if (json) printJson({ name: agent.id, connected: false, problems: [] });
  else
    print([
      `${agent.name} ${connected ? 'is disconnected, from its next session on' : 'was not connected'}.`,
    ]);
  return 0;
}

function request(args: string[]): { connection: Connection; folder: string; json?: boolean } {
  const { values, positionals } = parseArgs({ args, options: REPORT_OPTIONS, allowPositionals: true });
  const agent = agentCalled(positionals.length === 1 ? positionals[0] : undefined);
  return {
    connection: connectionTo(agent, findPlaces(process.env)),
    folder: realFolder(values.folder),
    json: values.json,
  };
}
