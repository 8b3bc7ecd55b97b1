import { faultMessage } from '../../trust/decisions';
import { hooksSignature } from '../../trust/fingerprint';
import type { Judge } from '../../trust/gate';
import { isEmptied } from '../../trust/lapses';
import type { HookSession } from '../session';
import { hooksOf, loadProblemsOf, type Group } from '../sources/group';
import { count } from '../text';
import { memoize } from '../values';
import type { Report } from './report';

const MAX_PROBLEMS_TOLD = 5;

const droppedOf = memoize((group: Group) => loadProblemsOf(group).filter((problem) => problem.dropsHooks));

/** Says, once in a session, what keeps whole groups or files from running. It decides nothing. */
export class GroupNotices {
  constructor(
    private readonly session: HookSession,
    private readonly report: Report,
  ) {}

  tellIfTrustUnreadable({ decisions: { fault } }: Judge): void {
    if (fault !== undefined) this.tellOnce(fault, 'warning', faultMessage(fault));
  }

  tellDropped(group: Group): void {
    const problems = droppedOf(group);
    for (const { file, line, message } of problems.slice(0, MAX_PROBLEMS_TOLD)) {
      this.tellOnce(`${file}:${line} ${message}`, 'warning', `${file}:${line}: ${message}`);
    }
    const more = problems.length - MAX_PROBLEMS_TOLD;
    if (more > 0)
      this.tellOnce(`${group.key} ${more}`, 'warning', `${count(more, 'more problem')} in ${group.path}.`);
  }

  tellIfEmptied(group: Group, judge: Judge): void {
    if (!isEmptied(group) || judge.trustOf(group) !== 'changed') return;
    const place = group.kind === 'plugin' ? group.title : group.path;
    const text = `The hooks that you trusted in ${place} are gone. If that is intended, choose "Stop trusting".`;
    this.tellOnce(hooksSignature(group), 'warning', text);
  }

  tellIfWithheld(group: Group, judge: Judge): void {
    const trust = judge.trustOf(group);
    const amount = hooksOf(group).length;
    if (trust === 'trusted' || amount === 0 || judge.passes(group, this.session.pass)) return;
    const why = trust === 'changed' ? 'changed since you trusted them' : 'not trusted';
    const key = `${hooksSignature(group)} ${trust} ${judge.decisions.revokedAt(group.key)}`;
    this.tellOnce(key, 'withheld', `${count(amount, 'hook')} of ${group.path} will not run: ${why}.`);
  }

  private tellOnce(key: string, kind: 'warning' | 'withheld', text: string): void {
    if (this.session.isNews(key)) this.report.tell(kind, text);
  }
}
