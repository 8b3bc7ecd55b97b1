import { randomUUID } from 'node:crypto';
import * as v from 'valibot';
import * as vscode from 'vscode';
import { isFired } from '../../hooks/events';
import { ruleId } from '../../hooks/sources/group';
import { AGENTS } from '../../relay/agents/index';
import { scriptChange } from '../../status/changes';
import type { RuleStatus } from '../../status/hookStatus';
import { reviewedCode } from '../../status/reviewedCode';
import type { Review } from '../../trust/review';
import { toHost, type ToHost, type ToPanel } from '../../webview/protocol';
import { connectionCommand } from '../agents';
import type { HookFiles } from '../hookFiles';
import { attempt } from '../messages';
import { choose, describeHook } from '../picker';
import type { Services } from '../services';
import type { TrustFlow } from '../trust/trustFlow';
import { exportActivity } from './activity';
import { Feed } from './feed';
import { reviewView } from './reviewView';
import { Tests } from './tests';

const VIEW_TYPE = 'hookline.settings';

/** Hosts the Hooks Settings page, and does what it asks. */
export class Panel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  /** Set while a page is loaded. */
  private feed?: Feed;
  private reviewing?: string;
  /** What the page shows of that group. */
  private shown?: Review;
  /** What to show once the page has loaded. */
  private whenLoaded?: () => void;
  private readonly tests: Tests;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly services: Services,
    private readonly flow: TrustFlow,
    private readonly files: HookFiles,
  ) {
    this.tests = new Tests(services, this.post);
    this.subscriptions = vscode.Disposable.from(
      this.tests,
      vscode.commands.registerCommand('hookline.test', () => this.chooseTest()),
      vscode.commands.registerCommand('hookline.showActivity', () =>
        this.openWith(() => this.post({ type: 'showActivity' })),
      ),
      flow.reviewWanted.on((groupKey) => this.open(groupKey)),
      vscode.commands.registerCommand('hookline.openSettings', () => this.open()),
    );
  }

  /** Takes over a panel that was open before a reload. */
  restore(panel: vscode.WebviewPanel): void {
    if (this.panel) panel.dispose();
    else this.adopt(panel);
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.feed?.dispose();
  }

  private open(groupKey?: string): void {
    if (this.panel) this.panel.reveal();
    else {
      // Opening a file or a diff hides the page, and coming back must find it as it was left.
      const options = { retainContextWhenHidden: true };
      this.adopt(
        vscode.window.createWebviewPanel(VIEW_TYPE, 'Hooks Settings', vscode.ViewColumn.Active, options),
      );
    }
    void this.review(groupKey);
  }

  private async chooseTest(): Promise<void> {
    const { catalog, engine } = this.services;
    const testable = catalog.hooks().filter(({ hook }) => isFired(hook.event));
    const placed = await choose(testable, describeHook, {
      title: 'Test a hook',
      nothing: 'There are no hooks to test.',
    });
    if (!placed) return;
    this.openWith(() => this.tests.offerSample(engine.gate().idOf(placed)));
  }

  private openWith(show: () => void): void {
    this.open();
    if (this.feed) show();
    else this.whenLoaded = show;
  }

  private adopt(panel: vscode.WebviewPanel): void {
    const { extensionUri } = this.services.context;
    const dist = vscode.Uri.joinPath(extensionUri, 'dist');
    this.panel = panel;
    panel.iconPath = vscode.Uri.joinPath(extensionUri, 'media/icon.png');
    panel.webview.options = { enableScripts: true, localResourceRoots: [dist] };
    panel.webview.html = pageFor(panel.webview, dist);
    panel.webview.onDidReceiveMessage((message) => v.is(toHost, message) && this.receive(message));
    panel.onDidDispose(() => {
      this.feed?.dispose();
      this.tests.dispose();
      this.panel = this.feed = this.reviewing = undefined;
    });
  }

  private readonly post = (message: ToPanel): void => void this.panel?.webview.postMessage(message);

  /** Shows a group's full list, or with no group goes back to the overview. */
  private async review(groupKey?: string): Promise<void> {
    this.reviewing = groupKey;
    if (!this.feed) return;
    // So that the review finds the code read already.
    if (groupKey !== undefined) await this.services.catalog.look();
    const review = groupKey === undefined ? undefined : this.services.catalog.review(groupKey);
    const view = review && (await reviewView(review, this.services));
    if (this.reviewing !== groupKey) return;
    this.shown = review;
    this.post({ type: 'review', review: view });
  }

  private async sendContent(ticket: string, index: number): Promise<void> {
    const { store, approvals } = this.services;
    const script = this.shown?.ticket === ticket ? reviewedCode(this.shown).scripts[index] : undefined;
    if (!script) return;
    const { lines } = await scriptChange(script, store.current(), approvals.blobs);
    this.post({ type: 'content', ticket, index, lines });
  }

  private async setSwitch(hookId: string, on: boolean): Promise<void> {
    const { approvals, catalog } = this.services;
    const placed = catalog.hook(hookId);
    const switchable = placed !== undefined && placed.group.kind !== 'managed';
    if (switchable && (await attempt(() => approvals.setSwitch(placed, on)))) return;
    this.feed?.sendOverview(hookId);
  }

  private async receive(message: ToHost): Promise<unknown> {
    const { flow, files } = this;
    const { approvals, catalog, runLog } = this.services;
    switch (message.type) {
      case 'ready':
        this.feed?.dispose();
        this.feed = new Feed(this.services, files, this.post);
        this.whenLoaded?.();
        this.whenLoaded = undefined;
        if (this.reviewing !== undefined) await this.review(this.reviewing);
        return;
      case 'review':
        return this.review(message.groupKey);
      case 'content':
        return this.sendContent(message.ticket, message.index);
      case 'trust':
        if (await flow.trust(message.groupKey, message.ticket)) await this.review();
        return;
      case 'notNow':
        flow.postpone(message.ticket);
        return this.review();
      case 'stopTrusting':
        return flow.revoke(message.groupKey);
      case 'runHooks':
        return attempt(() => approvals.setRunHooks(message.on));
      case 'shareTranscript':
        return attempt(() => approvals.shareTranscript(message.groupKey, message.on));
      case 'switch':
        return this.setSwitch(message.hookId, message.on);
      case 'openHook': {
        const isNamed = ({ group, rule }: RuleStatus): boolean => ruleId(group, rule) === message.hookId;
        const hook = catalog.hook(message.hookId)?.hook ?? catalog.status().rules.find(isNamed)?.rule;
        return hook && files.open(hook.file, hook.line);
      }
      case 'openFile':
        return files.open(message.file, message.line);
      case 'history':
        return this.feed?.sendVersions(message.file);
      case 'view':
        return files.view(message.file, message);
      case 'restore':
        return files.restore(message.file, message);
      case 'clearRuns':
        return runLog.clear(message.hookId);
      case 'sample':
        return this.tests.offerSample(message.hookId);
      case 'test':
        return this.tests.run(message.hookId, message.event);
      case 'cancelTest':
        return this.tests.cancel(message.hookId);
      case 'connect':
        if (!AGENTS.some(({ name }) => name === message.agent)) return;
        return vscode.commands.executeCommand(connectionCommand(message.agent, message.on));
      case 'saveCase':
        return this.tests.save(message.hookId);
      case 'activity':
        return this.feed?.sendActivity(message.days);
      case 'export':
        return exportActivity(this.services);
      case 'why':
        return vscode.commands.executeCommand('hookline.why');
      case 'rescan':
        return catalog.rescan();
    }
  }
}

/** The page that the Preact app starts in. It may load its own script and styles, and nothing else. */
function pageFor(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomUUID();
  // The toolkit tests for a CSS feature with a style element, and reads its nonce from the `csp-nonce` tag.
  const styleNonce = randomUUID();
  const url = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${styleNonce}'; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta property="csp-nonce" content="${styleNonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Hooks Settings</title>
    <link rel="stylesheet" nonce="${styleNonce}" href="${url('webview.css')}">
  </head>
  <body><script nonce="${nonce}" src="${url('webview.js')}"></script></body>
</html>`;
}
