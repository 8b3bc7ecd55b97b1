import { visibleLine } from '../../base/text';
import { hookOptions } from '../../hooks/describe';
import { commandLine } from '../../hooks/hook';
import { hooksOf, type PlacedHook } from '../../hooks/sources/group';
import { hookChanges, scriptChange } from '../../status/changes';
import { factsOf } from '../../status/hookFacts';
import { trustQuestion } from '../../status/trustQuestion';
import { awaitsApproval, type Review } from '../../trust/review';
import type { ReviewView } from '../../webview/protocol';
import type { Services } from '../services';

export async function reviewView(
  review: Review,
  { engine, approvals, catalog }: Services,
): Promise<ReviewView> {
  const { group, trust, fingerprint } = review;
  const gate = engine.gate();
  const { folders } = catalog;
  const open = awaitsApproval(review);
  const { title, body } = trustQuestion(review);
  const unapproved = review.scripts.filter((script) => !script.approved);
  const onlyScripts = open && trust === 'trusted';
  const isOnlyLoss = hooksOf(group).length === 0 || (onlyScripts && unapproved.length === 0);
  const { hooks: statuses } = catalog.status();
  const startsUnapproved = (placed: PlacedHook): boolean => statuses.get(placed)?.approvable === true;

  return {
    groupKey: group.key,
    fingerprint,
    title: open ? title : `The hooks in ${visibleLine(group.title)}`,
    body: open ? body : visibleLine(group.path),
    action: open ? (isOnlyLoss ? 'Accept' : onlyScripts ? 'Approve' : 'Trust') : undefined,
    firstTime: trust === 'untrusted',
    hookChanges: await hookChanges(review, gate.decisions, approvals.blobs),
    scriptChanges: await Promise.all(
      unapproved.map((script) => scriptChange(script, gate.decisions, approvals.blobs)),
    ),
    hooks: hooksOf(group)
      .filter((placed) => !onlyScripts || startsUnapproved(placed))
      // The review alone shows commands whole and unredacted.
      .map((placed) => ({
        ...factsOf(placed, gate, folders),
        options: hookOptions(placed.hook),
        command: visibleLine(commandLine(placed.hook)),
      })),
  };
}
