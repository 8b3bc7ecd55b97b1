import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { inform } from '../messages';

const COMMAND = 'hookline.answer';

/** Single-use chat buttons. VS Code's own confirmations will not do: auto-approve skips them. */
export class Buttons implements vscode.Disposable {
  private readonly open = new Map<string, (label: string) => void>();
  private readonly command = vscode.commands.registerCommand(COMMAND, (token: string, label: string) => {
    const answer = this.open.get(token);
    if (answer) answer(label);
    else inform('That question is no longer open.');
  });

  /** `answer` is the label that was clicked, or undefined once `signal` aborts. */
  offer(
    labels: string[],
    signal: AbortSignal,
  ): { buttons: vscode.Command[]; answer: Promise<string | undefined> } {
    if (signal.aborted) return { buttons: [], answer: Promise.resolve(undefined) };
    const token = randomUUID();
    const buttons = labels.map((label) => ({ title: label, command: COMMAND, arguments: [token, label] }));
    const answer = new Promise<string | undefined>((resolve) => {
      const cancel = (): void => close(undefined);
      const close = (label: string | undefined): void => {
        this.open.delete(token);
        signal.removeEventListener('abort', cancel);
        resolve(label);
      };
      this.open.set(token, close);
      signal.addEventListener('abort', cancel);
    });
    return { buttons, answer };
  }

  dispose(): void {
    this.command.dispose();
  }
}
