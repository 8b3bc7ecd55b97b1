import { parseArgs } from 'node:util';
import type { Access, Decision, HookEvent, Outcome, RunSummary } from '../api';
import { realFolder } from '../base/paths';
import { visibleLine } from '../base/text';
import type { Engine } from '../engine/engine';
import { warningIn } from '../engine/fold';
import type { HookSessionOptions } from '../engine/session';
import { hookLine } from '../hooks/describe';
import { parseEvent } from '../hooks/events';
import { redactCommand, redactOutput, shownCommand } from '../hooks/redact';
import { type Group, hooksOf } from '../hooks/sources/group';
import { openEngine, untilSignalled, withSession } from './runtime';
import { indent, print, printError, printJson, readStdinJson, REPORT_OPTIONS } from './terminal';

const ACCESS_MODES: Access[] = ['read-only', 'ask', 'full'];
const EXIT_CODES: Record<Decision, number> = { proceed: 0, allow: 0, block: 2, halt: 2, ask: 3 };

/** What the commands that run hooks take. */
export const RUN_OPTIONS = {
  ...REPORT_OPTIONS,
  access: { type: 'string' },
  trust: { type: 'string', multiple: true },
} as const;

export async function fire(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: RUN_OPTIONS });
  const folder = realFolder(values.folder);
  const { access, fingerprints } = trustOptions(values);
  const event = parseEvent(readStdinJson());

  const engine = await openEngine();
  // Before any hook runs, since one may change what a fingerprint covers.
  const warnings = unmatchedWarnings(engine, folder, fingerprints);
  const options: HookSessionOptions = {
    agent: 'command line',
    folder,
    access,
    fingerprints,
    resume: sessionIdOf(event),
    onFullAccess: (group) => printError(fullAccessLines(group)),
    onNotice: (notice) => warnings.push(...[warningIn(notice) ?? []].flat()),
  };
  const fired = await untilSignalled(engine, (cancelled) =>
    withSession(engine, options, cancelled, (session) => session.fire(event, cancelled)),
  );
  const outcome = redacted({ ...fired, warnings });

  if (values.json) printJson(outcome);
  else print(outcomeLines(outcome));
  return EXIT_CODES[outcome.decision];
}

/** Output ends up in logs. A rewritten input is what will run, so it stays as it is. */
function redacted(outcome: Outcome): Outcome {
  return {
    ...outcome,
    reason: redactOutput(outcome.reason),
    context: outcome.context.map(redactOutput),
    warnings: outcome.warnings.map(redactOutput),
    runs: outcome.runs.map((run) => ({ ...run, command: redactCommand(run.command) })),
  };
}

export function trustOptions({ access: given = 'ask', trust = [] }: { access?: string; trust?: string[] }): {
  access: Access;
  fingerprints: string[];
} {
  const access = ACCESS_MODES.find((mode) => mode === given);
  if (!access) throw new Error(`--access takes one of ${ACCESS_MODES.join(', ')}, not "${given}".`);
  return { access, fingerprints: trust };
}

function sessionIdOf(event: HookEvent): string | undefined {
  return 'session_id' in event && typeof event.session_id === 'string' ? event.session_id : undefined;
}

export function unmatchedWarnings(engine: Engine, folder: string, fingerprints: string[]): string[] {
  const gate = engine.gate();
  const isCurrent = (fingerprint: string): boolean =>
    engine.loader.groups(folder).some((group) => gate.fingerprint(group, [folder]) === fingerprint);
  return [...new Set(fingerprints)]
    .filter((fingerprint) => !isCurrent(fingerprint))
    .map((stale) => `No group has the fingerprint "${stale}". Review the hooks again with "hookline list".`);
}

function outcomeLines(outcome: Outcome): string[] {
  const { decision, reason, context, updatedInput, warnings, runs, withheld } = outcome;
  return [
    reason ? labelled(decision, reason) : decision,
    ...context.map((reminder) => labelled('reminder', reminder)),
    ...(updatedInput ? [`updated input: ${JSON.stringify(updatedInput)}`] : []),
    ...runs.map(runLine),
    ...withheld.map((hook) => visibleLine(`withheld (${hook.reason}): ${hook.command} (${hook.file})`)),
    ...warnings.map((warning) => labelled('warning', warning)),
  ];
}

export function fullAccessLines(group: Group): string[] {
  return [
    `Full access: these hooks of ${visibleLine(group.path)} run without your trust, where they match:`,
    ...indent(hooksOf(group).map(({ hook }) => hookLine(hook))),
  ];
}

function runLine({ command, result, exitCode, ms }: RunSummary): string {
  const exit = exitCode === null ? '' : `exit ${exitCode}, `;
  return `hook: ${shownCommand({ command })} (${result}, ${exit}${ms} ms)`;
}

/** Further lines are indented, so that a hook's text cannot pass for a line of Hookline's. */
function labelled(label: string, text: string): string {
  return `${label}: ${text.replaceAll('\n', '\n  ')}`;
}
