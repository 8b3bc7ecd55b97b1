import type { AgentAdapter } from '../adapter';
import { claude } from './claude/claude';
import { codex } from './codex/codex';
import { copilot } from './copilot/copilot';
import { gemini } from './gemini/gemini';

/** The agents that the relay serves. */
export const AGENTS: readonly AgentAdapter[] = [claude, copilot, codex, gemini];

/** Throws a sentence that names the choices. */
export function agentCalled(id: string | undefined): AgentAdapter {
  const agent = AGENTS.find((known) => known.id === id);
  if (agent) return agent;
  throw new Error(`Name an agent: ${AGENTS.map((known) => known.id).join(', ')}.`);
}

/** Some hooks change their answer's shape when they find an agent's variables, and the relay reads only Claude Code's. */
export function unmarked(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const isMark = (name: string): boolean =>
    name === 'HOOKLINE_AGENT_PID' || AGENTS.some(({ marks }) => marks.test(name));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isMark(name)));
}
