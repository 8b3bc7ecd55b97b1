import * as vscode from 'vscode';
import { realPath } from '../../base/paths';
import { addIfNew } from '../../base/values';
import type { Group } from '../../hooks/sources/group';
import { trustQuestion } from '../../status/trustQuestion';
import { faultMessage } from '../../trust/decisions';
import { awaitsApproval, type Review } from '../../trust/review';
import { attention, inform, notificationText } from '../messages';
import type { Services } from '../services';
import { answersTo, type TrustFlow } from './trustFlow';

const TYPING_PAUSE_MS = 10_000;

/** Asks the trust question as a notification when a folder is opened or its hooks change. */
export function askByNotification({ catalog, store }: Services, flow: TrustFlow): vscode.Disposable {
  const lastSeen = new Map<string, string>();
  const [startedAt, toldGrants] = [Date.now(), new Set<number>()];
  const unanswered = new Map<string, string>();
  let toldFault: string | undefined;
  let typed: { document: vscode.TextDocument; at: number } | undefined;
  let retry: NodeJS.Timeout | undefined;

  function isBeingTyped({ group, scripts }: Review): boolean {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || typed?.document !== document) return false;
    if (!document.isDirty && Date.now() - typed.at > TYPING_PAUSE_MS) return false;
    const file = realPath(document.uri.fsPath);
    return (
      group.files.some(({ path }) => realPath(path) === file) || scripts.some(({ real }) => real === file)
    );
  }

  async function ask(review: Review): Promise<void> {
    const { key } = review.group;
    // VS Code cannot take a notification back.
    const replaces = unanswered.has(key) ? ' This replaces the earlier question.' : '';
    unanswered.set(key, review.ticket);
    attention.isTaken = true;
    const { title, body } = trustQuestion(review);
    const exception = catalog.runsInFullAccess(review.group)
      ? ' Your open Full access chat runs them all the same.'
      : '';
    const text = notificationText(`${title}${title.endsWith('?') ? '' : '.'} ${body}${exception}${replaces}`);
    const answer = await vscode.window.showWarningMessage(text, ...answersTo(review));
    if (unanswered.get(key) === review.ticket) unanswered.delete(key);
    if (!answer) return;
    const now = catalog.review(key);
    if (now?.ticket !== review.ticket)
      inform(
        `That question was out of date. ${now && awaitsApproval(now) ? 'The hooks have changed since.' : 'Nothing there waits for your trust.'}`,
      );
    await flow.answer(answer, flow.shown(review, false));
  }

  async function tellFault(fault: string): Promise<void> {
    if (await vscode.window.showErrorMessage(notificationText(faultMessage(fault)), 'Reset'))
      await flow.reset();
  }

  function tellOfTerminal({ key, title }: Group): void {
    const grant = store.current().grant(key);
    if (grant?.value.by === 'terminal' && grant.at > startedAt && addIfNew(toldGrants, grant.at))
      inform(`The hooks in ${title} were trusted in a terminal.`);
  }

  function check(): void {
    clearTimeout(retry);
    const { fault, runHooks } = store.current();
    if (fault !== undefined && fault !== toldFault) void tellFault(fault);
    toldFault = fault;
    if (fault !== undefined || !runHooks || !vscode.workspace.isTrusted) return;

    for (const review of catalog.reviews()) {
      const { group, fingerprint, trust } = review;
      tellOfTerminal(group);
      if (lastSeen.get(group.key) === fingerprint) continue;
      // Another tool's hooks that the user never took up are listed, but not pressed on them in every window.
      const due = flow.isOpen(review) && (group.kind === 'folder' || trust !== 'untrusted');
      if (due && isBeingTyped(review)) {
        clearTimeout(retry);
        retry = setTimeout(check, 1000);
        continue;
      }
      lastSeen.set(group.key, fingerprint);
      if (due) void ask(review);
    }
  }

  return vscode.Disposable.from(
    { dispose: () => clearTimeout(retry) },
    catalog.changed.on(check),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.isDirty) typed = { document, at: Date.now() };
    }),
  );
}
