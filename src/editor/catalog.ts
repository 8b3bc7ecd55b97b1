import PQueue from 'p-queue';
import * as vscode from 'vscode';
import { realPath } from '../base/paths';
import { Signal } from '../base/signal';
import { atOnce, inSlices, mapped, type Work } from '../base/slices';
import type { Engine } from '../engine/engine';
import type { OwnFile } from '../history/ownFiles';
import type { RecentEvents } from '../history/recentEvents';
import { checkGroup } from '../hooks/checks/problems';
import type { Problem } from '../hooks/hook';
import { type Group, hooksOf, needsTrust, type PlacedHook } from '../hooks/sources/group';
import type { Connection } from '../relay/connection';
import { type AgentState, agentStates } from '../relay/coverage';
import { type NativeFile, nativeFiles } from '../relay/native/index';
import { type Status, statusFrom } from '../status/hookStatus';
import { chatFoldersOf, limitedTo, workspaceGroups } from '../status/workspace';
import { signatureOfCode } from '../trust/code/approved';
import type { ChatTrust } from '../trust/gate';
import { type Review, reviewOf } from '../trust/review';
import { summaryOf } from '../trust/roster';
import type { DecisionStore } from '../trust/store';
import { RESTRICTED } from './messages';

/**
 * A look costs one `stat` a file. Unlike a file watcher it also sees behind symlinks, into folders that do
 * not exist yet, and the profile's state arriving from another window. Events never wait for it.
 */
const LOOK_EVERY_MS = 1000;

