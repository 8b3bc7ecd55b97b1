import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import type { Access, HookEvent, ToolInput } from '../api';
import { cut } from '../base/text';
import { getOrAdd, memoize } from '../base/values';
import { kindOf, toolOf } from '../hooks/events';
import type { Hook } from '../hooks/hook';
import { MAX_EVENT_BYTES } from '../hooks/limits';
import type { Bases } from '../hooks/match/pathRule';
import type { Places } from '../hooks/places';
import { PLACEHOLDER, shellOf } from '../hooks/shell/hookLine';
import { startedScripts } from '../hooks/shell/scripts';
import { type PlacedHook, pluginRootOf } from '../hooks/sources/group';
import {
  optionFault,
  optionVariables,
  withOptions,
  withOptionVariables,
} from '../hooks/sources/pluginOptions';
import { pluginDataFolder } from '../hooks/sources/plugins';
import { asciiJson } from '../process/asciiJson';
import { BadCommand, type JobResult, notRun, type OnCue, type Runner } from '../process/runner';
import type { HookPowers } from '../trust/decisions';
import { afterAsyncLine, type Answer, readAnswer } from './answer';
import type { SessionFiles } from './sessionFiles';

/** One run of one hook. */
export interface Execution {
  stdin: string;
  result: JobResult;
  answer: Answer;
  /** Why a failure of this run may not be the hook's own fault. */
  machineFault?: string;
}

/** What a hook's process needs of its chat. */
export interface ChatRuntime extends Bases {
  id: string;
  folder: string | undefined;
  access: Access;
  transcriptPath: string;
  powers: HookPowers;
  places: Places;
  runner: Pick<Runner, 'run'>;
  files: SessionFiles;
  /** What the hook's settings file and plugin add to its environment. */
  variables: NodeJS.ProcessEnv;
  /** Called if the hook sends itself to the background. */
  onAsync?: OnCue;
}

const TOO_LARGE = `The event is larger than ${MAX_EVENT_BYTES / 2 ** 20} MiB.`;
const READ_ONLY = 'This guard failed, perhaps because a read-only chat does not let it write.';

/** How shells and programs say that the machine has failed them. */
const MACHINE_FAULT =
  /^PowerShell cannot parse|^sh: \d+: Syntax error|cannot create temp file|^mktemp: failed|No usable temporary directory|\/dev\/std\w+: No such device|fork: (Resource|Cannot)/m;

const PERMISSION_MODES: Record<Access, string> = {
  'read-only': 'plan',
  ask: 'default',
  full: 'bypassPermissions',
};

/** An event may be megabytes long, so its hooks share one text. */
const stdinsOf = memoize<HookEvent, Map<unknown, string>>(() => new Map());

/** Runs a hook that the gate has let through, and reads its answer. */
export async function execute(
  placed: PlacedHook,
  event: HookEvent,
  chat: ChatRuntime,
  signal?: AbortSignal,
): Promise<Execution> {
  const { hook } = placed;
  const stdin = getOrAdd(stdinsOf(event), `${hook.camelCaseInput}${chat.transcriptPath}`, () =>
    stdinFor(hook, event, chat),
  );
  const tooLarge = stdin.length > MAX_EVENT_BYTES;
  const result = tooLarge ? notRun(TOO_LARGE) : await start(placed, stdin, chat, signal);

  // A shell that cannot parse the command exits with 2, which is no refusal of the hook's.
  const unparsed = /^sh: \d+: Syntax error/.test(result.stderr);
  const machineFailed = MACHINE_FAULT.test(result.stderr) && (result.exitCode !== 2 || unparsed);
  const answer = readAnswer(
    hook,
    machineFailed ? { ...result, end: 'could-not-run', exitCode: null } : result,
    chat.powers,
  );
  answer.updatedInput &&= withAbsolutePath(answer.updatedInput, chat.cwd);
  const hint =
    result.exitCode === 2 && answer.decision === 'block' && missingScriptHint(placed, result, chat);
  if (hint) {
    answer.reason += hint;
    // It still blocks, but must not pass for a guard that works.
    answer.result = 'failed';
  }

  const notItsFault = answer.result === 'could-not-run' && !result.badCommand;
  const machineFault = notItsFault
    ? `This guard did not check the step. ${cut(result.stderr.trim(), 500)}`
    : undefined;
  return {
    stdin,
    result,
    answer,
    machineFault: machineFault ?? (chat.access === 'read-only' ? READ_ONLY : undefined),
  };
}

