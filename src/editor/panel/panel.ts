import * as v from 'valibot';
import * as vscode from 'vscode';
import { toHost, type ToHost, type ToPanel } from '../../webview/protocol';
import type { Services } from '../services';
import type { TrustFlow } from '../trust/trustFlow';
import { pageFor } from './page';
import { reviewView } from './reviewView';

export class Panel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private reviewing?: string;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly services: Services,
    private readonly flow: TrustFlow,
  ) {
    this.subscriptions = vscode.Disposable.from(
      flow.reviewWanted.on((groupKey) => this.open(groupKey)),
      vscode.commands.registerCommand('hookline.openSettings', () =>
        vscode.commands.executeCommand('hookline.review'),
      ),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.panel?.dispose();
  }

  private open(groupKey: string): void {
    this.reviewing = groupKey;
    if (this.panel) {
      this.panel.reveal();
      return void this.sendReview();
    }
    const dist = vscode.Uri.joinPath(this.services.context.extensionUri, 'dist');
    this.panel = vscode.window.createWebviewPanel(
      'hookline.settings',
      'Hooks Settings',
      vscode.ViewColumn.Active,
      {
        enableScripts: true,
        localResourceRoots: [dist],
      },
    );
    this.panel.webview.html = pageFor(this.panel.webview, dist);
    this.panel.webview.onDidReceiveMessage((message) => v.is(toHost, message) && this.receive(message));
    this.panel.onDidDispose(() => (this.panel = undefined));
  }

  private async receive(message: ToHost): Promise<void> {
    if (message.type === 'ready') return this.sendReview();
    if (message.type === 'notNow') this.flow.postpone(message.groupKey, message.fingerprint);
    if (message.type !== 'trust' || (await this.flow.trust(message.groupKey, message.fingerprint)))
      this.panel?.dispose();
  }

  private async sendReview(): Promise<void> {
    const review = this.services.catalog.review(this.reviewing ?? '');
    const message: ToPanel = { type: 'review', review: review && (await reviewView(review, this.services)) };
    await this.panel?.webview.postMessage(message);
  }
}
