import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { messageOf } from '../../base/errors';
import { inSlices, mapped, type Work } from '../../base/slices';
import { visibleLine } from '../../base/text';
import type { AgentView, ToPanel } from '../../webview/protocol';
import type { HookFiles } from '../hookFiles';
import type { Services } from '../services';
import { activityOver } from './activity';
import { agentsView } from './agentsView';
import { overviewOf } from './overview';

const BATCH_MS = 30;
const ACTIVITY_EVERY_MS = 1000;
const AGENTS_EVERY_MS = 1000;

/** Keeps one loaded page up to date, sending only what has changed. */
export class Feed implements vscode.Disposable {
  private sentHooks = new Map<string, string>();
  private readonly changedRuns = new Set<string>();
  private readonly openHistories = new Set<string>();
  private sentAgents?: AgentView[];
  private overviews = 0;
  private days?: number;
  private refresh?: NodeJS.Timeout;
  private batch?: NodeJS.Timeout;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly services: Services,
    private readonly files: HookFiles,
    private readonly post: (message: ToPanel) => void,
  ) {
    const { catalog, runLog, versions, journaling } = services;
    const timer = setInterval(() => this.sendAgents(), AGENTS_EVERY_MS);
    this.subscriptions = vscode.Disposable.from(
      { dispose: () => clearInterval(timer) },
      catalog.changed.on(() => this.sendOverview()),
      journaling.changed.on(
        () => (this.refresh ??= setTimeout(() => void this.sendActivity(this.days), ACTIVITY_EVERY_MS)),
      ),
      versions.changed.on((file) => {
        if (this.openHistories.has(file)) void this.sendVersions(file);
      }),
      runLog.changed.on((hookId) => {
        this.changedRuns.add(hookId);
        this.sendRunsSoon();
      }),
    );
    this.sendOverview();
  }

  /** `resend` names a hook whose row must be set right even if nothing changed, as after a failed switch. */
  sendOverview(resend = ''): void {
    this.sentHooks.delete(resend);
    void inSlices(this.overview(++this.overviews));
  }

  private *overview(number: number): Work {
    const { overview, hooks } = yield* overviewOf(this.services);
    const now = new Map(yield* mapped(hooks, (hook) => [hook.id, JSON.stringify(hook)] as const));
    if (number !== this.overviews) return;
    const before = this.sentHooks;
    this.sentHooks = now;
    const changed = hooks.filter(({ id }) => before.get(id) !== now.get(id));
    for (const { id } of changed) if (!before.has(id)) this.changedRuns.add(id);
    this.post({ type: 'overview', overview, hooks: changed });
    yield;
    this.sendRuns();
    this.sendAgents();
    for (const file of this.openHistories) void this.sendVersions(file);
  }

  /** Sends the figures of that many days, and keeps them up to date. Without `days`, stops. */
  async sendActivity(days: number | undefined): Promise<void> {
    clearTimeout(this.refresh);
    [this.days, this.refresh] = [days, undefined];
    const activity = days === undefined ? undefined : await activityOver(days, this.services);
    if (activity && this.days === days) this.post({ type: 'activity', activity });
  }

  async sendVersions(file: string): Promise<void> {
    this.openHistories.add(file);
    try {
      this.post({ type: 'versions', file, versions: await this.files.versionsOf(file) });
    } catch (error) {
      this.post({ type: 'versions', file, versions: [], failure: visibleLine(messageOf(error)) });
    }
  }

  dispose(): void {
    this.overviews++;
    clearTimeout(this.refresh);
    clearTimeout(this.batch);
    this.subscriptions.dispose();
  }

  private sendAgents(): void {
    const agents = agentsView(this.services);
    if (!isDeepStrictEqual(agents, this.sentAgents)) this.post({ type: 'agents', agents });
    this.sentAgents = agents;
  }

  private sendRunsSoon(): void {
    this.batch ??= setTimeout(() => this.sendRuns(), BATCH_MS);
  }

  private sendRuns(): void {
    const runs = Object.fromEntries([...this.changedRuns].map((id) => [id, this.services.runLog.runsOf(id)]));
    clearTimeout(this.batch);
    this.batch = undefined;
    this.changedRuns.clear();
    this.post({ type: 'runs', runs });
  }
}
