// The first step of an event: which hooks apply, and why each other one does not.
// It starts nothing and changes nothing, so Test and the diagnosis can ask it too.
import type { HookEvent, Notice, WithheldHook } from '../api';
import { hash } from '../base/hash';
import type { Work } from '../base/slices';
import { count } from '../base/text';
import { addIfNew, type Marks, memoize } from '../base/values';
import { kindOf, subjectOf, toolOf } from '../hooks/events';
import { guardKindOf, type Hook, type LostGuard, signatureOf, type Trigger } from '../hooks/hook';
import { compileMatcher, slowMatcherMessage } from '../hooks/match/matcher';
import type { Bases } from '../hooks/match/pathRule';
import { type Ruling, rulingsOn } from '../hooks/match/rules';
import { isMatch, type Match, matchAgainst, triggerFault } from '../hooks/match/trigger';
import { redactOutput, shownCommand } from '../hooks/redact';
import {
  folderOfKey,
  type Group,
  hooksOf,
  hooksOn,
  loadProblemsOf,
  type PlacedHook,
  rootsOf,
  ruleId,
  ruleSetOf,
} from '../hooks/sources/group';
import type { CheckedScript } from '../trust/code/approved';
import { faultMessage } from '../trust/decisions';
import { hooksSignature } from '../trust/fingerprint';
import { type ChatTrust, type Gate, HOLDS, isWithheld } from '../trust/gate';
import { type Lapse, lapsesOf, liftedRules } from '../trust/lapses';
import { awaitsTrust, someNames } from '../trust/review';

const MAX_PROBLEMS_TOLD = 5;

/** What becomes of a hook at an event: the first reason why it does not run, or else `ran`. */
export const HOOK_REASONS = [
  ...HOLDS,
  'matcher',
  'if',
  'left-to-agent',
  'duplicate',
  'cancelled',
  'ran',
] as const;
export type HookReason = (typeof HOOK_REASONS)[number];

/** A chat, as far as planning needs to know it. */
export interface ChatState extends ChatTrust, Bases {
  /** The changes behind lapsed guards that the user chose to go on with. */
  acceptedLapses: Marks;
  agent?: {
    name: string;
    /** Whether it runs the hook by itself, outside Hookline's trust: on this event, or without one as a rule. */
    runsItself(placed: PlacedHook, event?: HookEvent): 'surely' | 'maybe' | undefined;
  };
}

/** Something that an event gives the user or the model to know. The outcome is folded from these. */
export interface Note {
  kind: Notice['kind'];
  text: string;
  hook?: Hook;
  /** A chat is told only once of notes with this key. */
  once?: string;
  /** The rule that says it. */
  rule?: { id: string; text: string; event: HookEvent };
  /** For a question about a lapsed guard: the change that a yes accepts. */
  lapse?: string;
}

interface PlannedHook {
  placed: PlacedHook;
  /** Whether its matcher and `if` fit, whether or not it may run. */
  match: Match;
  reason: HookReason;
}

export interface Plan {
  event: HookEvent;
  /** Every hook that listens for the event, in running order. */
  hooks: PlannedHook[];
  /** What is known before any hook runs: rules that forbid the call, and hooks that are missing. */
  notes: Note[];
  withheld: WithheldHook[];
  /** A guard that might have objected cannot run, so no allow counts. */
  guardMissing: boolean;
}

/** One thing that the plan has to say. */
interface Finding {
  note?: Note;
  withheld?: WithheldHook;
  guardMissing?: boolean;
}

interface Context {
  event: HookEvent;
  chat: ChatState;
  gate: Gate;
  matchOf: (trigger: Trigger, group: Group) => Match;
}

