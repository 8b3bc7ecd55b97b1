import type * as vscode from 'vscode';
import type { Choice, Proposal } from '../../agent/manage/manager';
import { count } from '../../base/text';
import { hookLine } from '../../hooks/describe';
import { hooksOf } from '../../hooks/sources/group';
import { MAX_LINES, trustQuestion } from '../../status/trustQuestion';
import { type Review, someNames } from '../../trust/review';
import { labelText } from '../picker';
import { answersTo, type TrustFlow } from '../trust/trustFlow';
import { code, codeBlock, plain } from './markdown';
import type { TurnView } from './turnView';

/** Unless the turn `waits` for the answer, the question outlasts it. */
export function showTrustCard(view: TurnView, review: Review, flow: TrustFlow, waits: boolean): void {
  const { title, body, lines, complete } = trustQuestion(review);
  const items = lines.map((line, index) => (index < MAX_LINES ? `- ${code(line)}` : `\n${line}`));
  const card = [`**${plain(title)}**`, plain(body), items.join('\n')].join('\n\n');
  const shown = flow.shown(review, complete);
  const buttons = answersTo(review).map((answer) => ({
    title: answer,
    command: 'hookline.answerTrust',
    arguments: [answer, shown],
  }));
  if (!waits)
    return view.alert({
      markdown: card,
      buttons,
      subject: labelText(review.group.title),
      isSettled: () => flow.isSettled(review),
    });
  view.say(card);
  view.showButtons(buttons);
}

/** Informs only. It lists every hook whole, as they run without a review. */
export function showFullAccessCard(
  view: TurnView,
  { group, trust, scripts }: Review,
  buttons: vscode.Command[],
  isSettled: () => boolean,
): void {
  const hooks = hooksOf(group).map(({ hook }) => hook);
  const title = `Full access: ${count(hooks.length, 'project hook')} ${hooks.length === 1 ? 'runs' : 'run'} in this session`;
  const changed = trust === 'untrusted' ? [] : scripts.filter(({ approved }) => !approved);
  const note = changed.length > 0 ? [plain(`Changed since you approved: ${someNames(changed)}.`)] : [];
  view.alert({
    markdown: [`**${title}**`, hooks.map((hook) => `- ${code(hookLine(hook))}`).join('\n'), ...note].join(
      '\n\n',
    ),
    buttons,
    subject: 'Full access',
    notice: { kind: 'warning', text: `${title}.` },
    isSettled,
  });
}

/** Shows a change to a hooks file for approval. Gives undefined for a refusal. */
export async function askInChat(
  view: TurnView,
  { title, hooks, notes, diff, choices }: Proposal,
): Promise<Choice | undefined> {
  const listed = hooks.map(
    ({ sign, lines }) => `${sign === '+' ? 'New' : 'Old'}: ${lines.map(code).join('  \n')}`,
  );
  view.say([`**${plain(title)}**`, ...listed, codeBlock(diff, 'diff'), ...notes.map(plain)].join('\n\n'));
  const answer = await view.choose([...choices, 'Refuse']);
  return choices.find((choice) => choice === answer);
}
