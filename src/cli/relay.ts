import { agentCalled, unmarked } from '../relay/agents/index';
import { Caller } from '../relay/caller';
import { relay } from '../relay/relay';
import { openEngine, untilSignalled, withSession } from './runtime';
import { printJsonLine, readStdinJson } from './terminal';

/** Exits with 0 once it has answered. After any other code the launcher answers. */
export async function serveAgent([id, ...rest]: string[]): Promise<number> {
  const agent = agentCalled(rest.length === 0 ? id : undefined);
  const engine = await openEngine(unmarked(process.env));
  await untilSignalled(engine, (cancelled) =>
    relay(agent, {
      engine,
      caller: new Caller(process.env, Number(process.env.HOOKLINE_AGENT_PID) || process.ppid),
      cancelled,
      readPayload: readStdinJson,
      send: printJsonLine,
      withSession: (options, work) => withSession(engine, options, cancelled, work),
    }),
  );
  return 0;
}
