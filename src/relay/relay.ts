import type { Decision, Notice, Outcome } from '../api';
import { messageOf } from '../base/errors';
import { gitRootOf } from '../base/git';
import { isInside, realFolder, realPath, upFrom } from '../base/paths';
import { visibleText } from '../base/text';
import { isRecord } from '../base/values';
import type { Engine } from '../engine/engine';
import { warningIn } from '../engine/fold';
import type { HookSession, HookSessionOptions } from '../engine/session';
import { isToolEvent, kindOf } from '../hooks/events';
import { redactOutput } from '../hooks/redact';
import { noticeLabel } from '../status/notices';
import { isSwitchedOff } from '../trust/gate';
import { type AgentAdapter, objects, type Reply, reply, type Step } from './adapter';
import { Pending } from './pending';

/** Time to end the running hook and answer, before the agent gives up and lets the call through. */
const DEADLINE_MARGIN_S = 30;
/** Proceed outranks allow here, since a call is approved only if every part of it is. */
const STRONGEST_FIRST: Decision[] = ['halt', 'block', 'ask', 'proceed', 'allow'];

/** What the relay needs of the process that it runs in. */
interface RelayHost {
  engine: Engine;
  env: NodeJS.ProcessEnv;
  readPayload(): unknown;
  /** Writes one line of JSON to the agent. */
  send(line: object): void;
  /** Gives `work` a session, and leaves no hook or file of it behind. */
  withSession<T>(
    options: HookSessionOptions,
    work: (session: HookSession, cancelled: AbortSignal) => Promise<T>,
  ): Promise<T>;
}

/** Answers one event of an agent's. Whatever goes wrong, there is an answer. */
export async function relay(agent: AgentAdapter, host: RelayHost): Promise<void> {
  const call = new RelayCall(agent, host);
  const answer = await call.decide().catch((error: unknown) => call.crashed(error));
  host.send(agent.answer(call.event, answer));
}

export function deadlineMs({ timeoutS }: AgentAdapter, env: NodeJS.ProcessEnv): number {
  const longest = (timeoutS - DEADLINE_MARGIN_S) * 1000;
  const wanted = Math.ceil(Number(env.HOOKLINE_RELAY_DEADLINE_MS));
  return wanted > 0 ? Math.min(wanted, longest) : longest;
}

class RelayCall {
  /** An event that cannot be read may be a tool call. */
  event = 'PreToolUse';
  private readonly deadline: AbortSignal;
  /** Kept as they come, since the outcome of an event that was cut short hides them. */
  private readonly refusals: Reply[] = [];

  constructor(
    private readonly agent: AgentAdapter,
    private readonly host: RelayHost,
  ) {
    this.deadline = AbortSignal.timeout(deadlineMs(agent, host.env));
  }

  async decide(): Promise<Reply> {
    const { agent, host } = this;
    const { places, loader } = host.engine;
    const payload = host.readPayload();
    if (!isRecord(payload)) throw new Error('The event is not an object.');
    const { event, sessionId, ...said } = agent.identify(payload);
    this.event = event;
    const cwd = realFolder(said.cwd);
    const folder = projectFolder(cwd, host.engine);
    const steps = agent.translate(payload, { cwd, folder, home: places.home });

    const { opensSession, endsTurn, closesSession, guards, permits } = kindOf(event);
    if (opensSession)
      for (const caveat of loader.groups(folder).flatMap((group) => agent.caveatOn(group) ?? []))
        this.show(caveat);
    const options: HookSessionOptions = {
      agent: agent.name,
      folder,
      cwd,
      resume: sessionId,
      leavesToAgent: (...hooks) => agent.leavesToAgent(...hooks),
      onNotice: (notice) => this.notice(notice),
      onStatus: (message) => this.show(message),
    };
    return host.withSession(options, async (session, cancelled) => {
      const pending = new Pending(places, session.id);
      // A Stop gate must not send the model back to a turn that a hook has ended.
      if (!isToolEvent(event) && pending.takeHalt() && endsTurn) return reply('proceed');
      const result = await this.fireAll(steps, session, AbortSignal.any([cancelled, this.deadline]));
      if (result.decision === 'halt' && isToolEvent(event))
        await pending.markHalted().catch((error) => this.show(messageOf(error)));
      // Waiting reminders stay for later if they would force another step, or be dropped with a blocked prompt.
      const takesReminders = closesSession || !(endsTurn || (guards && !permits && objects(result)));
      return takesReminders
        ? { ...result, context: [...pending.takeReminders(), ...result.context] }
        : result;
    });
  }

