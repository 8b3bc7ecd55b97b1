import { copilotRunsItself } from '../../cli/relay/options';
import { TOOL_NAMES } from '../../hooks/parse/format';
import { hooksOf, needsTrust, type Group, type GroupFile } from '../../hooks/sources/group';
import { count, visibleLine } from '../../hooks/text';
import type { Judge } from '../../trust/gate';
import { TRUST_LABELS } from '../../trust/review';
import type { FileView, GroupView, TrustView } from '../../webview/protocol';
import type { Catalog } from '../catalog';
import type { Services } from '../services';
import { limitedTo } from '../workspaceGroups';
import { shortPath } from './shortPath';

const COPILOT_NOTE =
  'Copilot runs the hooks in .claude/settings*.json by itself, outside this trust and these switches. The relay also runs their trusted file guards.';

const ORIGINS: Record<Group['kind'], string> = {
  managed: 'Your administrator set these up. They have no switches, and',
  personal: 'These',
  tool: 'These are your personal hooks from another tool. Once trusted, they',
  folder: 'These',
  plugin: 'These come with a Claude Code plugin, and are trusted as one bundle. They',
};

export function groupView(group: Group, { catalog, engine }: Services): GroupView {
  const judge = engine.gate.now();
  const { home } = engine.places;
  const folders = limitedTo(group)?.map((folder) => shortPath(folder, [], home));
  const chats = folders ? `in chats in ${folders.join(' and ')}` : 'in every chat, in every folder';
  return {
    key: group.key,
    title: visibleLine(group.title),
    where: `${ORIGINS[group.kind]} run ${chats}.`,
    collapsed: group.kind === 'plugin',
    trust: trustView(group, judge, catalog),
    files: group.files.map((file) =>
      fileView(file, group.kind === 'folder' ? visibleLine(file.name) : shortPath(file.path, [], home)),
    ),
    hookIds: hooksOf(group).map(judge.idOf),
  };
}

function trustView(group: Group, judge: Judge, catalog: Catalog): TrustView | undefined {
  const state = judge.trustOf(group);
  const empty = hooksOf(group).length === 0;
  if (!needsTrust(group) || (empty && state === 'untrusted')) return undefined;
  return {
    state,
    label: TRUST_LABELS[state],
    since: judge.decisions.grant(group.key)?.at,
    hint: state === 'trusted' ? '' : withheldHint(group, catalog),
    canStop: catalog.canStopTrusting(group),
    copilotNote: copilotRunsItself(group) ? COPILOT_NOTE : undefined,
  };
}

function withheldHint(group: Group, catalog: Catalog): string {
  if (hooksOf(group).length === 0) return 'The hooks that you trusted are gone.';
  const withheld = 'All hooks here are withheld until you trust them.';
  if (group.kind !== 'folder') return withheld;
  const open = catalog.runsInFullAccess(group)
    ? ' One is open, and these hooks run there until you stop trusting.'
    : '';
  return `${withheld} Full access chats run a folder's hooks without asking.${open}`;
}

function fileView({ path, format, content }: GroupFile, label: string): FileView {
  const own = format === 'hookline';
  const failed = content?.readable === false;
  return {
    path,
    label,
    own,
    failed,
    badge: own ? (content ? undefined : 'Not created yet') : `${TOOL_NAMES[format]} file`,
    summary: failed ? 'Failed to load' : content && count(content.hooks.length, 'hook'),
  };
}
