import { parseArgs } from 'node:util';
import type { Access, Decision, HookEvent } from '../api';
import type { Engine } from '../hooks/engine';
import { parseEvent } from '../hooks/eventSchema';
import { fullAccessLines, outcomeLines } from './fireText';
import { HandOver } from './handOver';
import { readStdinJson, realFolder } from './input';
import { openEngine, supervise } from './runtime';
import { print, printError, printJson } from './terminal';

const ACCESS_MODES: Access[] = ['read-only', 'ask', 'full'];
const EXIT_CODES: Record<Decision, number> = { proceed: 0, allow: 0, block: 2, halt: 2, ask: 3 };

export async function fire(args: string[]): Promise<number> {
  const { values } = parseArgs({
    args,
    options: {
      folder: { type: 'string' },
      access: { type: 'string' },
      trust: { type: 'string', multiple: true },
      json: { type: 'boolean' },
    },
  });
  const folder = realFolder(values.folder);
  const access = accessMode(values.access);
  const fingerprints = values.trust ?? [];
  const event = parseEvent(readStdinJson());

  const { engine } = openEngine();
  const handOver = new HandOver();
  const session = engine.session({
    agent: 'command line',
    folder,
    access,
    fingerprints,
    singleEvent: true,
    resume: sessionIdOf(event),
    onFullAccess: (group) => printError(fullAccessLines(group)),
    handOver: (handed) => handOver.start(session, handed),
  });
  // Before any hook runs, since one may change what a fingerprint covers.
  const unmatched = unmatchedWarnings(engine, folder, fingerprints);
  const outcome = await supervise(session, (cancelled) => session.fire(event, cancelled));
  outcome.warnings = [...unmatched, ...outcome.warnings, ...(await handOver.warnings())];

  if (values.json) printJson(outcome);
  else print(outcomeLines(outcome));
  return EXIT_CODES[outcome.decision];
}

function accessMode(given = 'ask'): Access {
  const access = ACCESS_MODES.find((mode) => mode === given);
  if (!access) throw new Error(`--access takes one of ${ACCESS_MODES.join(', ')}, not "${given}".`);
  return access;
}

function sessionIdOf(event: HookEvent): string | undefined {
  return 'session_id' in event && typeof event.session_id === 'string' ? event.session_id : undefined;
}

function unmatchedWarnings(engine: Engine, folder: string, fingerprints: string[]): string[] {
  const judge = engine.gate.now();
  const isCurrent = (fingerprint: string): boolean =>
    engine.loader.groups(folder).some((group) => judge.fingerprint(group, [folder]) === fingerprint);
  return [...new Set(fingerprints)]
    .filter((fingerprint) => !isCurrent(fingerprint))
    .map((stale) => `No group has the fingerprint "${stale}". Review the hooks again with "hookline list".`);
}
