import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { Signal } from '../../base/signal';
import { hooksOf } from '../../hooks/sources/group';
import { trustQuestion } from '../../status/trustQuestion';
import { awaitsApproval, type Review } from '../../trust/review';
import { attempt, inform, warn } from '../messages';
import { choose } from '../picker';
import type { Services } from '../services';

type TrustAnswer = 'Trust' | 'Not now' | 'Review';

/** A changed script or a loss is accepted on its diff, so its question has no Trust button. */
export function answersTo(review: Review): TrustAnswer[] {
  return trustQuestion(review).action === 'Trust' && !review.fault
    ? ['Trust', 'Not now', 'Review']
    : ['Not now', 'Review'];
}

/** What a button of a trust question carries. */
interface Shown {
  groupKey: string;
  ticket: string;
  /** Present if every hook was shown whole. It is unguessable, so other extensions cannot press Trust. */
  sawAll?: string;
}

/** Acts on answers to the trust question, from whichever surface asked it. */
export class TrustFlow {
  /** The user asked to see a group's full list. */
  readonly reviewWanted = new Signal<string>();
  private readonly postponedChanged = new Signal();
  private readonly postponed = new Set<string>();
  private readonly windowSecret = randomUUID();

  constructor(private readonly services: Services) {}

  shown({ group, ticket }: Review, complete: boolean): Shown {
    return { groupKey: group.key, ticket, sawAll: complete ? this.windowSecret : undefined };
  }

  async answer(answer: TrustAnswer, { groupKey, ticket, sawAll }: Shown): Promise<void> {
    if (answer === 'Not now') this.postpone(ticket);
    else if (answer === 'Trust' && sawAll === this.windowSecret) await this.trust(groupKey, ticket);
    else this.reviewWanted.emit(groupKey);
  }

  /** Trusts the group if it is still exactly what the user saw. Otherwise opens the current question. */
  async trust(groupKey: string, ticket: string): Promise<boolean> {
    const review = this.services.catalog.review(groupKey);
    if (review && !awaitsApproval(review)) return true;
    if (review?.ticket === ticket) return attempt(() => this.services.approvals.trust(review));
    warn('The hooks or their trust changed after that question was shown, so nothing was trusted.');
    if (review) this.reviewWanted.emit(groupKey);
    return false;
  }

  revoke(groupKey: string): Promise<boolean> {
    return attempt(() => this.services.approvals.revoke(groupKey));
  }

  postpone(ticket: string): void {
    this.postponed.add(ticket);
    this.postponedChanged.emit();
    this.services.catalog.announce();
  }

  /** Whether the user still owes an answer. */
  isOpen(review: Review): boolean {
    const { runHooks } = this.services.store.current();
    const postponed = this.postponed.has(review.ticket);
    return runHooks && vscode.workspace.isTrusted && awaitsApproval(review) && !postponed;
  }

  /** Whether the question has been answered, on any surface, or is out of date. */
  isSettled({ group, ticket }: Review): boolean {
    const now = this.services.catalog.review(group.key);
    return now?.ticket !== ticket || !this.isOpen(now);
  }

  settled(review: Review, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (!signal.aborted && !this.isSettled(review)) return;
        listeners.dispose();
        signal.removeEventListener('abort', check);
        resolve();
      };
      const listeners = vscode.Disposable.from(
        this.services.catalog.changed.on(check),
        this.postponedChanged.on(check),
      );
      signal.addEventListener('abort', check);
      check();
    });
  }

  async reset(): Promise<void> {
    const { store } = this.services;
    const { fault } = store.current();
    if (fault === undefined) return inform("Hookline's trust data is in order.");
    const detail = `${fault}. Resetting keeps a copy of it, and you will be asked to trust every folder again.`;
    if (await vscode.window.showWarningMessage('Reset the trust data?', { modal: true, detail }, 'Reset')) {
      await attempt(() => store.reset());
    }
  }
}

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
          (one) => hooksOf(one.group).length > 0 || awaitsApproval(one),
        ),
      ),
    ),
    vscode.commands.registerCommand('hookline.stopTrusting', async () => {
      const groupKey = await chooseGroup('Stop trusting', 'No hooks are trusted here.', ({ group }) =>
        catalog.canStopTrusting(group),
      );
      const group = catalog.groups().find(({ key }) => key === groupKey);
      if (group && (await flow.revoke(group.key))) inform(`Stopped trusting ${group.title} (${group.path}).`);
    }),
    vscode.commands.registerCommand('hookline.resetTrustData', () => flow.reset()),
    vscode.commands.registerCommand('hookline.answerTrust', async (answer: TrustAnswer, shown: Shown) => {
      const now = catalog.review(shown.groupKey);
      // A card keeps its buttons, and a late "Not now" must not pass for a refusal.
      if (answer === 'Not now' && now && !awaitsApproval(now))
        inform(
          `The hooks in ${now.group.title} are trusted by now. "Hookline: Stop Trusting Hooks" ends that.`,
        );
      await flow.answer(answer, shown);
    }),
  );
}
