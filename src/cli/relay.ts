import { quietly } from '../base/errors';
import { agentCalled, unmarked } from '../relay/agents/index';
import { Caller } from '../relay/caller';
import { relay } from '../relay/relay';
import { openEngine, runnerWith, untilSignalled, withSession } from './runtime';
import { startResident } from './startResident';
import { printJsonLine, readStdinJson } from './terminal';

/** Exits with 0 once it has answered. After any other code the launcher answers. */
export async function serveAgent([id, ...rest]: string[]): Promise<number> {
  const agent = agentCalled(rest.length === 0 ? id : undefined);
  const engine = await openEngine(runnerWith(unmarked(process.env)));
  const agentPid = Number(process.env.HOOKLINE_AGENT_PID);
  await untilSignalled(engine, (cancelled) =>
    relay(agent, {
      engine,
      caller: new Caller(process.env, agentPid || process.ppid),
      cancelled,
      readPayload: readStdinJson,
      show: printJsonLine,
      answer: printJsonLine,
      withSession: (options, work) => withSession(engine, options, cancelled, work),
    }),
  );
  // Last, since its start would take a core from this call.
  if (agentPid) quietly(() => startResident(agent, agentPid, engine.places));
  return 0;
}
