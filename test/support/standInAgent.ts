// Calls a connection's command as an agent does, from a process of its own, which its resident then belongs to.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { statePath } from '../../src/hooks/places';
import { processesWithHome } from './processes';
import { eventually } from './scratch';
import { bash } from './world';

const AGENT = `process.on('message', ({ id, shell, command, input, env }) => {
  const child = require('child_process').spawn(shell, [...(shell === 'bash' ? ['--norc'] : []), '-c', command], { env: { ...process.env, ...env } });
  let stdout = '';
  process.send({ id, pid: child.pid });
  child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
  child.stdin.on('error', () => {}).end(input);
  child.on('close', () => process.send({ id, stdout }));
});`;

/** For a world that is connected to Claude Code. */
export function standInAgent(world, shell = 'sh') {
  const agent = spawn(process.execPath, ['-e', AGENT], {
    cwd: world.folder,
    env: world.env,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const { hooks } = JSON.parse(readFileSync(world.connection.file, 'utf8'));
  const calls = new Map();
  let count = 0;
  agent.on('message', ({ id, ...news }) =>
    'pid' in news ? (calls.get(id).pid = news.pid) : calls.get(id).end(news),
  );
  const folder = statePath(world.places, 'residents', `${agent.pid}-claude`);

  /** Gives the launcher's `pid` once it has one, and the promise of its answer. */
  function start(event: { hook_event_name: string } = bash(), env = {}) {
    const [id, call] = [++count, { pid: undefined, end: undefined, answer: undefined }];
    call.answer = new Promise((resolve) => (call.end = resolve)).then(
      ({ stdout }) => (calls.delete(id), stdout && JSON.parse(stdout)),
    );
    calls.set(id, call);
    const input = JSON.stringify({ session_id: 's', cwd: world.folder, ...event });
    agent.send({ id, shell, command: hooks[event.hook_event_name][0].hooks[0].command, input, env });
    return call;
  }

  const residents = () =>
    processesWithHome(world.home)
      .filter(({ command }) => command.includes(`resident\0${folder}`))
      .map(({ pid }) => pid);
  return {
    folder,
    start,
    residents,
    call: (...call: Parameters<typeof start>) => start(...call).answer,
    /** Gives the id of its resident, once that answers. */
    resident: () =>
      eventually(async () => {
        await start({ hook_event_name: 'Notification' }).answer;
        return existsSync(`${folder}/alive`) && residents().length === 1 && residents()[0];
      }, 'a resident'),
    async end() {
      if (agent.kill('SIGKILL')) await once(agent, 'exit');
    },
  };
}
