// What holds over a whole turn of another agent, which sees each event by itself.
import type { HookEvent } from '../api';
import { hash } from '../base/hash';
import { kindOf, toolOf } from '../hooks/events';
import { MAX_FORCED_STEPS } from '../hooks/limits';
import { FORCED_TOO_OFTEN } from '../status/notices';
import { type Reply, reply } from './adapter';
import { forModel, goesOn } from './answers';
import type { RelayedChat } from './chat';

/** Starts the name of each fact that is forgotten at the next prompt. */
export const TURN = 'turn-';
const HALTED = `${TURN}halted`;
const FEEDBACK = `${TURN}feedback`;

export class RelayedTurn {
  constructor(private readonly chat: RelayedChat) {}

  /** Brings the event up to date with the turn. Gives a reply if that leaves nothing for hooks to decide. */
  before(event: HookEvent): Reply | undefined {
    const { chat } = this;
    const { permits, endsTurn } = kindOf(event);
    if (event.hook_event_name === 'UserPromptSubmit') {
      // Some agents hand a Stop gate's words to the model as a new prompt. One that only quotes them is the user's.
      const feedback = chat.take(FEEDBACK);
      if (feedback && event.prompt.trim() === feedback.trim()) return reply('proceed');
      chat.takeAll(TURN);
    }
    // Not every agent can be told to end its turn, and a Stop gate must not revive it.
    const halted = chat.get(HALTED);
    if (halted !== undefined && permits) return reply('halt', halted);
    if (halted !== undefined && endsTurn) {
      if (event.hook_event_name === 'Stop') chat.takeAll(TURN);
      return reply('proceed');
    }
    if (endsTurn && this.timesForced(event) > 0) Object.assign(event, { stop_hook_active: true });
    if (hasRun(event))
      for (const lapse of JSON.parse(chat.take(questionOn(event)) ?? '[]') as string[])
        chat.acceptedLapses.add(lapse);
    return undefined;
  }

  /** Notes what the hooks made of the event. `lapses` are the changes that a yes to their question accepts. */
  after(event: HookEvent, given: Reply, lapses: string[]): Reply {
    const { chat } = this;
    const { permits, approves, endsTurn } = kindOf(event);
    if (given.decision === 'halt' && toolOf(event)) chat.set(HALTED, given.reason);
    if (permits && given.decision === 'ask') chat.set(questionOn(event), JSON.stringify(lapses));
    else if (permits) chat.take(questionOn(event));
    // A guard's question is for the user, and no hook may answer it.
    if (approves && given.decision === 'allow' && chat.get(questionOn(event)) !== undefined)
      return { ...given, decision: 'proceed' };
    return endsTurn ? this.capped(event, given) : given;
  }

  private capped(event: HookEvent, given: Reply): Reply {
    const times = this.timesForced(event);
    this.chat.take(forcedOn(event));
    // Words that outlasted their turn would let a prompt that quotes them past its guards.
    if (event.hook_event_name === 'Stop') this.chat.take(FEEDBACK);
    if (!goesOn(given)) return given;
    if (times >= MAX_FORCED_STEPS) return { ...reply('proceed'), message: FORCED_TOO_OFTEN };
    this.chat.set(forcedOn(event), String(times + 1));
    this.chat.set(FEEDBACK, forModel(given) ?? '');
    return given;
  }

  private timesForced(event: HookEvent): number {
    return Number(this.chat.get(forcedOn(event)) ?? 0);
  }
}

/** A call that the user refused may be reported as failed too, but it has no exit code. */
function hasRun(event: HookEvent): boolean {
  return 'tool_response' in event || ('error' in event && event.error.startsWith('Exit code'));
}

/** Not every agent gives its calls an id, and some add fields or name the tool differently between two events of one call. */
function questionOn(event: HookEvent): string {
  const { tool_name, tool_input: input = {} } = toolOf(event) ?? {};
  return `${TURN}asked-${hash(JSON.stringify(input.command ?? input.file_path ?? [tool_name, input]))}`;
}

function forcedOn(event: HookEvent): string {
  return `${TURN}forced-${hash(('agent_id' in event && event.agent_id) || '')}`;
}
