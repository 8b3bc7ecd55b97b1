import { claude } from '../../test/support/agents';
import { openAi } from '../../test/support/protocols';
import { write } from '../../test/support/scratch';
import type { Agent } from './contestant';
import { hostCommand } from './hostCommand';

/** `@hookline`, in a stand-in for an extension host of this size. */
export const hookline = (megabytes: number): Agent => ({
  name: `Hookline in ${megabytes} MB`,
  protocol: openAi,
  launch: (_, MODEL_URL) => ({ command: hostCommand('agent', megabytes), env: { MODEL_URL } }),
  read: claude.read,
});

/** The nearest thing to a no-op that proves it ran: a shell builtin that appends one digit. */
export function noOp(index = 0) {
  return `printf ${index} >> "$HOME/marks"`;
}

/** Sets commands to run before each tool call, and `after` it, as the agent's own hooks. Gives the flags that this needs. */
export function installOwn(
  { name }: Agent,
  { home, folder },
  commands: string[],
  after: string[] = [],
): string[] {
  const events = name === 'Gemini CLI' ? ['BeforeTool', 'AfterTool'] : ['PreToolUse', 'PostToolUse'];
  const entry = (command: string) =>
    name === 'Copilot' ? { type: 'command', bash: command } : { hooks: [{ type: 'command', command }] };
  const hooks = { [events[0]]: commands.map(entry), [events[1]]: after.map(entry) };
  if (commands.length === 0) return [];
  if (name === 'Copilot') write(home, '.copilot/hooks/bench.json', { version: 1, hooks });
  else if (name === 'Codex') write(home, '.codex/hooks.json', { hooks });
  else if (name === 'Gemini CLI') write(home, '.gemini/settings.json', { hooks });
  else write(folder, '.claude/settings.json', { hooks });
  return name === 'Codex' ? ['--dangerously-bypass-hook-trust'] : [];
}
