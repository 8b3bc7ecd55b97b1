import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Decision, HookEvent, Notice } from '../api';
import { messageOf, quietly } from '../base/errors';
import { gitRootOf, mainCheckoutOf } from '../base/git';
import { absolutePath, isInside, realFolder, realPath, upFrom } from '../base/paths';
import { visibleText } from '../base/text';
import { isRecord } from '../base/values';
import type { Engine } from '../engine/engine';
import { withAbsolutePath } from '../engine/execute';
import { warningIn } from '../engine/fold';
import { CONFLICTING_REWRITES } from '../engine/run';
import type { HookSession, HookSessionOptions } from '../engine/session';
import { isToolEvent, kindOf, toolOf } from '../hooks/events';
import { redactOutput } from '../hooks/redact';
import { type Group, hooksOn, patternsOf, rulesOf } from '../hooks/sources/group';
import { noticeLabel } from '../status/notices';
import { isSwitchedOff } from '../trust/gate';
import {
  type AgentAdapter,
  type Dialect,
  obeyable,
  objects,
  type Reply,
  reply,
  type Site,
  type Step,
  TIMEOUT_S,
} from './adapter';
import type { Caller } from './caller';
import { RelayedChat } from './chat';
import { noteEvent } from './lastEvent';
import { tamperingIn } from './tampering';
import { mentionedReads, textField } from './translation';
import { RelayedTurn } from './turn';

/** The share of the agent's patience that hooks get. The rest is for ending them and answering. */
const HOOKS_SHARE = 0.75;
/** Proceed outranks allow here, since a call is approved only if every part of it is. */
const STRONGEST_FIRST: Decision[] = ['halt', 'block', 'ask', 'proceed', 'allow'];

const HOW_TO_TRUST = 'To review them, run "hookline trust" in a terminal, or open the folder in VS Code.';

/** What the relay needs of the process that it runs in. */
export interface RelayHost {
  engine: Engine;
  caller: Caller;
  cancelled: AbortSignal;
  /** Where the agent has started the launcher, if this process is elsewhere. */
  cwd?(): string | undefined;
  readPayload(): unknown;
  /** These write one line of JSON to the agent. */
  show(line: object): void;
  answer(line: object): void;
  /** Gives `work` a session, and records its runs. */
  withSession<T>(options: HookSessionOptions, work: (session: HookSession) => Promise<T>): Promise<T>;
}

/** Answers one event of an agent's. Whatever goes wrong, there is an answer. */
export async function relay(agent: AgentAdapter, host: RelayHost): Promise<void> {
  const call = new RelayCall(agent, host);
  const decided = await call.decide().catch((error: unknown) => call.crashed(error));
  // The launcher answers for a relay that was told to end.
  if (!host.cancelled.aborted) host.answer(call.answerTo(decided));
  if (call.event) noteEvent(host.engine.places, agent, call.event);
}

export function deadlineMs(agent: AgentAdapter, event: string, env: NodeJS.ProcessEnv): number {
  const longest = Math.floor((agent.patienceMs?.(event) ?? TIMEOUT_S * 1000) * HOOKS_SHARE);
  const wanted = Math.ceil(Number(env.HOOKLINE_RELAY_DEADLINE_MS));
  return wanted > 0 ? Math.min(wanted, longest) : longest;
}

class RelayCall {
  /** An event that cannot be read may be a tool call. */
  event = 'PreToolUse';
  private dialect: Dialect;
  private chat?: RelayedChat;
  private isLate = false;
  /** Kept as they come, since the outcome of an event that was cut short hides them. */
  private readonly refusals: Reply[] = [];
  private readonly messages: string[] = [];
  /** The same without what hooks printed, for the model to pass on where the user would see nothing. */
  private readonly warnings: string[] = [];

  constructor(
    private readonly agent: AgentAdapter,
    private readonly host: RelayHost,
  ) {
    this.dialect = agent.dialectFor(host.caller, {});
  }

