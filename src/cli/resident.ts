// A process that stays to serve one agent process's events, so that each costs no start of Node.js.
// It is the same relay on the same engine: it only keeps what it has read, and a few shells waiting.
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { quietly } from '../base/errors';
import { linkTarget } from '../base/paths';
import { getOrAdd } from '../base/values';
import { findPlaces, type Places } from '../hooks/places';
import { inheritable } from '../process/environment';
import { readProc, readProcess } from '../process/tree';
import { agentCalled, unmarked } from '../relay/agents/index';
import { Caller } from '../relay/caller';
import { type LineCall, openLines } from '../relay/lines';
import { relay } from '../relay/relay';
import { openEngine, runnerWith, withSession } from './runtime';
import { identityOf, programIdentity, type Start } from './startResident';
import { parseJson, readStdinJson } from './terminal';

const LOOK_EVERY_MS = 1000;
const IDLE_MS = 30 * 60 * 1000;
/** Starting a shell would hold up the event that follows a quick tool, so it waits for the model's turn. */
const QUIET_MS = 20;

export async function reside([folder = '']: string[]): Promise<number> {
  const [pid, id] = path.basename(folder).split('-');
  const [agent, agentPid] = [agentCalled(id), Number(pid)];
  const { agentStart, environ: firstEnviron, program } = readStdinJson() as Start;
  const runner = runnerWith(unmarked(process.env));
  let isDisposed = false;
  const engine = await openEngine({
    // A call whose hook has been ended would go on to its next one.
    run: (job, signal, onCue) => runner.run(job, isDisposed ? AbortSignal.abort() : signal, onCue),
    dispose: () => ((isDisposed = true), runner.dispose()),
  });
  const home = identityOf(folder, 'birthtimeMs');
  const agentLives = (): boolean => readProcess(agentPid)?.startTime === agentStart;
  const ownsFolder = (): boolean => identityOf(folder, 'birthtimeMs') === home;
  const isCurrent = (): boolean => agentLives() && programIdentity() === program;
  const calls = new Set<Promise<void>>();
  const ending = new AbortController();
  let lastCallAt = performance.now();

  // The agent may give each call other variables, and its hooks must get those.
  const callers = new Map<string, { caller: Caller; env: NodeJS.ProcessEnv }>();
  const callerWith = (environ: string): { caller: Caller; env: NodeJS.ProcessEnv } =>
    getOrAdd(
      callers,
      environ,
      () => {
        const changes = changesBetween(firstEnviron, environ);
        return {
          caller: new Caller({ ...process.env, ...changes }, agentPid),
          env: inheritable(unmarked(changes)),
        };
      },
      16,
    );

  async function serve({ launcherPid, event, hungUp, send }: LineCall): Promise<void> {
    // A process id says nothing by itself: it may have been reused, or be one of another container.
    if (ending.signal.aborted || readProcess(launcherPid)?.parent !== agentPid) return send('no');
    if (!isCurrent()) return (ending.abort(), send('no'));
    lastCallAt = performance.now();
    const { caller, env } = callerWith(readProc(launcherPid, 'environ'));
    if (!leadsTo(engine.places, caller.env)) return send('no');
    await relay(agent, {
      engine,
      caller,
      cancelled: hungUp,
      cwd: () => linkTarget(`/proc/${launcherPid}/cwd`),
      readPayload: () => parseJson(event),
      show: (line) => send('note', line),
      answer: (line) => send('answer', line),
      withSession: (options, work) => withSession(engine, { ...options, env }, hungUp, work),
    });
    runner.refillSoon(QUIET_MS);
  }

  openLines(folder, (call) => {
    const served: Promise<void> = serve(call)
      .catch(() => call.send('no'))
      .finally(() => calls.delete(served));
    calls.add(served);
  });
  setInterval(() => {
    if (!isCurrent() || !ownsFolder() || (calls.size === 0 && performance.now() - lastCallAt > IDLE_MS))
      ending.abort();
  }, LOOK_EVERY_MS);

  await once(ending.signal, 'abort');
  // This makes room for a successor, while the calls that are under way get their answers.
  if (ownsFolder()) quietly(() => rmSync(folder, { recursive: true }));
  while (calls.size > 0 && agentLives()) await sleep(50);
  await engine.runner.dispose();
  await Promise.all(calls);
  // Lets the last runs be recorded.
  await sleep(1);
  process.exit(0);
}

/** Whether a new process with these variables would read the same files, in whichever folder it starts. */
function leadsTo(places: Places, env: NodeJS.ProcessEnv): boolean {
  const isRelative = env.CLAUDE_CONFIG_DIR && !path.isAbsolute(env.CLAUDE_CONFIG_DIR);
  return !isRelative && isDeepStrictEqual(findPlaces(env, env.HOME), places);
}

/** What `after` sets differently. A variable that it lacks is undefined. */
function changesBetween(before: string, after: string): NodeJS.ProcessEnv {
  const [old, now] = [before, after].map((environ) => {
    const entries = environ.split('\0').filter(Boolean);
    return new Map(
      entries.map((entry) => [entry.slice(0, entry.indexOf('=')), entry.slice(entry.indexOf('=') + 1)]),
    );
  }) as [Map<string, string>, Map<string, string>];
  const names = [...old.keys(), ...now.keys()].filter((name) => old.get(name) !== now.get(name));
  return Object.fromEntries(names.map((name) => [name, now.get(name)]));
}