/** It pauses only where a rule has to look through the files of a search. */
export function* plan(event: HookEvent, groups: Group[], gate: Gate, chat: ChatState): Work<Plan> {
  const match = matchAgainst(event, chat);
  const roots = memoize((group: Group) => rootsOf(group, chat.folder ?? chat.cwd));
  const context: Context = { event, chat, gate, matchOf: (trigger, group) => match(trigger, roots(group)) };
  const ruled: Finding[] = [];
  for (const group of groups) ruled.push(...(yield* aboutRules(group, context)));
  const hooks = planHooks(groups, context);
  const findings = [
    ...(gate.decisions.runHooks ? aboutGroups(groups, context) : []),
    ...ruled,
    ...hooks.flatMap((planned) => aboutHook(planned, context)),
  ];
  return {
    event,
    hooks,
    notes: findings.flatMap(({ note }) => note ?? []),
    withheld: findings.flatMap(({ withheld }) => withheld ?? []),
    guardMissing: findings.some(({ guardMissing }) => guardMissing),
  };
}

function planHooks(groups: Group[], { event, chat, gate, matchOf }: Context): PlannedHook[] {
  const holdOn = gate.holdsIn(chat);
  // The same command is another hook in another folder, but not in a worktree of that folder.
  const keyOf = ({ group, hook }: PlacedHook): string =>
    [
      signatureOf(hook),
      group.kind === 'plugin' && group.title,
      group.worktree ?? group.folder ?? chat.folder,
    ].join();
  const listening = groups
    .flatMap((group) => hooksOn(group, event.hook_event_name))
    .map((placed) => {
      const match = matchOf(placed.hook, placed.group);
      const isLeft = isMatch(match) && chat.agent?.runsItself(placed, event) === 'surely';
      return { placed, match, isLeft };
    });
  const running = new Set(listening.flatMap(({ placed, isLeft }) => (isLeft ? keyOf(placed) : [])));
  const reasonFor = (placed: PlacedHook, match: Match): HookReason =>
    holdOn(placed, isMatch(match)) ??
    (!isMatch(match) ? match : addIfNew(running, keyOf(placed)) ? 'ran' : 'duplicate');
  return listening.map(({ placed, match, isLeft }) => ({
    placed,
    match,
    reason: isLeft ? 'left-to-agent' : reasonFor(placed, match),
  }));
}

function* aboutRules(group: Group, { event, chat, gate }: Context): Work<Finding[]> {
  const call = kindOf(event).permits ? toolOf(event) : undefined;
  if (!call) return [];
  const rulings = yield* rulingsOn(ruleSetOf(group, chat.folder ?? chat.cwd), call, chat);
  if (rulings.length > 0) return rulings.map((ruling) => ({ note: noteOn(ruling, group, call) }));

  const lifted = liftedRules(group, gate.decisions);
  const former = lifted.length > 0 ? gate.decisions.brought(group.key)?.rules : undefined;
  const [ruling] = former
    ? yield* rulingsOn(ruleSetOf(group, chat.folder ?? chat.cwd, former), call, chat)
    : [];
  if (!ruling) return [];
  const text = `The rule ${redactOutput(ruling.rule.text)} covered this step, and has been lifted in ${group.title}.`;
  return [lapseQuestion(text, group.key + lifted.map((rule) => rule.text).join(), chat)];
}

function noteOn({ rule, doubt }: Ruling, group: Group, event: HookEvent): Note {
  const blocks = rule.kind === 'deny' && doubt === undefined;
  const verb = blocks ? 'forbids this' : doubt ? `may cover this, because ${doubt}` : 'covers this';
  const text = `The rule ${redactOutput(rule.text)} under permissions.${rule.kind} ${verb} (${rule.file}:${rule.line}).`;
  return {
    kind: blocks ? 'block' : 'ask',
    text,
    rule: { id: ruleId(group, rule), text: redactOutput(rule.text), event },
  };
}

function aboutGroups(groups: Group[], context: Context): Finding[] {
  const { fault } = context.gate.decisions;
  return [
    ...(fault === undefined ? [] : [warnOnce(faultMessage(fault))]),
    ...groups.flatMap((group) => [
      ...unloadedEntries(group),
      ...unloadedGuards(group, context),
      ...(kindOf(context.event).opensSession || hooksOf(group).length === 0
        ? withheldGroup(group, context)
        : []),
      ...formerGuards(group, context),
    ]),
  ];
}

