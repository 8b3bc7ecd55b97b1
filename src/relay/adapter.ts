import type { Decision, HookEvent, Outcome, ToolInput } from '../api';
import { kindOf } from '../hooks/events';
import type { Bases } from '../hooks/match/pathRule';
import type { Places } from '../hooks/places';
import type { PlacedHook } from '../hooks/sources/group';
import { RELAY_PLUGIN } from '../hooks/sources/plugins';
import type { Caller } from './caller';
import type { RelayedChat } from './chat';
import type { Machine, OwnHooks } from './native/rules';
import type { AgentProgram } from './program';

/** An event as the agent sends it. */
export type Payload = Record<string, unknown>;

/** Where an event happened. */
export interface Site extends Bases {
  /** Where the agent was started. Its own paths start at `cwd`, which may be anywhere. */
  start: string;
  /** The project around `start`. */
  folder: string;
  places: Places;
  caller: Caller;
  chat: RelayedChat;
  /** Whether anything would read such an event, for details that are costly to find. */
  isHeard(event: string): boolean;
  /** The matchers, conditions and rules, as written. */
  patterns(): string[];
}

/** One of the events in Claude Code's shape that an agent's event stands for. A patch has one for each file. */
export interface Step {
  event: HookEvent;
  /** Gives the agent's arguments for a rewritten input, if they can express it. */
  toArgs?: (input: ToolInput) => ToolInput | undefined;
  /** Why hooks cannot see all that it does. */
  fault?: string;
  /** It only follows from an earlier step, so it is dropped once that is refused. */
  implied?: boolean;
}

/** What the agent is to be told about one of its events. */
export interface Reply extends Pick<Outcome, 'decision' | 'reason' | 'context'> {
  /** Rewritten arguments, in the agent's shape. */
  args?: ToolInput;
  /** For the user. */
  message?: string;
}

/** How one program words its events, and takes its answers. Events go by Claude Code's names. */
export interface Dialect {
  /** Throws if it cannot tell. Without `event`, no hook is concerned. */
  identify(payload: Payload): { event?: string; cwd: unknown; sessionId: unknown };
  translate(payload: Payload, site: Site): Step[] | Promise<Step[]>;
  /** The JSON that makes it act on a reply. */
  answer(event: string, reply: Reply): object;
  /** Whether it can put a question about a call to the user. */
  asks: boolean;
  /** The events whose answers can carry a reminder to the model. */
  takesContext: string[];
  /** It sends the model a file that a prompt names as `@file`, without a tool call. */
  attachesMentions?: boolean;
  /** A line that makes it show a message at once, ahead of the answer. */
  progress?(message: string): object;
  /** Whether the user never sees the message of an answer. */
  hidesMessages?: boolean;
}

/** The command that starts the relay, for each shell that an agent may run it in. */
export interface RelayCommand {
  sh: string;
  powershell: string;
}

/** How an agent comes to call the relay. */
export interface Plug {
  /** Where Hookline's own files go. */
  folder(places: Places, env: NodeJS.ProcessEnv): string;
  /** Among those, the one whose presence connects the agent. */
  hooksFile: string;
  hooks(commandFor: (event: string) => RelayCommand): object;
  manifests?: Record<string, object>;
  /** For an agent that does not find those files by itself. */
  registration?: {
    /** What the user agrees to. */
    terms: string;
    add(program: AgentProgram, folder: string): Promise<void>;
    remove(program: AgentProgram): Promise<void>;
    /** The command by which the user removes the plugin without Hookline. */
    removeCommand: string;
    /** Holds the agent's copy of the plugin, under its name. It runs that even when Hookline's files are gone. */
    cacheFolder(machine: Machine): string;
  };
  /** Asks the agent's program, and says why it would not call the relay. */
  fault?(program: AgentProgram): Promise<string | undefined>;
  /** What the command prints when it cannot start the relay, if not the plain answer. */
  lastResort?(event: string, reply: Reply): object;
  /** Without a terminal of its own it does not show why a prompt was blocked. */
  hidesReasons?: boolean;
}

/** An agent that the relay serves. Its `id` is what `hookline connect` takes, and the name of its program. */
export interface AgentAdapter extends Pick<OwnHooks, 'id' | 'name' | 'home'> {
  comesWithEditor?: boolean;
  /** The events that it has a moment for. */
  events: string[];
  /** Its tools besides those of `@hookline`, by the names that hooks see. */
  tools: string[];
  /** The variables by which a hook could tell that it is this agent's. */
  marks: RegExp;
  /** How long it waits for an event's answer, if less than it is told to. */
  patienceMs?(event: string): number | undefined;
  dialectFor(caller: Caller, payload: Payload): Dialect;
  /** Whether it runs the hook by itself. Without an event: as a rule. */
  runsItself?(
    placed: PlacedHook,
    site: Pick<Site, 'start' | 'caller'>,
    event?: HookEvent,
  ): 'surely' | 'maybe' | undefined;
  plug: Plug;
}

/** Agents let a call through when its hook times out, so they are told to wait long. */
export const TIMEOUT_S = 3600;

export function reply(decision: Decision, reason = ''): Reply {
  return { decision, reason, context: [] };
}

export function objects({ decision }: Reply): boolean {
  return decision !== 'proceed' && decision !== 'allow';
}

/** A reply that the agent can obey: a question that it cannot put becomes a refusal. */
export function obeyable(given: Reply, event: string, agent: AgentAdapter, { asks }: Dialect): Reply {
  if (given.decision !== 'ask' || (asks && kindOf(event).permits)) return given;
  const advice = `This needs the user's approval, which ${agent.name} cannot ask for here, so it is refused. The user can do it themselves, or settle the cause: "hookline doctor" and the Hooks panel in VS Code show it.`;
  return { ...given, decision: 'block', reason: `${given.reason}\n${advice}`, args: undefined };
}

/** Describes the relay to an agent that loads it as a plugin. */
export const RELAY_MANIFEST = {
  name: RELAY_PLUGIN,
  version: '1.0.0',
  description: "Passes this agent's events to Hookline, which runs your hooks and rules.",
};
