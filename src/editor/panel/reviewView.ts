import { inSlices, mapped } from '../../base/slices';
import { visibleLine } from '../../base/text';
import { hookOptions } from '../../hooks/describe';
import { commandLine } from '../../hooks/hook';
import { hooksOf, type PlacedHook } from '../../hooks/sources/group';
import { switchOffsIn } from '../../relay/coverage';
import { hookChanges } from '../../status/changes';
import { factsOf } from '../../status/hookFacts';
import { COVERAGE, FEW_FILES, reviewedCode } from '../../status/reviewedCode';
import { trustQuestion } from '../../status/trustQuestion';
import { awaitsApproval, type Review } from '../../trust/review';
import type { ReviewView } from '../../webview/protocol';
import type { Services } from '../services';

const BADGES = { approved: undefined, new: 'added', changed: 'changed', deleted: 'deleted' };

export async function reviewView(
  review: Review,
  { engine, approvals, catalog }: Services,
): Promise<ReviewView> {
  const { group, trust, ticket } = review;
  const gate = engine.gate();
  const { folders } = catalog;
  const open = awaitsApproval(review);
  const { title, body, action } = trustQuestion(review);
  const { scripts, names, isChange, summary } = reviewedCode(review);
  const onlyScripts = open && trust === 'trusted';
  const { hooks: statuses } = catalog.status();
  const startsUnapproved = (placed: PlacedHook): boolean => statuses.get(placed)?.approvable === true;

  return {
    groupKey: group.key,
    ticket,
    title: open ? title : `The hooks in ${visibleLine(group.title)}`,
    body: open ? body : visibleLine(group.path),
    coverage: COVERAGE,
    alerts: switchOffsIn(group, catalog.agents()),
    action: open && !review.fault ? action : undefined,
    isChange,
    hookChanges: await hookChanges(review, gate.decisions, approvals.blobs),
    summary,
    files: scripts.map(({ state }, index) => ({
      name: names[index] ?? '',
      badge: isChange ? BADGES[state] : undefined,
    })),
    filesOpen: open && trust !== 'untrusted' && scripts.length <= FEW_FILES,
    // The review alone shows commands whole and unredacted.
    hooks: await inSlices(
      mapped(
        hooksOf(group).filter((placed) => !onlyScripts || startsUnapproved(placed)),
        (placed) => ({
          ...factsOf(placed, gate, folders),
          options: hookOptions(placed.hook),
          command: visibleLine(commandLine(placed.hook)),
        }),
      ),
    ),
  };
}
