import type { Decision, HookEvent, Outcome, ToolInput } from '../api';
import type { Bases } from '../hooks/match/pathRule';
import type { Group } from '../hooks/sources/group';

/** An event as the agent sends it. */
export type Payload = Record<string, unknown>;

/** Where an event happened. */
export interface Site extends Bases {
  /** The project's folder. The agent's own paths start at `cwd`, which may be below it. */
  folder: string;
}

/** One of the events in Claude Code's shape that an agent's event stands for. A patch has one for each file. */
export interface Step {
  event: HookEvent;
  /** Gives the agent's arguments for a rewritten input, if they can express it. */
  toArgs?: (input: ToolInput) => ToolInput | undefined;
  /** Why the event could not be translated, and so is still in the agent's shape. */
  fault?: string;
}

/** What the agent is to be told about one of its events. */
export interface Reply extends Pick<Outcome, 'decision' | 'reason' | 'context'> {
  /** Rewritten arguments, in the agent's shape. */
  args?: ToolInput;
}

/** The command that starts the relay, for each shell that an agent may run it in. */
export interface RelayCommand {
  sh: string;
  powershell: string;
}

/** All that Hookline knows of one agent. */
export interface AgentAdapter {
  /** As in `hookline relay copilot`. */
  id: string;
  name: string;
  /** Its tools besides those of `@hookline`, by the names that hooks see. */
  tools: string[];
  /** How long it waits for a hook before it lets the call through. */
  timeoutS: number;

  /** Says which of Claude Code's events it is, and whose. Throws if it cannot tell. */
  identify(payload: Payload): { event: string; cwd?: string; sessionId?: string };
  translate(payload: Payload, site: Site): Step[];
  /** The JSON that makes it act on a reply. */
  answer(event: string, reply: Reply): object;
  /** The JSON that makes it show a message to the user. */
  progress(message: string): object;

  /** What the user must know, if it runs some of the group's hooks by itself. */
  caveatOn(group: Group): string | undefined;
  /** Whether the relay should leave this file's hooks to it, for this event. */
  leavesToAgent(group: Group, file: string, event: HookEvent): boolean;
  /** The setting with which the group makes it skip every hook, and so the relay too. */
  switchedOffBy(group: Group): string | undefined;

  /** Hookline's own file among its hooks, which is all that connects it. */
  connectionFile(home: string, env: NodeJS.ProcessEnv): string;
  connectionText(commandFor: (event: string) => RelayCommand): string;
}

export function reply(decision: Decision, reason = ''): Reply {
  return { decision, reason, context: [] };
}

export function objects({ decision }: Reply): boolean {
  return decision !== 'proceed' && decision !== 'allow';
}

/** Where a connected agent runs none of these hooks. */
export function alertsAbout(agent: AgentAdapter, groups: Group[]): string[] {
  return groups
    .flatMap((group) => agent.switchedOffBy(group) ?? [])
    .map(
      (setting) => `${setting} makes ${agent.name} skip Hookline in that folder, your own hooks included.`,
    );
}