/** A guard that looks for `/.env` must not be passed by `.env` or `src/../.env`. */
export function withAbsolutePath(input: ToolInput, cwd: string): ToolInput {
  const file = input.file_path;
  return typeof file === 'string' && file !== '' ? { ...input, file_path: path.resolve(cwd, file) } : input;
}

function stdinFor({ camelCaseInput }: Hook, event: HookEvent, chat: ChatRuntime): string {
  const tool = camelCaseInput ? toolOf(event) : undefined;
  const aliases = tool && {
    toolName: tool.tool_name,
    toolInput: { path: tool.tool_input.file_path, ...tool.tool_input },
  };
  const stdin = {
    session_id: chat.id,
    cwd: chat.cwd,
    ...event,
    transcript_path: chat.transcriptPath,
    permission_mode: PERMISSION_MODES[chat.access],
    ...aliases,
  };
  // The line break lets a shell's `read` succeed.
  return `${asciiJson(stdin)}\n`;
}

/** Event data goes on stdin only, so none of it is ever read as shell text. */
async function start(
  { group, hook }: PlacedHook,
  stdin: string,
  { places, runner, files, variables, onAsync, ...chat }: ChatRuntime,
  signal?: AbortSignal,
): Promise<JobResult> {
  const cwd = group.folder ?? chat.folder ?? chat.cwd;
  try {
    const fault = optionFault(hook, group);
    if (fault) throw new BadCommand(fault);
    const env: NodeJS.ProcessEnv = { ...variables, CLAUDE_PROJECT_DIR: cwd };
    if (group.kind === 'plugin') {
      env.CLAUDE_PLUGIN_ROOT = group.path;
      env.CLAUDE_PLUGIN_DATA = pluginDataFolder(places, group);
      mkdirSync(env.CLAUDE_PLUGIN_DATA, { recursive: true });
    }
    if (kindOf(hook.event).opensSession) env.CLAUDE_ENV_FILE = files.prepareEnvFile();
    const fill = (text: string): string =>
      text.replace(PLACEHOLDER, (whole, name: string) => env[name] ?? whole);
    const launch = hook.args
      ? {
          program: withOptions(fill(hook.command), group),
          args: hook.args.map((arg) => withOptions(fill(arg), group)),
        }
      : { shell: shellOf(hook), script: withOptionVariables(hook) };
    const job = {
      launch,
      cwd,
      env: { ...env, ...optionVariables(group) },
      stdin,
      timeoutMs: hook.timeoutMs,
      cue: onAsync && '"async"',
    };
    return await runner.run(job, signal, (output, release) => {
      if (afterAsyncLine(output) !== undefined) onAsync?.(output, release);
    });
  } catch (error) {
    return notRun(error);
  }
}

/** Python and others exit with 2 when their script is missing, which blocks every call for no visible reason. */
function missingScriptHint({ group, hook }: PlacedHook, { stderr }: JobResult, { cwd, home }: Bases): string {
  if (!/no such file|can(no|')t open/i.test(stderr)) return '';
  const missing = startedScripts(hook, {
    cwd: group.folder ?? cwd,
    home,
    pluginRoot: pluginRootOf(group),
  }).find((script) => !script.guessed && !existsSync(script.path));
  if (!missing) return '';
  return `\nThe hook's script ${missing.path} does not exist. Restore it, or turn the hook's switch off in Hooks Settings.`;
}