const unloadedEntries = memoize((group: Group): Finding[] => {
  const problems = loadProblemsOf(group).filter((problem) => problem.dropsHooks);
  const more = problems.length - MAX_PROBLEMS_TOLD;
  return [
    ...problems.slice(0, MAX_PROBLEMS_TOLD).map(({ file, line, message }) => `${file}:${line}: ${message}`),
    ...(more > 0 ? [`${count(more, 'more problem')} in ${group.path}.`] : []),
  ].map((text) => warnOnce(text));
});

/** Entries that did not load, and may be guards of this step. */
function unloadedGuards(group: Group, { event, chat, gate, matchOf }: Context): Finding[] {
  const name = event.hook_event_name;
  const problems = kindOf(name).guards ? loadProblemsOf(group) : [];
  const fits = ({ event: on = name, matcher = '', condition }: LostGuard): boolean => {
    const trigger = { event: on, matcher, condition };
    return on === name && (triggerFault(trigger) !== undefined || isMatch(matchOf(trigger, group)));
  };
  return problems.flatMap(({ file, line, message, lostGuards = [] }): Finding[] => {
    const guards = lostGuards.filter(fits);
    if (guards.length === 0 || group.files.some(({ path, disabledBy }) => path === file && disabledBy))
      return [];
    const wouldRun = gate.trustOf(group) !== 'untrusted' || gate.isExempt(group, chat);
    const text = `A guard that must run did not load. ${file}:${line}: ${message}`;
    return [
      {
        guardMissing: true,
        note: wouldRun && guards.some(({ mustRun }) => mustRun) ? { kind: 'block', text } : undefined,
      },
    ];
  });
}

function withheldGroup(group: Group, { gate, chat }: Context): Finding[] {
  const trust = gate.trustOf(group);
  if (!awaitsTrust({ group, trust }) || gate.isExempt(group, chat)) return [];
  const held = hooksOf(group)
    .map((placed) => chat.agent?.runsItself(placed))
    .filter((itself) => itself !== 'surely');
  if (held.length === 0 && hooksOf(group).length > 0) return [];
  const why = trust === 'changed' ? 'changed since you trusted them' : 'not trusted';
  const place = group.kind === 'plugin' ? group.title : group.path;
  const hooks = `${count(held.length, 'hook')} of ${place}`;
  const finding = held.includes('maybe')
    ? `Hookline does not run ${hooks}: ${why}. ${chat.agent?.name} may run those in Claude Code's files by itself.`
    : `${hooks} will not run: ${why}.`;
  const text =
    held.length === 0
      ? `The hooks that you trusted in ${place} are gone. If that is intended, accept it in the review.`
      : finding;
  const once = `${hooksSignature(group)} ${trust} ${gate.decisions.revokedAt(group.key)}`;
  return [{ note: { kind: 'withheld', text, once } }];
}

/** Guards that the group no longer has, and that would have checked this step. */
function formerGuards(group: Group, context: Context): Finding[] {
  const { event, chat, gate, matchOf } = context;
  if (!kindOf(event).guards) return [];
  const isRunByAgent = ({ signature }: Lapse['guard']): boolean =>
    hooksOn(group, event.hook_event_name).some(
      (placed) =>
        signatureOf(placed.hook) === signature && chat.agent?.runsItself(placed, event) === 'surely',
    );
  return lapsesOf(group, chat, gate)
    .filter(({ guard }) => guard.event === event.hook_event_name && isMatch(matchOf(guard, group)))
    .filter(({ guard }) => !isRunByAgent(guard))
    .map((lapse) => {
      const { guard, file, reason } = lapse;
      const withheld = reason === 'unreadable' ? { command: guard.label, file, reason } : undefined;
      return { ...aboutLapse(lapse, chat), withheld };
    });
}

