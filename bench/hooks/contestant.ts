import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { cleanEnv, scratchDir, write } from '../../test/support/scratch';
import type { Agent } from './agents';
import { startSteppedModel } from './steppedModel';

const EXIT_PATIENCE_MS = 5000;

export type Contestant = Awaited<ReturnType<typeof startContestant>>;

/** One agent's process with this many hooks, waiting for the model. */
export async function startContestant(agent: Agent, hooks: number) {
  const [home, folder] = [scratchDir('home'), scratchDir('project')];
  // The nearest thing to a no-op that proves it ran: a shell builtin that appends one digit.
  const marks = write(home, 'marks', '');
  agent.install(
    { home, folder },
    Array.from({ length: hooks }, (_, index) => `printf ${index} >> '${marks}'`),
  );

  const model = await startSteppedModel(agent.protocol);
  const [program, ...args] = agent.command();
  const env = cleanEnv(home, agent.env(model.url));
  const child = spawn(program, args, { cwd: folder, env, stdio: ['ignore', 'ignore', 'pipe'] });
  let complaints = '';
  child.stderr.on('data', (chunk) => (complaints += chunk));
  const exited = once(child, 'exit').catch((error) => (complaints += error));

  async function stop() {
    model.finish();
    const timer = setTimeout(() => child.kill('SIGKILL'), EXIT_PATIENCE_MS);
    await exited;
    clearTimeout(timer);
  }

  await model.nextRequest().catch(async () => {
    await stop();
    throw new Error(`${agent.name} never asked the model. ${complaints}`);
  });

  const times: number[] = [];
  return {
    agent,
    hooks,
    times,
    stop,
    /** Has the agent read a small file: a new one each time, so that none can answer from a cache. */
    async call() {
      times.push(await model.time(agent.read(write(folder, `${times.length}.txt`, 'text\n'))));
      const ran = readFileSync(marks).length;
      if (ran !== hooks * times.length)
        throw new Error(`${agent.name} ran ${ran} hooks in ${times.length} calls with ${hooks} each.`);
    },
  };
}
