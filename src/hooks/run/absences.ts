import path from 'node:path';
import type { HookEvent, WithheldHook } from '../../api';
import { faultMessage } from '../../trust/decisions';
import { hooksSignature } from '../../trust/fingerprint';
import type { Judge } from '../../trust/gate';
import { isEmptied, lapsesOf, type Lapse } from '../../trust/lapses';
import { isGuardEvent } from '../events';
import { signatureOf, type Trigger } from '../hook';
import { compileMatcher } from '../match/matcher';
import { shownCommand } from '../redact';
import type { HookSession } from '../session';
import { hooksOf, loadProblemsOf, type Group, type PlacedHook } from '../sources/group';
import { count } from '../text';
import { memoize } from '../values';
import type { Report } from './report';

const MAX_PROBLEMS_TOLD = 5;

const droppedOf = memoize((group: Group) => loadProblemsOf(group).filter((problem) => problem.dropsHooks));

/** Makes sure that no hook is missing from an event without the user knowing. */
export class Absences {
  constructor(
    private readonly session: HookSession,
    private readonly report: Report,
  ) {}

  /** What is wrong before any hook is considered: entries that did not load, and guards that have lapsed. */
  survey(groups: Group[], event: HookEvent, applies: (trigger: Trigger) => boolean, judge: Judge): void {
    const { session } = this;
    const { fault, runHooks } = judge.decisions;
    if (!runHooks) return;
    if (fault !== undefined) this.tellOnce(fault, 'warning', faultMessage(fault));

    for (const group of groups) {
      this.tellDropped(group);
      if (isEmptied(group) && judge.trustOf(group) === 'changed') {
        const text = `The hooks that you trusted in ${group.kind === 'plugin' ? group.title : group.path} are gone. If that is intended, choose "Stop trusting".`;
        this.tellOnce(hooksSignature(group), 'warning', text);
      }
      if (event.hook_event_name === 'SessionStart') this.tellIfWithheld(group, judge);
      if (!isGuardEvent(event.hook_event_name)) continue;
      for (const lapse of lapsesOf(group, session.pass, judge, session.engine.gate)) {
        if (lapse.guard.event !== event.hook_event_name || !applies(lapse.guard)) continue;
        if (session.options.leavesOut?.(group, path.resolve(group.path, lapse.file), event)) continue;
        if (lapse.reason === 'unreadable') {
          this.report.withheld.push({ command: lapse.guard.label, file: lapse.file, reason: lapse.reason });
        }
        this.lapse(lapse);
      }
    }
  }

  /** A hook applies to the event, and the user has not approved it. */
  withhold(placed: PlacedHook, reason: Exclude<WithheldHook['reason'], 'unreadable'>, judge: Judge): void {
    const { group, hook } = placed;
    const { pass } = this.session;
    this.report.withheld.push({ command: shownCommand(hook), file: hook.file, reason });

    let cause: string | undefined;
    let change = hooksSignature(group);
    if (reason === 'script-changed') {
      const scripts = judge.scriptsOf(placed, pass.folder).filter((script) => !script.approved);
      change = scripts.map((script) => script.path + script.hash).join();
      cause = `its script ${scripts.map((script) => script.name).join(', ')} has content that you have not approved`;
      if (this.session.isNews(change + hook.command))
        this.report.tell('withheld', `It will not run, because ${cause}.`, hook);
    } else {
      this.tellIfWithheld(group, judge);
      // In these two cases nobody can tell which hooks were active, so every guard is taken to have been.
      if (judge.decisions.fault !== undefined) cause = faultMessage(judge.decisions.fault).slice(0, -1);
      else if (pass.fingerprints?.length && group.kind === 'folder')
        cause = 'the hooks do not match the fingerprint given';
    }

    if (!isGuardEvent(hook.event) || hook.async) return;
    if (reason === 'changed' || pass.fullAccessAfter !== undefined) this.report.allowVoid = true;
    if (cause === undefined) return;
    const guard = {
      ...hook,
      label: shownCommand(hook),
      guard: hook.onFailure === 'block' ? 'block' : 'ask',
    } as const;
    this.lapse({ guard, file: hook.file, reason, cause, change });
  }

  /** A matcher that is no regular expression fits nothing, which its author cannot have meant. */
  mismatch(placed: PlacedHook): void {
    const { hook } = placed;
    const matcher = compileMatcher(hook.matcher);
    if (matcher.kind !== 'invalid' || this.session.engine.gate.now().holdOn(placed, this.session.pass))
      return;
    this.report.allowVoid ||= !hook.async;
    if (this.session.isNews(signatureOf(hook))) {
      this.report.tell(
        'warning',
        `It never runs: its matcher is not a valid regular expression (${matcher.cause}).`,
        hook,
      );
    }
  }

  private lapse({ guard, reason, cause, change }: Lapse): void {
    const { report } = this;
    report.allowVoid = true;
    if (reason === 'deleted') return;
    if (guard.guard === 'block') {
      report.object('block', `The guard "${guard.label}" must run and cannot, because ${cause}.`);
    } else if (!this.session.acceptedLapses.has(change) && !report.lapses.includes(change)) {
      report.lapses.push(change);
      report.object('ask', `The guard "${guard.label}" did not check this step, because ${cause}.`);
    }
  }

  private tellIfWithheld(group: Group, judge: Judge): void {
    const trust = judge.trustOf(group);
    const amount = hooksOf(group).length;
    if (trust === 'trusted' || amount === 0 || judge.passes(group, this.session.pass)) return;
    const why = trust === 'changed' ? 'changed since you trusted them' : 'not trusted';
    const key = `${hooksSignature(group)} ${trust} ${judge.decisions.revokedAt(group.key)}`;
    this.tellOnce(key, 'withheld', `${count(amount, 'hook')} of ${group.path} will not run: ${why}.`);
  }

  private tellDropped(group: Group): void {
    const problems = droppedOf(group);
    for (const { file, line, message } of problems.slice(0, MAX_PROBLEMS_TOLD)) {
      this.tellOnce(`${file}:${line} ${message}`, 'warning', `${file}:${line}: ${message}`);
    }
    const more = problems.length - MAX_PROBLEMS_TOLD;
    if (more > 0)
      this.tellOnce(`${group.key} ${more}`, 'warning', `${count(more, 'more problem')} in ${group.path}.`);
  }

  private tellOnce(key: string, kind: 'warning' | 'withheld', text: string): void {
    if (this.session.isNews(key)) this.report.tell(kind, text);
  }
}
