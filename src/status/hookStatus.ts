// Whether each hook is in force, and why not. Every surface shows this, and none works it out for itself.
import type { EventTrace } from '../engine/engine';
import type { HookReason } from '../engine/plan';
import { errorFinder } from '../hooks/checks/problems';
import { EVENTS, isFired, isToolEvent } from '../hooks/events';
import type { Hook, Problem } from '../hooks/hook';
import { compileMatcher, CORE_TOOLS, sameName } from '../hooks/match/matcher';
import { faultOfRule, type PermissionRule } from '../hooks/match/rules';
import { type Group, hooksOf, type PlacedHook, rulesOf } from '../hooks/sources/group';
import { faultMessage } from '../trust/decisions';
import type { ChatTrust, Gate } from '../trust/gate';
import { liftedRules } from '../trust/lapses';
import { chatFoldersOf, limitedTo } from './workspace';

export interface HookStatus {
  /** `idle` is a sound hook that nothing here will ever call. */
  state: 'active' | 'off' | 'withheld' | 'broken' | 'idle';
  /** A few words on why it is not active. */
  badge?: string;
  /** Approving a script would put it back in force. */
  approvable?: boolean;
  /** It is withheld, except in a Full access chat that is open now. */
  inFullAccess?: boolean;
}

/** An agent's events, and its tools besides the usual ones. */
export interface EventSource {
  events: readonly string[];
  tools: readonly string[];
}

/** It has no subagents, and drops old turns instead of compacting them. */
const OWN_AGENT: EventSource = {
  events: EVENTS.filter((event) => !/Subagent|Compact/.test(event)),
  tools: [],
};

/** Where the hooks are looked at from. */
interface Viewpoint {
  gate: Gate;
  groups: Group[];
  /** The open folders. */
  folders: readonly string[];
  problems: readonly Problem[];
  /** What fires events here, besides `@hookline`. */
  agents: readonly EventSource[];
  /** Why nothing can run here at all, if there is a reason. */
  restriction?: string;
  /** The open chats, some of which may run more than is trusted. */
  chats?: readonly ChatTrust[];
  /** Why connected agents would not call the relay. */
  agentFaults?: string[];
}

export interface RuleStatus {
  group: Group;
  rule: PermissionRule;
  status: HookStatus;
}

export interface Status {
  runHooks: boolean;
  hooks: Map<PlacedHook, HookStatus>;
  rules: RuleStatus[];
  /** Trouble that belongs to no single hook. */
  alerts: string[];
  /** How many things keep hooks from doing what they were written for. */
  faultCount: number;
  /** Groups whose hooks or rules have gone, until the user accepts that. */
  lossCount: number;
}

type Reason = HookReason | 'not-fired' | 'problem' | 'no-event' | 'no-tool';

/** `atEvent` says why a hook did not run at some event. */
const REASONS: Record<Reason, (placed: PlacedHook) => HookStatus & { atEvent: string }> = {
  'master-switch': () => ({ state: 'off', badge: '"Run hooks" is off', atEvent: '"Run hooks" was off.' }),
  switch: () => ({ state: 'off', badge: 'Off', atEvent: 'Its switch was off.' }),
  disabled: ({ file: { disabledBy } }) => ({
    state: 'off',
    badge: `Off by ${disabledBy?.setting}`,
    atEvent: `It was switched off by ${disabledBy ? `${disabledBy.setting} in ${disabledBy.file}` : 'a setting'}.`,
  }),
  untrusted: ({ group }) => ({
    state: 'withheld',
    badge: 'Withheld',
    atEvent: `${group.title} was not trusted.`,
  }),
  changed: ({ group }) => ({
    state: 'withheld',
    badge: 'Withheld',
    atEvent: `The hooks of ${group.title} had changed since you trusted them.`,
  }),
  'script-changed': () => ({
    state: 'withheld',
    badge: 'Script changed',
    approvable: true,
    atEvent: 'Its script had changed since you approved it.',
  }),
  'not-fired': ({ hook }) => ({
    state: 'idle',
    badge: 'Hookline does not fire this event',
    atEvent: `No event reached it: Hookline does not fire ${hook.event}.`,
  }),
  problem: () => ({ state: 'broken', badge: 'Has a problem', atEvent: 'It has a problem.' }),
  'no-event': () => ({
    state: 'idle',
    badge: 'No connected agent has this event',
    atEvent: 'No agent has its event.',
  }),
  'no-tool': () => ({
    state: 'idle',
    badge: 'No connected agent has this tool',
    atEvent: 'No agent has its tool.',
  }),
  matcher: () => ({ state: 'active', atEvent: 'Its matcher did not fit.' }),
  if: () => ({ state: 'active', atEvent: 'Its "if" did not fit this call.' }),
  'left-to-agent': () => ({
    state: 'active',
    atEvent: 'It was left to the agent, which runs this file by itself.',
  }),
  duplicate: () => ({ state: 'active', atEvent: 'An identical hook ran in its place.' }),
  cancelled: () => ({ state: 'active', atEvent: 'The chat was cancelled first.' }),
  ran: () => ({ state: 'active', atEvent: 'It ran.' }),
};

