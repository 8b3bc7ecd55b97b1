import { isInside } from '../../base/paths';
import { mapped, type Work } from '../../base/slices';
import { count, visibleLine } from '../../base/text';
import { uniqueBy } from '../../base/values';
import { wantsTranscript } from '../../hooks/checks/intent';
import { isFired } from '../../hooks/events';
import { FORMATS } from '../../hooks/formats/table';
import { commandShownIn, redactOutput } from '../../hooks/redact';
import { type Group, type GroupFile, hooksOf, needsTrust, ruleId, rulesOf } from '../../hooks/sources/group';
import { runsItselfIn } from '../../relay/coverage';
import type { NativeFile } from '../../relay/native/index';
import { shownHook } from '../../relay/native/read';
import { factsOf } from '../../status/hookFacts';
import type { RuleStatus } from '../../status/hookStatus';
import { TRUST_LABELS } from '../../status/trustQuestion';
import { limitedTo } from '../../status/workspace';
import { grantOf } from '../../trust/fingerprint';
import type { Gate } from '../../trust/gate';
import { isException, liftedRules } from '../../trust/lapses';
import { someNames } from '../../trust/review';
import type { FileView, GroupView, HookView, NativeView, Overview, TrustView } from '../../webview/protocol';
import type { Catalog } from '../catalog';
import type { Services } from '../services';

const MAX_PROBLEMS_SHOWN = 500;
const MAX_COMMAND_CHARS = 4000;

const listedCommand = commandShownIn(MAX_COMMAND_CHARS);