  crashed(error: unknown): Reply {
    return this.unchecked(
      `Hookline could not run your hooks: ${messageOf(error)} If this goes on, run "Hookline: Disconnect ${this.agent.name}" in VS Code.`,
    );
  }

  private async fireAll(steps: Step[], session: HookSession, signal: AbortSignal): Promise<Reply> {
    const parts: Reply[] = [];
    for (const step of steps) {
      // Matching cannot be relied on for a call that was not translated, so any hook on the event counts.
      const listeners = step.fault ? session.plan(step.event).hooks : [];
      if (step.fault && listeners.some(({ reason }) => !isSwitchedOff(reason)))
        parts.push(this.unchecked(step.fault));
      const outcome = await session.fire(step.event, signal);
      if (this.deadline.aborted)
        return this.unchecked(
          `Your hooks did not finish in the time that ${this.agent.name} allows, so Hookline ended them.`,
        );
      parts.push(this.replyTo(step, outcome));
      if (signal.aborted) break;
    }
    return combine(parts);
  }

  private replyTo(step: Step, { decision, reason, context, updatedInput }: Outcome): Reply {
    const given = { decision, reason, context, args: updatedInput ? step.toArgs?.(updatedInput) : undefined };
    if (given.args || !updatedInput) return given;
    const unused = `A hook rewrote this call in a way that ${this.agent.name} cannot take. Approving runs the original call.`;
    return combine([given, reply('ask', unused)]);
  }

  /** For hooks that could not do their work. A step that is still ahead needs the user's word. */
  private unchecked(cause: string): Reply {
    const { guards } = kindOf(this.event);
    if (!guards) this.show(cause);
    return combine([...this.refusals, guards ? reply('ask', cause) : reply('proceed')]);
  }

  private notice(notice: Notice): void {
    const { kind, text, hook } = notice;
    if (kind === 'block' || kind === 'halt') this.refusals.push(reply(kind, text));
    // The other kinds reach the agent in the answer.
    const shown = kind === 'halt' || warningIn(notice) !== undefined;
    if (shown && !this.deadline.aborted)
      this.show(`${noticeLabel(notice)}${hook ? ` (${hook.command})` : ''}: ${text}`);
  }

  private show(text: string): void {
    this.host.send(this.agent.progress(`Hookline: ${visibleText(redactOutput(text))}`));
  }
}

function combine(parts: Reply[]): Reply {
  const decision = STRONGEST_FIRST.find((one) => parts.some((part) => part.decision === one)) ?? 'proceed';
  const reasons = parts.filter((part) => part.decision === decision).map(({ reason }) => reason);
  return {
    decision,
    reason: [...new Set(reasons)].filter(Boolean).join('\n'),
    context: [...new Set(parts.flatMap(({ context }) => context))],
    args: parts.find(({ args }) => args)?.args,
  };
}

/** The project that the agent works in: the nearest known folder, else the git root, else `cwd` itself. */
function projectFolder(cwd: string, engine: Engine): string {
  const known = engine.knownFolders();
  const root = gitRootOf(cwd);
  const project = root && !isInside(root, realPath(engine.places.home)) ? root : cwd;
  return upFrom(cwd).find((folder) => known.includes(folder)) ?? project;
}
