import { isDeepStrictEqual } from 'node:util';
import type { HookEvent, ToolInput } from '../../api';
import { isWithheld, type Judge } from '../../trust/gate';
import { isGuardEvent, subjectOf, toolOf } from '../events';
import { commandLine, signatureOf, type Trigger } from '../hook';
import { slowMatcherMessage } from '../match/matcher';
import { Call } from '../match/rule';
import { isMatch, matchAgainst, mayAllow, type Match } from '../match/trigger';
import type { HookSession } from '../session';
import { hooksOn, type Group, type PlacedHook } from '../sources/group';
import { getOrAdd } from '../values';
import { Absences } from './absences';
import type { Answer } from './answer';
import { queueAsyncHook } from './asyncHook';
import { denial } from './denyRules';
import { execute, isTooLarge, TOO_LARGE } from './execute';
import { stdinFor } from './job';
import type { Fate } from './records';
import { Report } from './report';
import { traceOf } from './trace';

const CONFLICTING_REWRITES = 'Two hooks rewrite this call in different ways, so neither can be obeyed.';

/** An event with one particular tool input. A rewrite starts a new round. */
interface Round {
  event: HookEvent;
  match: (trigger: Trigger) => Match;
  stdins: Map<boolean | undefined, string>;
  /** The hooks that have judged this input, so that identical ones run once. */
  judged: Set<string>;
  allowed: boolean;
}

/** A changed tool input, and whether the hook that made it allows it. */
interface Rewrite {
  input: ToolInput;
  allowed: boolean;
}

/** Takes one event through the hooks that apply to it. */
export class Dispatch {
  private readonly report: Report;
  private readonly absences: Absences;
  /** Read once: what runs comes from the same read that was checked. */
  private readonly groups: Group[];
  private readonly fates = new Map<PlacedHook, Fate>();
  private round: Round;

  constructor(
    private readonly session: HookSession,
    event: HookEvent,
    private readonly signal?: AbortSignal,
    onReminder?: (text: string) => void,
  ) {
    this.report = new Report(session.notify, onReminder);
    this.absences = new Absences(session, this.report);
    this.groups = session.engine.loader.groups(session.folder);
    this.round = this.startRound(event);
  }

  async run(): Promise<Report> {
    const { session, report } = this;
    const hooks = this.listeningHooks();
    this.survey();

    let lastRewriter = -1;
    for (const [index, placed] of hooks.entries()) {
      if (!this.admits(placed)) continue;
      const rewrite = await this.consult(placed);
      if (!rewrite) continue;
      this.adopt(placed, rewrite);
      lastRewriter = index;
    }
    if (lastRewriter >= 0 && !report.stopped) await this.recheck(hooks.slice(0, lastRewriter));

    const { event, allowed } = this.round;
    report.allowed = allowed;
    // A window that closes ends its hooks without any signal.
    const cancelled = this.signal?.aborted || report.runs.some(({ result }) => result === 'cancelled');
    if (cancelled && isGuardEvent(event.hook_event_name)) report.haltAsCancelled();
    session.engine.fired.emit(traceOf(session, event, hooks, this.fates));
    return report;
  }

  private listeningHooks(): PlacedHook[] {
    const { options } = this.session;
    const { event } = this.round;
    const hooks = this.groups
      .flatMap((group) => hooksOn(group, event.hook_event_name))
      .filter(({ group, file }) => !options.leavesOut?.(group, file.path, event));
    return options.asyncOnly ? hooks.filter(({ hook }) => hook.async) : hooks;
  }

  /** Hooks ahead of the last rewrite have not seen the input that will really be used. */
  private async recheck(hooks: PlacedHook[]): Promise<void> {
    this.survey();
    for (const placed of hooks) {
      if (this.admits(placed) && (await this.consult(placed)))
        this.report.object('block', CONFLICTING_REWRITES, placed.hook);
    }
  }

  private startRound(event: HookEvent): Round {
    return {
      event,
      match: matchAgainst(event, this.session.bases),
      stdins: new Map(),
      judged: new Set(),
      allowed: false,
    };
  }

  private survey(): void {
    const { session, groups } = this;
    const { event, match } = this.round;
    this.absences.survey(groups, event, (trigger) => isMatch(match(trigger)), session.engine.gate.now());
    if (event.hook_event_name !== 'PreToolUse' || session.options.ignoreDenyRules) return;
    const reason = denial(groups, new Call(event.tool_name, event.tool_input, session.bases));
    if (reason) this.report.object('block', reason);
  }

