import * as vscode from 'vscode';
import { COPILOT_AGENT } from '../../cli/copilot/constants';
import { copilotRunsItself } from '../../cli/relay/options';
import { isFired } from '../../hooks/events';
import { TOOL_NAMES } from '../../hooks/parse/format';
import { isInside } from '../../hooks/paths';
import { redactOutput, shownCommand } from '../../hooks/redact';
import { hooksOf, needsTrust, type Group, type GroupFile } from '../../hooks/sources/group';
import { count, visibleLine } from '../../hooks/text';
import { faultMessage } from '../../trust/decisions';
import type { Judge } from '../../trust/gate';
import { TRUST_LABELS } from '../../trust/review';
import type {
  ActivityView,
  FileView,
  GroupView,
  HookView,
  Overview,
  TrustView,
} from '../../webview/protocol';
import { statusReader } from '../hookStatus';
import { RESTRICTED, type Services } from '../services';
import { factsOf } from './hookFacts';
import { limitedTo } from '../workspaceGroups';
import type { Catalog } from '../catalog';

const MAX_PROBLEMS_SHOWN = 500;

const COPILOT_NOTE =
  'Copilot runs the hooks in .claude/settings*.json by itself, outside this trust and these switches. Hookline runs their trusted file guards there once more, with the fields that they need.';

const ORIGINS: Record<Group['kind'], string> = {
  managed: 'Your administrator set these up. They have no switches, and',
  personal: 'These',
  tool: 'These are your personal hooks from another tool. Once trusted, they',
  folder: 'These',
  plugin: 'These come with a Claude Code plugin, and are trusted as one bundle. They',
};

export function overviewOf(services: Services): { overview: Overview; hooks: HookView[] } {
  const { catalog, engine, runLog } = services;
  const judge = engine.gate.now();
  const { decisions } = judge;
  const { folders } = catalog;
  const groups = catalog.groups();
  const statusOf = statusReader(services);
  const short = (file: string): string => shortPath(file, folders, engine.places.home);

  const hooks = groups.flatMap(hooksOf).map((placed) => ({
    ...factsOf(placed, judge, folders),
    command: shownCommand(placed.hook),
    on: placed.group.kind === 'managed' ? undefined : decisions.isOn(judge.idOf(placed)),
    status: statusOf(placed),
    testable: isFired(placed.hook.event),
  }));

  const problems = catalog.problems().sort((a, b) => a.severity.localeCompare(b.severity));
  const overview = {
    runHooks: decisions.runHooks,
    copilot: { connected: services.copilot.connected, runsSomeItself: groups.some(copilotRunsItself) },
    alerts: [
      ...catalog.relayWarnings(groups).map(visibleLine),
      ...(vscode.workspace.isTrusted ? [] : [RESTRICTED]),
      ...(decisions.fault === undefined ? [] : [visibleLine(faultMessage(decisions.fault))]),
      ...(runLog.isFromNewerVersion
        ? ['The run history was written by a newer Hookline, so new runs are not saved.']
        : []),
    ],
    groups: groups.map((group) => groupView(group, services)),
    problemCount: problems.length,
    problems: problems.slice(0, MAX_PROBLEMS_SHOWN).map(({ severity, message, file, line }) => ({
      severity,
      message: visibleLine(redactOutput(message)),
      file,
      line,
      source: `${short(file)}:${line}`,
    })),
    lastGoodScan: catalog.lastGoodScan,
  };
  return { overview, hooks };
}

export function activityView({ activity }: Services): ActivityView {
  const [last] = activity.traces;
  const others = [...activity.agents].filter((agent) => agent !== '@hookline' && agent !== COPILOT_AGENT);
  return {
    agents: ['@hookline', ...others].map(visibleLine),
    lastEvent: last && { at: last.at, label: visibleLine(`${last.event} from ${last.agent}`) },
  };
}

function groupView(group: Group, { catalog, engine }: Services): GroupView {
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

function shortPath(file: string, folders: string[], home: string): string {
  const [only] = folders;
  if (folders.length === 1 && only && isInside(only, file)) return visibleLine(file.slice(only.length + 1));
  return visibleLine(isInside(home, file) && file.startsWith(home) ? `~${file.slice(home.length)}` : file);
}
