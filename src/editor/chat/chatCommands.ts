import * as vscode from 'vscode';
import type { Access } from '../../api';
import type { Chat } from './chat';
import type { TurnView } from './turnView';

const MODES: { access: Access; label: string; detail: string }[] = [
  { access: 'ask', label: 'Ask', detail: "Writes and commands need your approval, or a hook's allow." },
  {
    access: 'full',
    label: 'Full access',
    detail: "Nothing needs approval, and this folder's hooks run whether or not you trust them.",
  },
];

export async function chooseAccess(chat: Chat, typed: string, view: TurnView): Promise<void> {
  const named = MODES.find(({ access, label }) =>
    [access, label.toLowerCase()].includes(typed.trim().toLowerCase()),
  );
  const items = MODES.map((mode) => ({
    ...mode,
    description: mode.access === chat.session.access ? 'current' : '',
  }));
  const mode = named ?? (await vscode.window.showQuickPick(items, { title: 'Access for this chat' }));
  if (mode) chat.setAccess(mode.access);
  const now = MODES.find(({ access }) => access === chat.session.access);
  view.say(`Access for this chat: **${now?.label}**. ${now?.detail}`);
}