/** Everything that could run in this window, for the parts of the editor that show it. */
export class Catalog implements vscode.Disposable {
  /** A file, a script, a decision, a Full access chat or the workspace has changed. */
  readonly changed = new Signal();
  /** When every source was last read without a failure. */
  lastGoodScan?: number;
  /** Of the open chats whose access mode has been chosen. */
  readonly chats = new Set<ChatTrust>();
  /** By agent: why it would not call the relay, as it was last asked. */
  readonly agentFaults = new Map<string, string[]>();
  private seen: unknown[] = [];
  /** Each group's problems, and what they were found for. */
  private checked = new WeakMap<Group, { basis: string; problems: Problem[] }>();
  /** Set while a change is announced, so that its listeners share it. */
  private announced?: Status;
  private soon?: NodeJS.Timeout;
  /** Looks never overlap, and of those that are asked for meanwhile one is enough. */
  private readonly looks = new PQueue({ concurrency: 1 });
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly engine: Engine,
    private readonly store: DecisionStore,
    private readonly connections: Connection[],
    private readonly recentEvents: RecentEvents,
  ) {
    const timer = setInterval(() => void this.look(), LOOK_EVERY_MS);
    const lookSoon = (): void => {
      this.soon ??= setTimeout(() => void this.look());
    };
    this.subscriptions = vscode.Disposable.from(
      { dispose: () => clearInterval(timer) },
      store.changed.on(lookSoon),
      vscode.workspace.onDidSaveTextDocument(lookSoon),
      vscode.workspace.onDidChangeWorkspaceFolders(lookSoon),
      vscode.workspace.onDidGrantWorkspaceTrust(lookSoon),
    );
    lookSoon();
  }

  /** The real paths of the workspace's folders. */
  get folders(): string[] {
    const local = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
    return [...new Set(local.map(({ uri }) => realPath(uri.fsPath)))];
  }

  /** The folder of the active editor, else the first. */
  get activeFolder(): string | undefined {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const folder = uri && vscode.workspace.getWorkspaceFolder(uri)?.uri;
    return folder?.scheme === 'file' ? realPath(folder.fsPath) : this.folders[0];
  }

  /** As they are on disk now. */
  groups(): Group[] {
    return workspaceGroups(this.engine.loader, this.folders);
  }

  /** With their code as of the last look. A button's ticket is checked against a fresh one. */
  reviews(): Review[] {
    return this.groups().map((group) => this.reviewOf(group, true));
  }

  review(groupKey: string): Review | undefined {
    const group = this.groups().find(({ key }) => key === groupKey);
    return group && this.reviewOf(group);
  }

  reviewOf(group: Group, isLookedAt = false): Review {
    return reviewOf(group, limitedTo(group) ?? this.folders, this.engine.gate(), isLookedAt);
  }

  /** Whether a Full access chat in this window runs the group's hooks, trusted or not. */
  runsInFullAccess(group: Group): boolean {
    const gate = this.engine.gate();
    return [...this.chats].some((chat) => gate.isExempt(group, chat));
  }

  /** Whether "Stop trusting" has anything to end. */
  canStopTrusting(group: Group): boolean {
    if (!needsTrust(group)) return false;
    return this.engine.gate().decisions.hasTrustIn(group.key) || this.runsInFullAccess(group);
  }

  hooks(): PlacedHook[] {
    return this.groups().flatMap(hooksOf);
  }

  hook(id: string): PlacedHook | undefined {
    const gate = this.engine.gate();
    return this.hooks().find((placed) => gate.idOf(placed) === id);
  }

  /** Hookline's own files, whether or not they exist. */
  ownFiles(): OwnFile[] {
    return this.groups().flatMap(({ files, folder }) =>
      files.flatMap(({ format, path }) => (format === 'hookline' ? [{ path, folder }] : [])),
    );
  }

  /** The files of hooks that only their own agent runs. */
  nativeFiles(): NativeFile[] {
    return nativeFiles(this.engine.places, process.env, this.folders);
  }

  problems(): Problem[] {
    return [
      ...this.groups().flatMap((group) => this.problemsOf(group)),
      ...this.agents().flatMap(({ switchOffs }) => switchOffs),
      ...this.nativeFiles().flatMap(({ problems }) => problems),
    ];
  }

  /** As of the last look, for a group that was there then. */
  problemsOf(group: Group): readonly Problem[] {
    return this.checked.get(group)?.problems ?? atOnce(this.check(group));
  }

  check(group: Group, folders = limitedTo(group) ?? this.folders): Work<Problem[]> {
    const { gate, places } = this.engine;
    return checkGroup(group, {
      folders,
      home: places.home,
      shareTranscript: gate().decisions.sharesTranscript(group.key),
    });
  }

  /** Whether each hook is in force, as things stand now. */
  status(): Status {
    const { events, tools } = this.recentEvents;
    return (
      this.announced ??
      statusFrom({
        gate: this.engine.gate(),
        groups: this.groups(),
        folders: this.folders,
        problems: this.problems(),
        agents: [
          ...this.connections.flatMap(({ connected, agent }) => (connected ? agent : [])),
          { events: [...events], tools: [...tools, ...vscode.lm.tools.map(({ name }) => name)] },
        ],
        chats: [...this.chats],
        restriction: vscode.workspace.isTrusted ? undefined : RESTRICTED,
        agentFaults: [...this.agentFaults.values()].flat(),
      })
    );
  }

  agents(): AgentState[] {
    return agentStates(this.connections, this.engine.places, this.folders);
  }

  rescan(): void {
    this.engine.loader.forget();
    this.checked = new WeakMap();
    this.announce();
  }

  /** Has the next look announce a change, whatever it finds. */
  announce(): void {
    this.seen = [];
    void this.look();
  }

  /** Looks at the files and their code, and announces a change if there is one. It works in slices. */
  async look(): Promise<void> {
    this.soon = undefined;
    if (this.looks.size > 0) return this.looks.onIdle();
    await this.looks.add(async () => {
      await this.engine.ready;
      await inSlices(this.readAhead());
      for (const group of this.groups())
        await this.engine.gate().look(hooksOf(group), chatFoldersOf(group, this.folders));
      await inSlices(this.survey());
    });
  }

  /** Does in small pieces what the first call for the groups and their ids would do in one. */
  private *readAhead(): Work {
    yield* this.store.readAhead();
    yield* this.engine.loader.readAhead(this.folders);
    yield;
    const hooks = this.hooks();
    yield;
    yield* mapped(hooks, ({ hook }) => summaryOf(hook));
  }

  private *survey(): Work {
    const gate = this.engine.gate();
    const { folders } = this;
    const groups = this.groups();
    const code = new Map<Group, string>();
    for (const group of groups) {
      const chats = chatFoldersOf(group, folders);
      const parts = yield* mapped(hooksOf(group), (placed) => gate.partsOf([placed], chats));
      code.set(group, (yield* mapped(new Set(parts.flat()), signatureOfCode)).join());
    }
    const now = [
      gate,
      vscode.workspace.isTrusted,
      ...this.agents().flatMap(({ installed, connected, switchOffs }) => [
        installed,
        connected,
        JSON.stringify(switchOffs),
      ]),
      ...this.agentFaults.values(),
      ...groups,
      ...this.nativeFiles().flatMap(({ document, problems }) => [document, problems.length]),
      ...groups.filter((group) => this.runsInFullAccess(group)),
      ...code.values(),
    ];
    if (now.length === this.seen.length && now.every((part, index) => part === this.seen[index])) return;
    this.seen = now;
    if (groups.every(({ files }) => files.every((file) => file.content?.readable !== false)))
      this.lastGoodScan = Date.now();

    for (const group of groups) {
      const basis = [code.get(group), folders, gate.decisions.sharesTranscript(group.key)].join();
      if (this.checked.get(group)?.basis !== basis)
        this.checked.set(group, { basis, problems: yield* this.check(group) });
      yield;
      yield* gate.ids.readAhead(group, gate.decisions);
      yield* mapped(hooksOf(group), gate.idOf);
    }
    yield* this.store.readAhead();
    // What has been worked out so far was for other decisions.
    if (this.engine.gate() !== gate) return yield* this.survey();
    this.announced = this.status();
    yield;
    try {
      yield* this.changed.emitInTurn();
    } finally {
      this.announced = undefined;
    }
  }

  dispose(): void {
    clearTimeout(this.soon);
    this.looks.clear();
    this.subscriptions.dispose();
  }
}
