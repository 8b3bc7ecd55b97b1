import { hostname } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { listOf } from '../base/text';
import { isRecord } from '../base/values';
import type { NativeFile } from '../relay/native/index';
import { attention, notificationText } from './messages';
import type { Services } from './services';
import type { TrustFlow } from './trust/trustFlow';

const OPEN = 'Open Hooks Settings';
const MAX_NAMED = 3;
/** The profile lives on the client, and the same path means another file on each host. */
const KEY = `native-1:${vscode.env.remoteName ? hostname() : 'local'}`;

/** Tells the user when hooks that only their own agent runs appear or change, since no trust question will. */
export function announceNativeHooks({ catalog, context }: Services, flow: TrustFlow): vscode.Disposable {
  return catalog.changed.on(() => {
    const files = catalog.nativeFiles();
    // One thing at a time: this waits for the answer to a trust question.
    if (
      files.length > 0 &&
      catalog.reviews().some((review) => review.group.kind === 'folder' && flow.isOpen(review))
    )
      return;
    const own = files.filter(({ folder }) => !folder);
    const isFirstStart = context.globalState.get(KEY) === undefined;
    const ownNews = remember(context.globalState, own);
    const news = [
      ...remember(
        context.workspaceState,
        files.filter(({ folder }) => folder),
      ),
      // What the user had before Hookline is no news to them.
      ...(isFirstStart ? [] : ownNews),
    ];
    if (news.length > 0) void announce(news);
  });
}

/** Stores what these files hold, and gives those that held something else. */
function remember(state: vscode.Memento, files: NativeFile[]): NativeFile[] {
  const stored = state.get(KEY);
  const before = isRecord(stored) ? stored : {};
  const withHooks = files.filter(({ hooks }) => hooks.length > 0);
  const now = Object.fromEntries<unknown>([
    // A file that is broken for a while keeps its place.
    ...files.filter(({ readable }) => !readable).map((file) => [file.path, before[file.path]] as const),
    ...withHooks.map((file) => [file.path, file.fingerprint] as const),
  ]);
  if (JSON.stringify(now) !== JSON.stringify(stored)) void state.update(KEY, now);
  return withHooks.filter((file) => before[file.path] !== file.fingerprint);
}

async function announce(files: NativeFile[]): Promise<void> {
  attention.isTaken = true;
  const agents = listOf(new Set(files.map(({ agentName }) => agentName)));
  const names = files
    .slice(0, MAX_NAMED)
    .map((file) => (file.folder ? path.relative(file.folder, file.path) : file.path));
  if (files.length > MAX_NAMED) names.push(`${files.length - MAX_NAMED} more`);
  const text = `Hooks run by ${agents} are new or have changed: ${names.join(', ')}. They run outside Hookline's trust.`;
  if (await vscode.window.showWarningMessage(notificationText(text), OPEN))
    await vscode.commands.executeCommand('hookline.openSettings');
}
