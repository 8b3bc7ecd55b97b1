import { project } from '../../test/editor/support/projects';
import { bash, hooksFile } from '../../test/support/world';

export const toolEvent = (tool_name: string, tool_input = {}) => ({
  hook_event_name: 'PreToolUse',
  tool_name,
  tool_input,
});

/** The ways to narrow a hook, each with an event that only that hook matches. */
const KINDS = [
  (n: number) => ({ trigger: { matcher: `Deploy${n}|Release${n}` }, event: toolEvent(`Deploy${n}`) }),
  (n: number) => ({
    trigger: { matcher: `mcp__server${n}__.*` },
    event: toolEvent(`mcp__server${n}__query`),
  }),
  (n: number) => ({
    trigger: { matcher: 'Bash', if: `Bash(tool${n} push *)` },
    event: bash(`tool${n} push it`),
  }),
  (n: number) => ({
    trigger: { matcher: 'Edit|Write', if: `Edit(generated/part-${n}/**)` },
    event: toolEvent('Edit', { file_path: `generated/part-${n}/index.ts` }),
  }),
];

const hookNumber = (n: number) => KINDS[n % KINDS.length](n);

export const eventFor = (hook: number) => hookNumber(hook).event;

/** A project whose hooks each source a script of their own, which does nothing. */
export function guardedProject(hooks: number) {
  const scripts = Array.from({ length: hooks }, (_, n) => `.claude/hooks/guard-${n}.sh`);
  const handlers = scripts.map((script, n) => ({
    ...hookNumber(n).trigger,
    command: `. "$CLAUDE_PROJECT_DIR"/${script}`,
  }));
  return project({
    ...Object.fromEntries(scripts.map((script) => [script, 'exit 0\n'])),
    '.claude/settings.json': hooksFile('PreToolUse', ...handlers),
  });
}
