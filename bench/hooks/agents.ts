import { claude } from '../../test/support/agents';
import { openAi } from '../../test/support/protocols';
import { write } from '../../test/support/scratch';
import { hooksFile } from '../../test/support/world';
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

/** Sets commands to run before each tool call, as the agent's own hooks. Gives the flags that this needs. */
export function installOwn({ name }: Agent, { home, folder }, commands: string[]): string[] {
  const own = {
    Copilot: [
      '.copilot/hooks/bench.json',
      { version: 1, hooks: { PreToolUse: commands.map((bash) => ({ type: 'command', bash })) } },
    ],
    Codex: ['.codex/hooks.json', hooksFile('PreToolUse', ...commands)],
    'Gemini CLI': ['.gemini/settings.json', hooksFile('BeforeTool', ...commands)],
  }[name];
  if (commands.length === 0) return [];
  if (own) write(home, own[0], own[1]);
  else write(folder, '.claude/settings.json', hooksFile('PreToolUse', ...commands));
  return name === 'Codex' ? ['--dangerously-bypass-hook-trust'] : [];
}
