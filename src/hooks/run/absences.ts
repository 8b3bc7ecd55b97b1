import path from 'node:path';
import type { HookEvent, WithheldHook } from '../../api';
import { faultMessage } from '../../trust/decisions';
import { hooksSignature } from '../../trust/fingerprint';
import type { Judge } from '../../trust/gate';
import { lapsesOf, type Lapse } from '../../trust/lapses';
import { isGuardEvent } from '../events';
import { guardKindOf, signatureOf, type Trigger } from '../hook';
import { compileMatcher } from '../match/matcher';
import { shownCommand } from '../redact';
import type { HookSession } from '../session';
import type { Group, PlacedHook } from '../sources/group';
import { GroupNotices } from './groupNotices';
import type { Report } from './report';

/** Makes sure that no hook is missing from an event without the user knowing. */
export class Absences {
  private readonly notices: GroupNotices;

  constructor(
    private readonly session: HookSession,
    private readonly report: Report,
  ) {
    this.notices = new GroupNotices(session, report);
  }

  /** What is wrong before any hook is considered: entries that did not load, and guards that have lapsed. */
  survey(groups: Group[], event: HookEvent, applies: (trigger: Trigger) => boolean, judge: Judge): void {
    const { session, notices } = this;
    if (!judge.decisions.runHooks) return;
    notices.tellIfTrustUnreadable(judge);

    for (const group of groups) {
      notices.tellDropped(group);
      notices.tellIfEmptied(group, judge);
      if (event.hook_event_name === 'SessionStart') notices.tellIfWithheld(group, judge);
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
      this.notices.tellIfWithheld(group, judge);
      // In these two cases nobody can tell which hooks were active, so every guard is taken to have been.
      if (judge.decisions.fault !== undefined) cause = faultMessage(judge.decisions.fault).slice(0, -1);
      else if (pass.fingerprints?.length && group.kind === 'folder')
        cause = 'the hooks do not match the fingerprint given';
    }

    const guard = guardKindOf(hook);
    if (!guard) return;
    if (reason === 'changed' || pass.fullAccessAfter !== undefined) this.report.allowVoid = true;
    if (cause === undefined) return;
    this.lapse({
      guard: { ...hook, label: shownCommand(hook), guard },
      file: hook.file,
      reason,
      cause,
      change,
    });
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
}
