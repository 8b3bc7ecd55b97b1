import { existsSync, mkdirSync } from 'node:fs';
import type { HookEvent } from '../../api';
import { messageOf } from '../errors';
import { toolOf } from '../events';
import { MAX_EVENT_BYTES } from '../limits';
import { notRun } from '../process/results';
import type { JobResult } from '../process/runner';
import { redactOutput } from '../redact';
import type { HookSession } from '../session';
import { startedScripts } from '../shell/scripts';
import { pluginRootOf, type PlacedHook } from '../sources/group';
import { pluginDataFolder } from '../sources/plugins';
import { readAnswer, type Answer } from './answer';
import { jobFor } from './job';

export interface HookInput {
  event: HookEvent;
  stdin: string;
}

interface Execution {
  result: JobResult;
  answer: Answer;
}

export const TOO_LARGE = `The event is larger than ${MAX_EVENT_BYTES / 2 ** 20} MiB.`;

export function isTooLarge(stdin: string): boolean {
  return stdin.length > MAX_EVENT_BYTES / 3 && Buffer.byteLength(stdin) > MAX_EVENT_BYTES;
}

/** Runs a hook that the gate has let through, reads its answer and records the run. */
export async function execute(
  session: HookSession,
  placed: PlacedHook,
  { event, stdin }: HookInput,
  signal?: AbortSignal,
): Promise<Execution> {
  const { engine, options } = session;
  const { hook } = placed;
  const judge = engine.gate.now();
  const at = Date.now();

  const status = hook.statusMessage && redactOutput(hook.statusMessage);
  if (status) options.onStatus?.(status);
  const done = engine.showStatus(status);
  const result = await start(session, placed, stdin, signal).finally(done);

  const answer = readAnswer(hook, result, judge.decisions.settings.hookPowers);
  if (result.exitCode === 2 && answer.decision === 'block')
    answer.reason += missingScriptHint(session, placed, result);

  const run = {
    hookId: judge.idOf(placed),
    at,
    agent: options.agent,
    tool: toolOf(event)?.tool_name,
    result: answer.result,
    exitCode: result.exitCode,
    ms: Math.round(result.ms),
    detail: answer.failure ? result.stderr.trim() || answer.failure : answer.reason || answer.warnings[0],
    test: options.test,
  };
  engine.ran.emit(run);
  options.onRun?.(run);
  return { result, answer };
}

async function start(
  session: HookSession,
  { group, hook }: PlacedHook,
  stdin: string,
  signal?: AbortSignal,
): Promise<JobResult> {
  if (isTooLarge(stdin)) return notRun(TOO_LARGE);
  try {
    const variables: Record<string, string> = {};
    if (group.kind === 'plugin') {
      variables.CLAUDE_PLUGIN_ROOT = group.path;
      variables.CLAUDE_PLUGIN_DATA = pluginDataFolder(session.engine.places, group);
      mkdirSync(variables.CLAUDE_PLUGIN_DATA, { recursive: true });
    }
    if (hook.event === 'SessionStart') variables.CLAUDE_ENV_FILE = session.files.prepareEnvFile();
    return await session.runner.run(jobFor(hook, session.cwd, variables, stdin), signal);
  } catch (error) {
    return notRun(messageOf(error));
  }
}

/** Python and others exit with 2 when their script is missing, which blocks every call for no visible reason. */
function missingScriptHint(session: HookSession, { group, hook }: PlacedHook, result: JobResult): string {
  if (!/no such file|can(no|')t open/i.test(result.stderr)) return '';
  const surroundings = {
    cwd: session.cwd,
    home: session.engine.places.home,
    pluginRoot: pluginRootOf(group),
  };
  const missing = startedScripts(hook, surroundings).find(
    (script) => !script.guessed && !existsSync(script.path),
  );
  if (!missing) return '';
  return `\nThe hook's script ${missing.path} does not exist. Restore it, or turn the hook's switch off in Hooks Settings.`;
}