  /** Whether the hook is to run now. Asks the gate afresh, so a revocation stops hooks that are still queued. */
  private admits(placed: PlacedHook): boolean {
    const fate = this.fateOf(placed);
    if (this.fates.get(placed) !== 'ran') this.fates.set(placed, fate);
    return fate === 'ran';
  }

  private fateOf(placed: PlacedHook): Fate {
    const { session, round } = this;
    const match = round.match(placed.hook);
    if (match === 'matcher') this.absences.mismatch(placed);
    if (!isMatch(match)) return match;
    if (this.signal?.aborted) return 'cancelled';

    const judge = session.engine.gate.now();
    const hold = judge.holdOn(placed, session.pass);
    if (hold && isWithheld(hold) && this.fates.get(placed) !== hold)
      this.absences.withhold(placed, hold, judge);
    if (hold) return hold;

    const identity = identityOf(placed);
    if (round.judged.has(identity) || (placed.hook.async && this.fates.get(placed) === 'ran'))
      return 'duplicate';
    round.judged.add(identity);
    if (match === 'slow')
      this.report.tell('warning', slowMatcherMessage(subjectOf(round.event) ?? ''), placed.hook);
    if (session.access === 'full') this.announceIfUntrusted(placed, judge);
    return 'ran';
  }

  private announceIfUntrusted(placed: PlacedHook, judge: Judge): void {
    const { session } = this;
    if (!judge.trustHold(placed, session.folder)) return;
    if (session.isNews(judge.fingerprint(placed.group, [session.cwd])))
      session.options.onFullAccess?.(placed.group);
  }

  /** Runs the hook. Gives the new tool input if the hook changes it. */
  private async consult(placed: PlacedHook): Promise<Rewrite | undefined> {
    const { session, report, round } = this;
    const { hook } = placed;
    if (hook.async) {
      this.startAsync(placed);
      return undefined;
    }

    const stdin = this.stdinOf(placed);
    const { result, answer } = await execute(session, placed, { event: round.event, stdin }, this.signal);
    report.runs.push({
      command: commandLine(hook),
      result: answer.result,
      exitCode: result.exitCode,
      ms: Math.round(result.ms),
    });
    report.add(hook, answer);
    this.askIfUnchecked(placed, answer, stdin);

    const allowed = answer.decision === 'allow' && mayAllow(hook, round.event, session.bases);
    const input = answer.updatedInput && session.withAbsolutePath(answer.updatedInput);
    if (input && !isDeepStrictEqual(input, toolOf(round.event)?.tool_input)) return { input, allowed };
    round.allowed ||= allowed;
    return undefined;
  }

  /** A guard that failed through no fault of its own has not passed the step. */
  private askIfUnchecked({ hook }: PlacedHook, answer: Answer, stdin: string): void {
    if (!answer.failure || answer.decision !== 'proceed' || !isGuardEvent(hook.event)) return;
    if (isTooLarge(stdin)) this.report.object('ask', `${TOO_LARGE} No guard has checked it.`);
    else if (this.session.access === 'read-only') {
      this.report.object(
        'ask',
        'This guard failed, perhaps because a read-only chat does not let it write.',
        hook,
      );
    }
  }

  private adopt(placed: PlacedHook, { input, allowed }: Rewrite): void {
    this.round = { ...this.startRound({ ...this.round.event, tool_input: input } as HookEvent), allowed };
    this.round.judged.add(identityOf(placed));
    this.report.updatedInput = input;
    this.report.tell('rewrite', JSON.stringify(input), placed.hook);
  }

  private startAsync(placed: PlacedHook): void {
    const { session } = this;
    const { event } = this.round;
    if (session.options.handOver) return session.options.handOver(event);
    if (!queueAsyncHook(session, placed, { event, stdin: this.stdinOf(placed) }, this.signal))
      this.report.tell('failure', 'Could not run: too many async hooks are waiting.', placed.hook);
  }

  private stdinOf({ hook }: PlacedHook): string {
    const { event, stdins } = this.round;
    return getOrAdd(stdins, hook.camelCaseInput, () => stdinFor(event, this.session, hook.camelCaseInput));
  }
}

function identityOf({ group, hook }: PlacedHook): string {
  return signatureOf(hook) + (group.kind === 'plugin' ? group.path : '');
}
