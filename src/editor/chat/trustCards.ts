import { hooksOf, type Group } from '../../hooks/sources/group';
import { count } from '../../hooks/text';
import { hookLine, trustQuestion, type Review } from '../../trust/review';
import { answersTo, type TrustFlow } from '../trust/trustFlow';
import { code, plain } from './markdown';
import type { TurnView } from './turnView';

export function showTrustCard(view: TurnView, review: Review, flow: TrustFlow): void {
  const { title, body, lines, complete } = trustQuestion(review);
  const items = lines.map((line, index) => (index < 5 ? `- ${code(line)}` : `\n${line}`));
  view.say([`**${plain(title)}**`, plain(body), items.join('\n')].join('\n\n'));
  const shown = flow.shown(review, complete);
  for (const answer of answersTo(review)) {
    view.stream.button({ title: answer, command: 'hookline.answerTrust', arguments: [answer, shown] });
  }
}

/** Informs only. It lists every hook whole, as they run without a review. */
export function showFullAccessCard(view: TurnView, group: Group): void {
  const hooks = hooksOf(group).map(({ hook }) => hook);
  const title = `Full access: ${count(hooks.length, 'project hook')} ${hooks.length === 1 ? 'runs' : 'run'} in this session`;
  view.say([`**${title}**`, hooks.map((hook) => `- ${code(hookLine(hook))}`).join('\n')].join('\n\n'));
}