  async decide(): Promise<Reply> {
    const { agent, host } = this;
    const { engine, caller } = host;
    const payload = host.readPayload();
    if (!isRecord(payload)) throw new Error('The event is not an object.');
    this.dialect = agent.dialectFor(caller, payload);
    const { event, sessionId, ...said } = this.dialect.identify(payload);
    this.event = event ?? '';
    if (event === undefined) return reply('proceed');

    const id = textField(sessionId) || randomUUID();
    const chat = (this.chat = new RelayedChat(engine.places, agent.name, id));
    const named = textField(said.cwd);
    const base = path.isAbsolute(named) ? named : (host.cwd?.() ?? process.cwd());
    const cwd = realPath(absolutePath(named, { cwd: base, home: engine.places.home }));
    // A call may run anywhere, and must still pass the guards of the project that the chat is about.
    if (!isToolEvent(event) && chat.get('start') === undefined) chat.set('start', cwd);
    const start = chat.get('start') ?? realFolder(cwd);
    const place = {
      cwd,
      start,
      folder: projectFolder(start, engine),
      home: engine.places.home,
      places: engine.places,
      caller,
      chat,
    };

    let steps: Step[] = [];
    // The agent's own hooks never see a call as it has been rewritten here, nor one that it only implies.
    const isAsSent = (now: HookEvent): boolean =>
      steps.some((step) => !step.implied && sameInput(step.event, now, cwd));
    const options: HookSessionOptions = {
      agent: agent.name,
      folder: place.folder,
      cwd,
      resume: id,
      memory: chat,
      runsItself(placed, now) {
        const itself = agent.runsItself?.(placed, place, now);
        return itself && now && !isAsSent(now) ? 'maybe' : itself;
      },
      onNotice: (notice) => this.notice(notice),
      onStatus: (message) => this.dialect.progress && this.show(message),
    };
    try {
      return await host.withSession(options, async (session) => {
        // Read once, however often it is asked for.
        let read: Group[] | undefined;
        const groups = (): Group[] => (read ??= session.groupsFor());
        const isHeard = (name: string): boolean =>
          groups().some((group) => hooksOn(group, name).length > 0) || session.sharesTranscript(groups());
        const site = { ...place, isHeard, patterns: () => groups().flatMap(patternsOf) };
        steps = await this.dialect.translate(payload, site);
        if (this.dialect.attachesMentions)
          steps.push(...steps.flatMap(({ event }) => mentionedReads(event, site)));
        const result = await this.fireAll(steps, session, site);
        if (kindOf(event).opensSession) passOnVariables(session, caller);
        return result;
      });
    } finally {
      if (kindOf(event).closesSession || id !== sessionId) chat.end();
    }
  }

  crashed(error: unknown): Reply {
    const { id, name } = this.agent;
    return this.unchecked(
      `Hookline could not run your hooks: ${messageOf(error)} If this goes on, run "hookline disconnect ${id}", or "Hookline: Disconnect ${name}" in VS Code.`,
    );
  }

  answerTo(decided: Reply): object {
    const { event, dialect, agent, chat, messages } = this;
    const given = obeyable(decided, event, agent, dialect);
    const { guards, permits, endsTurn, closesSession } = kindOf(event);
    const dropsPrompt = guards && !permits && objects(given);
    const message = [...new Set(messages)].join('\n') || undefined;

    const unseen = [message, dropsPrompt && this.worded(`The prompt was blocked: ${given.reason}`)]
      .filter(Boolean)
      .join('\n');
    if (dialect.hidesMessages && unseen && !this.host.caller.tell(unseen) && !closesSession)
      chat?.addReminders(this.warnings.map((text) => `The user cannot see this here, so tell them. ${text}`));

    // A reminder waits if it would force another step or be dropped, and for an answer that can carry it.
    const carries = dialect.takesContext.includes(event) && !dropsPrompt;
    const joinsReason = endsTurn || (permits && (given.decision === 'block' || given.decision === 'halt'));
    if (!carries && !joinsReason && !dropsPrompt && !closesSession) chat?.addReminders(given.context);
    const context = carries
      ? [...(chat?.takeReminders() ?? []), ...given.context]
      : joinsReason
        ? given.context
        : [];
    return dialect.answer(event, { ...given, context, message });
  }

  private async fireAll(steps: Step[], session: HookSession, site: Site): Promise<Reply> {
    const { agent, host } = this;
    // AbortSignal.any is slow, and on Node.js 20 keeps a little of every call.
    const ending = new AbortController();
    const { signal } = ending;
    const end = (): void => ending.abort();
    const timer = setTimeout(
      () => ((this.isLate = true), end()),
      deadlineMs(agent, this.event, host.caller.env),
    );
    if (host.cancelled.aborted) end();
    host.cancelled.addEventListener('abort', end);
    const turn = new RelayedTurn(site.chat);
    const parts: Reply[] = [];
    try {
      for (const step of steps) {
        if (signal.aborted || (step.implied && this.refusals.length > 0)) break;
        const settled = turn.before(step.event);
        parts.push(settled ?? (await this.fire(step, session, site, turn, signal)));
        // A Stop gate's words attach no file that they mention.
        if (settled && step.event.hook_event_name === 'UserPromptSubmit') break;
      }
    } finally {
      clearTimeout(timer);
      host.cancelled.removeEventListener('abort', end);
    }
    const rewrites = parts.flatMap(({ args }) => args ?? []);
    if (rewrites.some((args) => !isDeepStrictEqual(args, rewrites[0])))
      parts.push(reply('block', CONFLICTING_REWRITES));
    return this.isLate
      ? this.unchecked(
          `Your hooks did not finish in the time that ${agent.name} allows, so Hookline ended them.`,
        )
      : combine(parts);
  }