export function* overviewOf(services: Services): Work<{ overview: Overview; hooks: HookView[] }> {
  const { catalog, engine, runLog } = services;
  const gate = engine.gate();
  const { decisions } = gate;
  const { folders } = catalog;
  const groups = catalog.groups();
  const { hooks: statuses, rules, alerts, runHooks } = catalog.status();
  const short = (file: string): string => shortPath(file, folders, engine.places.home);

  const agents = catalog.agents();
  const hooks: HookView[] = yield* mapped(statuses, ([placed, status]) => ({
    ...factsOf(placed, gate, folders),
    command: listedCommand(placed.hook),
    on: placed.group.kind === 'managed' ? undefined : decisions.isOn(gate.idOf(placed)),
    // The header says it once for all hooks.
    status: runHooks ? status : { state: status.state },
    testable: isFired(placed.hook.event),
    runBy: agents.flatMap((state) => {
      const itself = runsItselfIn(state, placed, placed.group.folder ?? folders[0] ?? engine.places.home);
      return itself
        ? [itself === 'surely' ? `Run by ${state.agent.name}` : `${state.agent.name} may run it itself`]
        : [];
    }),
  }));

  hooks.push(...uniqueBy(rules.map(ruleView), ({ id }) => id));

  yield;
  const problems = catalog.problems().sort((a, b) => a.severity.localeCompare(b.severity));
  const overview = {
    runHooks,
    alerts: [
      ...alerts.map(visibleLine),
      ...(runLog.isFromNewerVersion
        ? ['The run history was written by a newer Hookline, so new runs are not saved.']
        : []),
    ],
    groups: groups.map((group) => groupView(group, groups, services)),
    native: catalog.nativeFiles().flatMap((file) => nativeViews(file, short(file.path))),
    problemCount: problems.length,
    problems: yield* mapped(problems.slice(0, MAX_PROBLEMS_SHOWN), ({ severity, message, file, line }) => ({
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

function nativeViews({ agentName, path, hooks, readable, problems }: NativeFile, name: string): NativeView[] {
  const rows = readable ? hooks.map(shownHook) : [{ failed: true, line: problems[0]?.line ?? 1 }];
  return rows.map((row) => ({
    ...row,
    badge: `Run by ${agentName}`,
    file: path,
    source: `${name}:${row.line}`,
  }));
}

/** A rule is listed like a hook that has no switch. */
function ruleView({ group, rule, status }: RuleStatus): HookView {
  return {
    id: ruleId(group, rule),
    event: 'Rule',
    matcher: `${isException(rule) ? 'exception to ' : ''}permissions.${rule.kind}`,
    command: visibleLine(redactOutput(rule.text)),
    source: `${visibleLine(group.files.find(({ path }) => path === rule.file)?.name ?? rule.file)}:${rule.line}`,
    options: [],
    risks: [],
    status,
    testable: false,
    runBy: [],
  };
}

const ORIGINS: Record<Group['kind'], string> = {
  managed: 'Your administrator set these up. They have no switches, and',
  personal: 'These',
  tool: 'These are your personal hooks from another tool. Once trusted, they',
  folder: 'These',
  plugin: 'These come with a Claude Code plugin, and are trusted as one bundle. They',
};

function groupView(group: Group, groups: Group[], { catalog, engine }: Services): GroupView {
  const gate = engine.gate();
  const { home } = engine.places;
  const folders = limitedTo(group)?.map((folder) => shortPath(folder, [], home));
  const hasNamesake = groups.some((other) => other !== group && other.title === group.title);
  const chats = folders ? `in chats in ${folders.join(' and ')}` : 'in every chat, in every folder';
  return {
    key: group.key,
    title: visibleLine(hasNamesake ? `${group.title} (${shortPath(group.path, [], home)})` : group.title),
    where: `${ORIGINS[group.kind]} run ${chats}.`,
    collapsed: group.kind === 'plugin',
    trust: trustView(group, gate, catalog),
    transcript: transcriptOf(group, gate, catalog),
    files: group.files.map((file) =>
      fileView(file, group.kind === 'folder' ? visibleLine(file.name) : shortPath(file.path, [], home)),
    ),
    hookIds: [
      ...hooksOf(group).map(gate.idOf),
      ...new Set(rulesOf(group).map((rule) => ruleId(group, rule))),
    ],
  };
}

function transcriptOf(group: Group, { decisions }: Gate, catalog: Catalog): GroupView['transcript'] {
  if (decisions.settings.shareTranscript) return undefined;
  if (decisions.sharesTranscript(group.key)) return 'shared';
  return catalog.problemsOf(group).some(wantsTranscript) ? 'wanted' : undefined;
}

function trustView(group: Group, gate: Gate, catalog: Catalog): TrustView | undefined {
  if (!needsTrust(group)) return undefined;
  const empty = hooksOf(group).length === 0;
  const state = empty && gate.trustOf(group) === 'untrusted' ? 'trusted' : gate.trustOf(group);
  const lifted = liftedRules(group, gate.decisions).length;
  if (empty && state !== 'changed' && lifted === 0) {
    const names = gate.decisions.approvedNames(group.key).map((name) => ({ name }));
    const hint = `You have let your own hooks and plugins run code of this folder: ${someNames(names)}.`;
    return names.length === 0 ? undefined : { label: 'Code approved', hint, waits: false, canStop: true };
  }
  const grant = grantOf(group, gate.decisions);
  const isShared = grant && grant.at !== gate.decisions.records.grants[group.key]?.at;
  return {
    label: state === 'trusted' && !grant ? 'Rules lifted' : TRUST_LABELS[state],
    since: grant?.at,
    where: [grant?.value.by && ' in a terminal', isShared && ' for the main checkout']
      .filter(Boolean)
      .join(''),
    hint: state === 'trusted' ? liftedHint(lifted) : withheldHint(group, catalog),
    reviewLabel:
      empty || lifted > 0 ? 'Review the change' : state === 'trusted' ? 'Review' : 'Review and trust',
    waits: state !== 'trusted' || lifted > 0,
    canStop: catalog.canStopTrusting(group),
  };
}

function liftedHint(amount: number): string {
  return amount === 0 ? '' : `${count(amount, 'rule')} lifted. You are asked about the steps concerned.`;
}

function withheldHint(group: Group, catalog: Catalog): string {
  if (hooksOf(group).length === 0)
    return 'The hooks that you trusted are gone. You are asked about the steps that their guards covered.';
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
    summary: failed
      ? 'Failed to load'
      : content &&
        count(content.hooks.length, 'hook') +
          (content.rules.length > 0 ? `, ${count(content.rules.length, 'rule')}` : ''),
  };
}

/** From the folder if there is only one, else from `~`. */
function shortPath(file: string, folders: string[], home: string): string {
  const [only] = folders;
  if (folders.length === 1 && only && isInside(only, file)) return visibleLine(file.slice(only.length + 1));
  return visibleLine(isInside(home, file) && file.startsWith(home) ? `~${file.slice(home.length)}` : file);
}
