import path from 'node:path';
import * as vscode from 'vscode';
import type { Access } from '../../api';
import type { Sandbox } from '../../process/sandbox';
import { choose, PICKER_OPTIONS } from '../picker';
import type { Chat } from './chat';
import { plain } from './markdown';
import type { TurnView } from './turnView';

const MODES: { access: Access; label: string; detail: string }[] = [
  {
    access: 'read-only',
    label: 'Read-only',
    detail: 'No edits. Hooks and commands run in a sandbox that stops them from writing files.',
  },
  { access: 'ask', label: 'Ask', detail: "Writes and commands need your approval, or a hook's allow." },
  {
    access: 'full',
    label: 'Full access',
    detail: "Nothing needs approval, and this folder's hooks run whether or not you trust them.",
  },
];

export async function chooseAccess(
  chat: Chat,
  typed: string,
  view: TurnView,
  sandbox: Sandbox,
  onChosen: () => void,
): Promise<void> {
  const { session } = chat;
  const named = MODES.find(({ access, label }) =>
    [access, label.toLowerCase()].includes(typed.trim().toLowerCase()),
  );
  const items = MODES.map((mode) => ({
    ...mode,
    description: mode.access === session.access ? 'current' : '',
  }));
  const mode =
    named ?? (await vscode.window.showQuickPick(items, { ...PICKER_OPTIONS, title: 'Access for this chat' }));
  if (mode && !view.signal.aborted) chat.setAccess(mode.access);
  onChosen();

  const now = MODES.find(({ access }) => access === session.access);
  view.say(`Access for this chat: **${now?.label}**. ${now?.detail}`);
  const fault = session.access === 'read-only' ? await sandbox.fault() : undefined;
  if (fault) view.say(`**Hooks and commands will not run in this chat.** ${plain(fault)}`);
}

/** The folder that the user names or picks. */
export function chooseFolder(folders: string[], typed: string): Promise<string | undefined> {
  const named = folders.filter((folder) => [folder, path.basename(folder)].includes(typed.trim()));
  return choose(
    named.length > 0 ? named : folders,
    (folder) => ({ label: path.basename(folder), description: folder }),
    {
      title: 'Folder for this chat',
      nothing: 'No folder is open, so only your own hooks run.',
    },
  );
}