  private async fire(
    step: Step,
    session: HookSession,
    site: Site,
    turn: RelayedTurn,
    signal: AbortSignal,
  ): Promise<Reply> {
    const { event, fault } = step;
    const outcome = await session.fire(event, signal);
    // That is no hook's halt, so the turn goes on.
    if (signal.aborted) return reply('block', outcome.reason);
    const { decision, reason, context, updatedInput } = outcome;
    const args = updatedInput ? step.toArgs?.(updatedInput) : undefined;
    const final = (args ? { ...event, tool_input: updatedInput } : event) as HookEvent;
    const parts: Reply[] = [{ decision, reason, context, args }];

    if (updatedInput && !args)
      parts.push(
        reply(
          'ask',
          `A hook rewrote this call in a way that ${this.agent.name} cannot take, so only the original could run.`,
        ),
      );
    // Matching cannot be relied on for such a call, so any guard of the event counts.
    if (fault && isGuarded(event, session)) parts.push(this.unchecked(fault));
    const tampering = kindOf(event).permits && tamperingIn(final, site, () => session.groupsFor());
    if (tampering) parts.push(tampering);

    const { message, ...result } = turn.after(final, combine(parts), session.lapsesIn(outcome));
    if (message) this.show(message, message);
    return result;
  }

  /** For hooks that could not do their work. A step that is still ahead needs the user's word. */
  private unchecked(cause: string): Reply {
    const { guards } = kindOf(this.event);
    if (!guards) this.show(cause, cause);
    return combine([...this.refusals, guards ? reply('ask', cause) : reply('proceed')]);
  }

  private notice(notice: Notice): void {
    const { kind, text, hook } = notice;
    if (kind === 'block' || kind === 'halt') this.refusals.push(reply(kind, text));
    // The other kinds reach the agent in the answer.
    if (this.isLate || (kind !== 'halt' && warningIn(notice) === undefined)) return;
    const label = `${noticeLabel(notice)}${hook ? ` (${hook.command})` : ''}`;
    const warning =
      kind === 'withheld' || !hook ? text : kind === 'message' || kind === 'halt' ? undefined : label;
    this.show(`${label}: ${text}`, warning);
    if (kind === 'withheld') this.show(HOW_TO_TRUST, HOW_TO_TRUST);
  }

  private show(text: string, warning?: string): void {
    if (warning) this.warnings.push(this.worded(warning));
    if (this.dialect.progress) this.host.show(this.dialect.progress(this.worded(text)));
    else this.messages.push(this.worded(text));
  }

  private worded(text: string): string {
    return `Hookline: ${visibleText(redactOutput(text))}`;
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

function isGuarded(event: HookEvent, session: HookSession): boolean {
  const groups = session.groupsFor(event);
  return (
    session
      .plan(event, groups)
      .hooks.some(({ reason }) => !isSwitchedOff(reason) && reason !== 'untrusted') ||
    (kindOf(event).permits === true && groups.some((group) => rulesOf(group).length > 0))
  );
}

function sameInput(sent: HookEvent, now: HookEvent, cwd: string): boolean {
  return isDeepStrictEqual(
    withAbsolutePath(toolOf(sent)?.tool_input ?? {}, cwd),
    toolOf(now)?.tool_input ?? {},
  );
}

/** What SessionStart hooks have written for later commands, if the agent takes such a file. */
function passOnVariables({ files }: HookSession, { env }: Caller): void {
  const written = quietly(() => readFileSync(files.envFile));
  if (written?.length && env.CLAUDE_ENV_FILE) appendFileSync(env.CLAUDE_ENV_FILE, written);
}

/** The project that the agent works in: the nearest known folder, else the git root, else `cwd` itself. */
function projectFolder(cwd: string, engine: Engine): string {
  const known = engine.knownFolders();
  const root = gitRootOf(cwd);
  const project = root && !isInside(root, realPath(engine.places.home)) ? root : cwd;
  // A worktree's hooks must work on the worktree. Those of a checkout around it still apply.
  const isWorktree = (folder: string): boolean => folder === root && mainCheckoutOf(folder) !== undefined;
  return upFrom(cwd).find((folder) => known.includes(folder) || isWorktree(folder)) ?? project;
}
