import * as vscode from 'vscode';
import type { Connection } from '../cli/copilot/connection';
import type { OwnFile } from '../history/ownFiles';
import { problemsOf } from '../hooks/diagnose/problems';
import type { Engine } from '../hooks/engine';
import type { Problem } from '../hooks/hook';
import { realPath } from '../hooks/paths';
import { Signal } from '../hooks/signal';
import { hooksOf, needsTrust, type Group, type PlacedHook } from '../hooks/sources/group';
import { getOrAdd, uniqueBy } from '../hooks/values';
import type { Pass } from '../trust/gate';
import { reviewOf, type Review } from '../trust/review';
import type { DecisionStore } from '../trust/store';
import { relaySilencedBy } from './copilot/disclosures';
import { chatFoldersOf, limitedTo, workspaceGroups } from './workspaceGroups';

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
  readonly chatPasses = new Set<Pass>();
  private seen: unknown[] = [];
  /** Set while a change is announced, so that its listeners share one check of each group. */
  private checked?: Map<Group, Problem[]>;
  private soon?: NodeJS.Timeout;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly engine: Engine,
    store: DecisionStore,
    private readonly copilot: Connection,
  ) {
    const timer = setInterval(() => this.look(), LOOK_EVERY_MS);
    const lookSoon = (): void => {
      this.soon ??= setTimeout(() => this.look());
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

  reviews(): Review[] {
    return this.groups().map((group) => this.reviewOf(group));
  }

  review(groupKey: string): Review | undefined {
    const group = this.groups().find(({ key }) => key === groupKey);
    return group && this.reviewOf(group);
  }

  reviewOf(group: Group): Review {
    return reviewOf(group, limitedTo(group) ?? this.folders, this.engine.gate.now());
  }

  /** Whether a Full access chat in this window runs the group's hooks, trusted or not. */
  runsInFullAccess(group: Group): boolean {
    const judge = this.engine.gate.now();
    return [...this.chatPasses].some((pass) => pass.folder === group.folder && judge.passes(group, pass));
  }

  /** Whether "Stop trusting" has anything to end. */
  canStopTrusting(group: Group): boolean {
    if (!needsTrust(group)) return false;
    return this.engine.gate.now().trustOf(group) !== 'untrusted' || this.runsInFullAccess(group);
  }

  hooks(): PlacedHook[] {
    return this.groups().flatMap(hooksOf);
  }

  hook(id: string): PlacedHook | undefined {
    const judge = this.engine.gate.now();
    return this.hooks().find((placed) => judge.idOf(placed) === id);
  }

  /** Hookline's own files, whether or not they exist. */
  ownFiles(): OwnFile[] {
    return this.groups().flatMap(({ files, folder }) =>
      files.flatMap(({ format, path }) => (format === 'hookline' ? [{ path, folder }] : [])),
    );
  }

  problems(): Problem[] {
    return this.groups().flatMap((group) => this.problemsOf(group));
  }

  problemsOf(group: Group, folders = limitedTo(group)): readonly Problem[] {
    const { gate, places } = this.engine;
    const check = (): Problem[] =>
      problemsOf(group, {
        folders: folders ?? this.folders,
        home: places.home,
        shareTranscript: gate.now().decisions.settings.shareTranscript,
      });
    return this.checked ? getOrAdd(this.checked, group, check) : check();
  }

  /** Where Copilot is connected and yet runs none of these hooks. */
  relayWarnings(groups = this.groups()): string[] {
    const files = this.copilot.connected ? groups.flatMap((group) => relaySilencedBy(group) ?? []) : [];
    return files.map(
      (file) =>
        `disableAllHooks in ${file} makes Copilot skip Hookline in that folder, your own hooks included.`,
    );
  }

  rescan(): void {
    this.engine.loader.forget();
    this.seen = [];
    this.look();
  }

  /** Announces a change, if there is one. */
  look(): void {
    clearTimeout(this.soon);
    this.soon = undefined;
    const { gate } = this.engine;
    const { folders } = this;
    const groups = this.groups();
    const scripts = groups.flatMap((group) =>
      chatFoldersOf(group, folders).flatMap((folder) =>
        hooksOf(group).flatMap((placed) => gate.scripts.scriptsOf(placed, folder)),
      ),
    );
    const contents = uniqueBy(scripts, (script) => script.path).map((script) =>
      gate.scripts.contentOf(script),
    );
    const now = [
      gate.now(),
      vscode.workspace.isTrusted,
      this.copilot.connected,
      ...this.relayWarnings(groups),
      ...groups,
      ...groups.filter((group) => this.runsInFullAccess(group)),
      ...contents,
    ];
    if (now.length === this.seen.length && now.every((part, index) => part === this.seen[index])) return;
    this.seen = now;
    if (groups.every(({ files }) => files.every((file) => file.content?.readable !== false)))
      this.lastGoodScan = Date.now();
    this.checked = new Map();
    try {
      this.changed.emit();
    } finally {
      this.checked = undefined;
    }
  }

  dispose(): void {
    clearTimeout(this.soon);
    this.subscriptions.dispose();
  }
}
