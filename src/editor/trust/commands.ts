import * as vscode from 'vscode';
import { hooksOf } from '../../hooks/sources/group';
import { awaitsApproval, type Review } from '../../trust/review';
import { choose } from '../picker';
import type { Services } from '../services';
import type { Shown, TrustAnswer, TrustFlow } from './trustFlow';

export function registerTrustCommands({ catalog }: Services, flow: TrustFlow): vscode.Disposable {
  const chooseGroup = async (
    title: string,
    nothing: string,
    fits: (review: Review) => boolean,
  ): Promise<string | undefined> => {
    const describe = ({ group }: Review): vscode.QuickPickItem => ({
      label: group.title,
      description: group.path,
    });
    return (await choose(catalog.reviews().filter(fits), describe, { title, nothing }))?.group.key;
  };
  const review = (groupKey: string | undefined): void => {
    if (groupKey) flow.reviewWanted.emit(groupKey);
  };

  return vscode.Disposable.from(
    vscode.commands.registerCommand('hookline.trust', async () =>
      review(await chooseGroup('Trust hooks', 'No hooks are waiting for your trust.', awaitsApproval)),
    ),
    vscode.commands.registerCommand('hookline.review', async () =>
      review(
        await chooseGroup(
          'Review hooks',
          'There are no hooks to review.',
          ({ group }) => hooksOf(group).length > 0,
        ),
      ),
    ),
    vscode.commands.registerCommand('hookline.stopTrusting', async () => {
      const groupKey = await chooseGroup('Stop trusting', 'No hooks are trusted here.', ({ group }) =>
        catalog.canStopTrusting(group),
      );
      if (groupKey) await flow.revoke(groupKey);
    }),
    vscode.commands.registerCommand('hookline.resetTrustData', () => flow.reset()),
    vscode.commands.registerCommand('hookline.answerTrust', (answer: TrustAnswer, shown: Shown) =>
      flow.answer(answer, shown),
    ),
  );
}