function aboutHook({ placed, match, reason }: PlannedHook, context: Context): Finding[] {
  const { hook } = placed;
  if (isWithheld(reason)) return isMatch(match) ? withheldHook(placed, reason, context) : [];
  if (reason === 'ran' && match === 'slow')
    return [{ note: { kind: 'warning', text: slowMatcherMessage(subjectOf(context.event) ?? ''), hook } }];
  const fault = reason === 'matcher' || reason === 'if' ? triggerFault(hook) : undefined;
  if (!fault) return [];
  // With a sound matcher and a broken `if`, only the calls of its tools are its concern.
  const guard =
    reason === 'if' || compileMatcher(hook.matcher).kind === 'invalid' ? guardKindOf(hook) : undefined;
  const note: Note =
    guard === 'block'
      ? { kind: 'block', text: `This guard must run and cannot: ${fault}.`, hook }
      : { kind: 'warning', text: `It never runs: ${fault}.`, hook, once: signatureOf(hook) };
  return [{ note, guardMissing: guard !== undefined }];
}

/** The hook applies to the event, and the user has not approved it. */
function withheldHook(
  placed: PlacedHook,
  reason: Exclude<WithheldHook['reason'], 'unreadable'>,
  context: Context,
): Finding[] {
  const { group, hook } = placed;
  const { chat, gate } = context;
  const { fault } = gate.decisions;
  const label = shownCommand(hook);
  const guard = guardKindOf(hook);
  const listed: Finding = {
    withheld: { command: label, file: hook.file, reason },
    guardMissing: guard && (reason === 'changed' || chat.revokedBeforeFullAccess !== undefined),
  };
  const lapsed = (cause: string, change = hooksSignature(group)): Finding[] =>
    guard
      ? [aboutLapse({ guard: { ...hook, label, guard }, file: hook.file, reason, cause, change }, chat)]
      : [];

  if (reason === 'script-changed') {
    const scripts = gate.scriptsOf(placed, chat.folder).filter((script) => !script.approved);
    const change = hash(scripts.map((script) => script.path + script.hash).join());
    const cause =
      scripts.find((script) => script.fault)?.fault?.replace(/^A/, 'a') ?? unapprovedCause(scripts, group);
    const text = chat.agent?.runsItself(placed)
      ? `Hookline does not run it, because ${cause}. ${chat.agent.name} may run it by itself.`
      : `It will not run, because ${cause}.`;
    return [
      { ...listed, note: { kind: 'withheld', text, hook, once: change + label } },
      ...lapsed(cause, change),
    ];
  }
  const told = [listed, ...withheldGroup(group, context)];
  // In these two cases nobody can tell which hooks were active, so every guard is taken to have been.
  if (fault !== undefined) return [...told, ...lapsed(faultMessage(fault).slice(0, -1))];
  if (chat.fingerprints?.length && group.kind === 'folder')
    return [...told, ...lapsed('the hooks do not match the fingerprint given')];
  return told;
}

function unapprovedCause(scripts: CheckedScript[], group: Group): string {
  const [one, names] = [scripts.length === 1, someNames(scripts)];
  const folder = scripts
    .flatMap(({ owner }) => (owner === group.key ? [] : (folderOfKey(owner) ?? [])))
    .at(0);
  const what = folder === undefined ? names : `${names} in ${folder}`;
  return scripts.every(({ state }) => state === 'deleted')
    ? `${what} ${one ? 'has' : 'have'} been deleted since you approved ${one ? 'it' : 'them'}`
    : `${what} ${one ? 'has' : 'have'} content that you have not approved`;
}

function aboutLapse({ guard, cause, change }: Lapse, chat: ChatState): Finding {
  if (guard.guard !== 'block')
    return lapseQuestion(
      `The guard "${guard.label}" did not check this step, because ${cause}.`,
      change,
      chat,
    );
  return {
    note: { kind: 'block', text: `The guard "${guard.label}" must run and cannot, because ${cause}.` },
    guardMissing: true,
  };
}

function lapseQuestion(text: string, lapse: string, { acceptedLapses }: ChatState): Finding {
  return { note: acceptedLapses.has(lapse) ? undefined : { kind: 'ask', text, lapse }, guardMissing: true };
}

function warnOnce(text: string): Finding {
  return { note: { kind: 'warning', text, once: text } };
}
