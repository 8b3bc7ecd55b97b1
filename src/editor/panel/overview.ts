import { isInside } from '../../base/paths';
import { count, visibleLine } from '../../base/text';
import { isFired } from '../../hooks/events';
import { FORMATS } from '../../hooks/formats/table';
import { redactOutput, shownCommand } from '../../hooks/redact';
import { type Group, type GroupFile, hooksOf, needsTrust } from '../../hooks/sources/group';
import { AGENTS } from '../../relay/agents/index';
import { factsOf } from '../../status/hookFacts';
import { TRUST_LABELS } from '../../status/trustQuestion';
import { limitedTo } from '../../status/workspace';
import type { Gate } from '../../trust/gate';
import type {
  ActivityView,
  FileView,
  GroupView,
  HookView,
  Overview,
  TrustView,
} from '../../webview/protocol';
import type { Catalog } from '../catalog';
import type { Services } from '../services';

const MAX_PROBLEMS_SHOWN = 500;

export function overviewOf(services: Services): { overview: Overview; hooks: HookView[] } {
  const { catalog, engine, runLog } = services;
  const gate = engine.gate();
  const { decisions } = gate;
  const { folders } = catalog;
  const groups = catalog.groups();
  const { hooks: statuses, alerts, runHooks } = catalog.status();
  const short = (file: string): string => shortPath(file, folders, engine.places.home);

  const hooks = [...statuses].map(([placed, status]) => ({
    ...factsOf(placed, gate, folders),
    command: shownCommand(placed.hook),
    on: placed.group.kind === 'managed' ? undefined : decisions.isOn(gate.idOf(placed)),
    // The header says it once for all hooks.
    status: runHooks ? status : { state: status.state },
    testable: isFired(placed.hook.event),
  }));

  const problems = catalog.problems().sort((a, b) => a.severity.localeCompare(b.severity));
  const overview = {
    runHooks,
    agents: services.connections.map(({ agent, connected }) => ({
      name: agent.name,
      connected,
      runsItself: groups.map((group) => agent.filesItRuns(group)).find(Boolean),
    })),
    alerts: [
      ...alerts.map(visibleLine),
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

export function activityView({ recentEvents }: Services): ActivityView {
  const [last] = recentEvents.traces;
  const others = [...recentEvents.agents].filter(
    (agent) => agent !== '@hookline' && !AGENTS.some(({ name }) => name === agent),
  );
  return {
    agents: ['@hookline', ...others].map(visibleLine),
    lastEvent: last && { at: last.at, label: visibleLine(`${last.event} from ${last.agent}`) },
  };
}

const ORIGINS: Record<Group['kind'], string> = {
  managed: 'Your administrator set these up. They have no switches, and',
  personal: 'These',
  tool: 'These are your personal hooks from another tool. Once trusted, they',
  folder: 'These',
  plugin: 'These come with a Claude Code plugin, and are trusted as one bundle. They',
};

function groupView(group: Group, { catalog, engine }: Services): GroupView {
  const gate = engine.gate();
  const { home } = engine.places;
  const folders = limitedTo(group)?.map((folder) => shortPath(folder, [], home));
  const chats = folders ? `in chats in ${folders.join(' and ')}` : 'in every chat, in every folder';
  return {
    key: group.key,
    title: visibleLine(group.title),
    where: `${ORIGINS[group.kind]} run ${chats}.`,
    collapsed: group.kind === 'plugin',
    trust: trustView(group, gate, catalog),
    files: group.files.map((file) =>
      fileView(file, group.kind === 'folder' ? visibleLine(file.name) : shortPath(file.path, [], home)),
    ),
    hookIds: hooksOf(group).map(gate.idOf),
  };
}

function trustView(group: Group, gate: Gate, catalog: Catalog): TrustView | undefined {
  const state = gate.trustOf(group);
  const empty = hooksOf(group).length === 0;
  if (!needsTrust(group) || (empty && state === 'untrusted')) return undefined;
  return {
    state,
    label: TRUST_LABELS[state],
    since: gate.decisions.grant(group.key)?.at,
    hint: state === 'trusted' ? '' : withheldHint(group, catalog),
    canStop: catalog.canStopTrusting(group),
    agentNotes: AGENTS.flatMap((agent) => {
      const files = agent.filesItRuns(group);
      return files
        ? `${agent.name} runs the hooks in ${files} by itself, outside this trust and these switches. The relay also runs their trusted file guards.`
        : [];
    }),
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
    badge: own ? (content ? undefined : 'Not created yet') : `${FORMATS[format].tool} file`,
    summary: failed ? 'Failed to load' : content && count(content.hooks.length, 'hook'),
  };
}

/** From the folder if there is only one, else from `~`. */
function shortPath(file: string, folders: string[], home: string): string {
  const [only] = folders;
  if (folders.length === 1 && only && isInside(only, file)) return visibleLine(file.slice(only.length + 1));
  return visibleLine(isInside(home, file) && file.startsWith(home) ? `~${file.slice(home.length)}` : file);
}