export function statusFrom({
  gate,
  groups,
  folders,
  problems,
  agents,
  restriction,
  chats = [],
  agentFaults = [],
}: Viewpoint): Status {
  const { runHooks, fault } = gate.decisions;
  const errorIn = errorFinder(problems);
  const sources = [OWN_AGENT, ...agents];

  const statuses = groups.flatMap((group) => {
    const ordinary = chatFoldersOf(group, folders).map((folder) => gate.holdsIn({ folder }));
    const isExempt = chats.some((chat) => gate.isExempt(group, chat));
    const reasonFor = (placed: PlacedHook): Reason => {
      const hold = ordinary.map((holdOn) => holdOn(placed)).find(Boolean);
      if (hold || restriction) return hold ?? 'untrusted';
      if (!isFired(placed.hook.event)) return 'not-fired';
      if (errorIn(placed.hook)) return 'problem';
      return idleReason(placed.hook, sources) ?? 'ran';
    };
    return hooksOf(group).map((placed): [PlacedHook, HookStatus] => {
      const { state, badge, approvable } = REASONS[reasonFor(placed)](placed);
      if (state === 'withheld' && isExempt)
        return [placed, { state, badge: 'Runs in Full access', approvable, inFullAccess: true }];
      return [placed, { state, badge, approvable }];
    });
  });

  const faults = [...agentFaults, ...(fault === undefined ? [] : [faultMessage(fault)])];
  const broken = problems.filter(({ severity, dropsHooks }) => severity === 'error' || dropsHooks);
  return {
    runHooks,
    hooks: new Map(statuses),
    rules: groups.flatMap((group) =>
      rulesOf(group).map((rule): RuleStatus => ({
        group,
        rule,
        status:
          faultOfRule(rule.text)?.severity === 'error'
            ? { state: 'broken', badge: 'Has a problem' }
            : { state: 'active' },
      })),
    ),
    alerts: [...(restriction ? [restriction] : []), ...faults],
    faultCount: faults.length + broken.length,
    lossCount: groups.filter((group) => hasLostGuards(group, gate)).length,
  };
}

/** Gives a function that says what became of a hook at an event, from the plan that was made for it. */
export function explain(
  trace: EventTrace,
  gate: Gate,
  problems: readonly Problem[],
): (placed: PlacedHook) => string {
  const recorded = new Map(trace.hooks.map(([id, ...fate]) => [id, fate]));
  const errorIn = errorFinder(problems);
  return (placed) => {
    const { group, hook } = placed;
    const [reason, detail] = isFired(hook.event)
      ? (recorded.get(gate.idOf(placed)) ?? [])
      : (['not-fired'] as const);
    if (!reason && hook.event !== trace.event) return `No event reached it: it runs on ${hook.event}.`;
    if (!reason && limitedTo(group)?.every((folder) => folder !== trace.folder))
      return 'No event reached it: the chat was in another folder.';
    if (!reason) return 'It was not loaded yet when this event happened.';

    if (detail === undefined) return REASONS[reason](placed).atEvent;
    if (reason === 'ran') return detail;

    // Today's problems say nothing about a matcher that has been edited since.
    const isAsThen = detail === (reason === 'if' ? hook.condition?.text : hook.matcher);
    const error = isAsThen ? errorIn(hook) : undefined;
    if (error) return `${REASONS.problem(placed).atEvent} ${error.message}`;
    const misfit =
      reason === 'if'
        ? `Its "if" ${detail} does not fit this call.`
        : `Its matcher ${detail} does not fit ${trace.subject}.`;
    return isAsThen ? misfit : `${misfit} It has been edited since.`;
  };
}

/** Such a loss leaves no hook to show as withheld. */
function hasLostGuards(group: Group, gate: Gate): boolean {
  const isEmptied = gate.trustOf(group) === 'changed' && hooksOf(group).length === 0;
  return isEmptied || liftedRules(group, gate.decisions).length > 0;
}

/** Why none of these agents will ever call the hook. */
export function idleReason(
  { event, matcher: text }: Hook,
  agents: readonly EventSource[],
): 'no-event' | 'no-tool' | undefined {
  if (!agents.some(({ events }) => events.includes(event))) return 'no-event';
  const matcher = compileMatcher(text);
  // Any agent may have an MCP server that Hookline has not heard of.
  const isAvailable = (name: string): boolean =>
    name.startsWith('mcp__') ||
    [CORE_TOOLS, ...agents.map(({ tools }) => tools)].some((tools) =>
      tools.some((tool) => sameName(tool, name)),
    );
  return isToolEvent(event) && matcher.kind === 'names' && !matcher.names.some(isAvailable)
    ? 'no-tool'
    : undefined;
}
