import type { Access, HookEvent } from '../../api';
import { toolOf } from '../events';
import type { Hook } from '../hook';
import type { Job } from '../process/runner';
import { PLACEHOLDER } from '../shell/hookLine';

const PERMISSION_MODES: Record<Access, string> = {
  'read-only': 'plan',
  ask: 'default',
  full: 'bypassPermissions',
};

export interface ChatFacts {
  id: string;
  cwd: string;
  access: Access;
  transcriptPath: string;
}

export function stdinFor(event: HookEvent, chat: ChatFacts, camelCaseInput = false): string {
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
  return `${JSON.stringify(stdin)}\n`;
}

/** Event data goes on stdin only, so none of it is ever read as shell text. */
export function jobFor(hook: Hook, cwd: string, variables: Record<string, string>, stdin: string): Job {
  const env: Record<string, string> = { CLAUDE_PROJECT_DIR: cwd, ...variables };
  const fill = (text: string): string =>
    text.replace(PLACEHOLDER, (whole, name: string) => env[name] ?? whole);
  const launch = hook.args
    ? { program: fill(hook.command), args: hook.args.map(fill) }
    : { shell: hook.shell, script: hook.command };
  return { launch, cwd, env, stdin, timeoutMs: hook.timeoutMs };
}
