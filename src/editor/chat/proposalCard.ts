import type { Choice, Proposal } from '../../agent/manage/manager';
import { code, codeBlock, plain } from './markdown';
import type { TurnView } from './turnView';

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
