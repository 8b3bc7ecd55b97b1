// The second step of an event: runs what the plan says, one hook after another or all at once.
import { isDeepStrictEqual } from 'node:util';
import type { HookEvent } from '../api';
import { addIfNew } from '../base/values';
import { toolOf } from '../hooks/events';
import { mayAllow } from '../hooks/match/trigger';
import { type PlacedHook, rootsOf } from '../hooks/sources/group';
import type { Execution } from './execute';
import { notesOf } from './fold';
import type { ChatState, Note, Plan } from './plan';

export const CONFLICTING_REWRITES =
  'Two hooks rewrite this call in different ways, so neither can be obeyed.';
export const DOUBTFUL_ALLOW =
  'Its allow does not count, because its "if" does not plainly fit all that this call does.';

/** What running a plan needs of the session. */
interface RunHost {
  /** Plans again for the same hook files, with the user's decisions as they are by now. */
  replan(event: HookEvent): Plan;
  /** Asks the gate afresh, so that a revocation or an edited script stops a hook that is still queued. */
  mayStillRun(placed: PlacedHook): Promise<boolean>;
  /** Undefined if the hook has sent itself to the background. */
  execute(placed: PlacedHook, event: HookEvent): Promise<Execution | undefined>;
  /** Gives what went wrong, if the hook could not be queued. */
  startAsync(placed: PlacedHook, event: HookEvent): Note[];
  /** Shows a note as soon as it is known. False if the chat has been told it before. */
  tell(note: Note): boolean;
  chat: ChatState;
  signal?: AbortSignal;
  /** Starts the hooks at once. Their answers are still taken in order. */
  together: boolean;
}

interface HookRun extends Execution {
  placed: PlacedHook;
  /** The event that the hook's allow is good for, if it gave one that counts. */
  allows?: HookEvent;
}

/** All that happened during one event. */
export interface EventRecord {
  /** The plan that was made first, and those made after a rewrite or a change of trust. */
  plans: Plan[];
  /** The last plan's event: it holds the tool input that will really be used. */
  event: HookEvent;
  runs: HookRun[];
  /** The hooks that ran, or went to the background. */
  started: Set<PlacedHook>;
  notes: Note[];
  cancelled: boolean;
}

export async function run(first: Plan, host: RunHost): Promise<EventRecord> {
  const record: EventRecord = {
    plans: [],
    event: first.event,
    runs: [],
    started: new Set(),
    notes: [],
    cancelled: false,
  };
  const told = new Set<string>();
  const ahead = new Map<PlacedHook, Promise<Execution | undefined>>();
  let hooks = first.hooks;

  function tell(notes: Note[]): void {
    for (const note of notes) {
      // A hook that checks a rewritten input again tends to say the same thing again.
      const key = `${note.kind} ${note.hook?.file}:${note.hook?.nodes.handler.offset} ${note.text}`;
      if (addIfNew(told, key) && host.tell(note)) record.notes.push(note);
    }
  }

  function follow(next: Plan): void {
    record.plans.push(next);
    record.event = next.event;
    hooks = next.hooks;
    tell(next.notes);
  }

  /** Runs the hook at this place of the plan, if it is to run. Gives its run if that changes the input. */
  async function take(index: number): Promise<HookRun | undefined> {
    const { placed, reason } = hooks[index] ?? {};
    if (!placed || reason !== 'ran' || host.signal?.aborted) return undefined;
    const { event } = record;
    const running = ahead.get(placed);
    if (ahead.delete(placed)) return note(placed, event, await running);
    if (record.started.size > 0 && !(await host.mayStillRun(placed))) return void follow(host.replan(event));

    const isFirstStart = addIfNew(record.started, placed);
    if (placed.hook.async) return isFirstStart ? void tell(host.startAsync(placed, event)) : undefined;
    return note(placed, event, await host.execute(placed, event));
  }

  /** Hooks that were started on an input which has since been rewritten run again, but what they said counts. */
  async function settleAhead(): Promise<void> {
    for (const [placed, running] of ahead) note(placed, first.event, await running);
    ahead.clear();
  }

  function note(placed: PlacedHook, event: HookEvent, execution: Execution | undefined): HookRun | undefined {
    if (!execution) return undefined;
    const { decision, updatedInput } = execution.answer;
    const allows = decision === 'allow' && allowCounts(placed, event, host.chat) ? event : undefined;
    const done = { ...execution, placed, allows };
    record.runs.push(done);
    tell(notesOf(placed.hook, execution.answer, execution.machineFault));
    if (decision === 'allow' && !allows) tell([{ kind: 'message', text: DOUBTFUL_ALLOW, hook: placed.hook }]);
    return updatedInput && !isDeepStrictEqual(updatedInput, toolOf(event)?.tool_input) ? done : undefined;
  }

  follow(first);
  for (const { placed, reason } of host.together && !host.signal?.aborted ? hooks : []) {
    if (reason !== 'ran' || placed.hook.async) continue;
    record.started.add(placed);
    ahead.set(placed, host.execute(placed, first.event));
  }
  let lastRewriter = 0;
  for (const [index, { reason }] of first.hooks.entries()) {
    // Most hooks do not apply, and waiting for each of them would add up.
    if (hooks === first.hooks && reason !== 'ran') continue;
    const rewriter = await take(index);
    if (!rewriter) continue;
    await settleAhead();
    const { answer, placed } = rewriter;
    const event = { ...record.event, tool_input: answer.updatedInput } as HookEvent;
    tell([{ kind: 'rewrite', text: JSON.stringify(answer.updatedInput), hook: placed.hook }]);
    // The model's description of a call changes nothing about it.
    const dropped = Object.keys(toolOf(record.event)?.tool_input ?? {}).filter(
      (name) => name !== 'description' && answer.updatedInput?.[name] === undefined,
    );
    if (dropped.length > 0)
      tell([
        {
          kind: 'warning',
          text: `Its rewritten input leaves out the call's "${dropped.join('", "')}".`,
          hook: placed.hook,
        },
      ]);
    follow(host.replan(event));
    rewriter.allows &&= event;
    lastRewriter = index;
  }

  await settleAhead();

  // Hooks ahead of the last rewrite have not seen the input that will really be used.
  const stopped = record.notes.some(({ kind }) => kind === 'block' || kind === 'halt');
  for (let index = 0; index < lastRewriter && !stopped; index++) {
    const rewriter = await take(index);
    if (rewriter) tell([{ kind: 'block', text: CONFLICTING_REWRITES, hook: rewriter.placed.hook }]);
  }

  // A window that closes ends its hooks without any signal.
  record.cancelled =
    host.signal?.aborted === true || record.runs.some(({ answer }) => answer.result === 'cancelled');
  return record;
}

export function allowCounts({ hook, group }: PlacedHook, event: HookEvent, chat: ChatState): boolean {
  return mayAllow(hook, event, chat, rootsOf(group, chat.folder ?? chat.cwd));
}
