// The first step of an event: which hooks apply, and why each other one does not.
// It starts nothing and changes nothing, so Test and the diagnosis can ask it too.
import path from 'node:path';
import type { HookEvent, Notice, WithheldHook } from '../api';
import { count } from '../base/text';
import { addIfNew, memoize, uniqueBy } from '../base/values';
import { kindOf, subjectOf, toolOf } from '../hooks/events';
import { guardKindOf, type Hook, signatureOf, type Trigger } from '../hooks/hook';
import { compileMatcher, slowMatcherMessage } from '../hooks/match/matcher';
import type { Bases } from '../hooks/match/pathRule';
import { rulingsOn } from '../hooks/match/rules';
import { isMatch, type Match, matchAgainst } from '../hooks/match/trigger';
import { shownCommand } from '../hooks/redact';
import {
  type Group,
  hooksOf,
  hooksOn,
  loadProblemsOf,
  type PlacedHook,
  pluginRootOf,
  ruleSetOf,
} from '../hooks/sources/group';
import { faultMessage } from '../trust/decisions';
import { hooksSignature } from '../trust/fingerprint';
import { type ChatTrust, type Gate, HOLDS, isWithheld } from '../trust/gate';
import { isEmptied, type Lapse, lapsesOf } from '../trust/lapses';

const MAX_PROBLEMS_TOLD = 5;

/** What becomes of a hook at an event: it runs, or the first reason why it does not. */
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
  acceptedLapses: ReadonlySet<string>;
  /** Whether the chat's agent runs the hooks of this file by itself. */
  leavesToAgent?(group: Group, file: string, event: HookEvent): boolean;
}

/** Something that an event gives the user or the model to know. The outcome is folded from these. */
export interface Note {
  kind: Notice['kind'];
  text: string;
  hook?: Hook;
  /** A chat is told only once of notes with this key. */
  once?: string;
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

interface Scene {
  event: HookEvent;
  chat: ChatState;
  gate: Gate;
  matchOf: (trigger: Trigger) => Match;
}

export function plan(event: HookEvent, groups: Group[], gate: Gate, chat: ChatState): Plan {
  const scene = { event, chat, gate, matchOf: matchAgainst(event, chat) };
  const hooks = planHooks(groups, scene);
  const findings = [
    ...(gate.decisions.runHooks ? aboutGroups(groups, scene) : []),
    ...aboutRules(groups, scene),
    ...hooks.flatMap((planned) => aboutHook(planned, scene)),
  ];
  const notes = findings.flatMap(({ note }) => note ?? []);
  return {
    event,
    hooks,
    // One question covers all the guards that one change has put out of action.
    notes: uniqueBy(notes, (note) => note.lapse ?? note),
    withheld: findings.flatMap(({ withheld }) => withheld ?? []),
    guardMissing: findings.some(({ guardMissing }) => guardMissing),
  };
}

function planHooks(groups: Group[], { event, chat, gate, matchOf }: Scene): PlannedHook[] {
  const holdOn = gate.holdsIn(chat);
  const running = new Set<string>();
  const reasonFor = (placed: PlacedHook, match: Match): HookReason => {
    const { group, file, hook } = placed;
    if (chat.leavesToAgent?.(group, file.path, event)) return 'left-to-agent';
    const hold = holdOn(placed, isMatch(match));
    if (hold) return hold;
    if (!isMatch(match)) return match;
    return addIfNew(running, signatureOf(hook) + (pluginRootOf(group) ?? '')) ? 'ran' : 'duplicate';
  };
  return groups
    .flatMap((group) => hooksOn(group, event.hook_event_name))
    .map((placed) => {
      const match = matchOf(placed.hook);
      return { placed, match, reason: reasonFor(placed, match) };
    });
}

function aboutRules(groups: Group[], { event, chat }: Scene): Finding[] {
  const tool = kindOf(event).permits ? toolOf(event) : undefined;
  return (tool ? groups.flatMap((group) => rulingsOn(ruleSetOf(group, chat.cwd), tool, chat)) : []).map(
    ({ rule, doubt }) => {
      const name = `The rule ${rule.text} under permissions.${rule.kind}`;
      const place = `(${rule.file}:${rule.line})`;
      if (doubt) return { note: { kind: 'ask', text: `${name} may cover this, because ${doubt} ${place}.` } };
      return {
        note:
          rule.kind === 'deny'
            ? { kind: 'block', text: `${name} forbids this ${place}.` }
            : { kind: 'ask', text: `${name} covers this ${place}.` },
      };
    },
  );
}

function aboutGroups(groups: Group[], scene: Scene): Finding[] {
  const { fault } = scene.gate.decisions;
  return [
    ...(fault === undefined ? [] : [warnOnce(faultMessage(fault))]),
    ...groups.flatMap((group) => [
      ...unloadedEntries(group),
      ...emptiedGroup(group, scene),
      ...(kindOf(scene.event).opensSession ? withheldGroup(group, scene) : []),
      ...formerGuards(group, scene),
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

function emptiedGroup(group: Group, { gate }: Scene): Finding[] {
  if (!isEmptied(group) || gate.trustOf(group) !== 'changed') return [];
  const place = group.kind === 'plugin' ? group.title : group.path;
  return [
    warnOnce(`The hooks that you trusted in ${place} are gone. If that is intended, choose "Stop trusting".`),
  ];
}

function withheldGroup(group: Group, { gate, chat }: Scene): Finding[] {
  const trust = gate.trustOf(group);
  const amount = hooksOf(group).length;
  if (trust === 'trusted' || amount === 0 || gate.isExempt(group, chat)) return [];
  const why = trust === 'changed' ? 'changed since you trusted them' : 'not trusted';
  const text = `${count(amount, 'hook')} of ${group.path} will not run: ${why}.`;
  const once = `${hooksSignature(group)} ${trust} ${gate.decisions.revokedAt(group.key)}`;
  return [{ note: { kind: 'withheld', text, once } }];
}

/** Guards that the group no longer has, and that would have checked this step. */
function formerGuards(group: Group, scene: Scene): Finding[] {
  const { event, chat, gate, matchOf } = scene;
  if (!kindOf(event).guards) return [];
  return lapsesOf(group, chat, gate)
    .filter(({ guard }) => guard.event === event.hook_event_name && isMatch(matchOf(guard)))
    .filter(({ file }) => !chat.leavesToAgent?.(group, path.resolve(group.path, file), event))
    .map((lapse) => {
      const { guard, file, reason } = lapse;
      const withheld = reason === 'unreadable' ? { command: guard.label, file, reason } : undefined;
      return { ...aboutLapse(lapse, chat), withheld };
    });
}

function aboutHook({ placed, match, reason }: PlannedHook, scene: Scene): Finding[] {
  const { hook } = placed;
  if (isWithheld(reason)) return isMatch(match) ? withheldHook(placed, reason, scene) : [];
  if (reason === 'ran' && match === 'slow')
    return [{ note: { kind: 'warning', text: slowMatcherMessage(subjectOf(scene.event) ?? ''), hook } }];
  const matcher = reason === 'matcher' ? compileMatcher(hook.matcher) : undefined;
  if (matcher?.kind !== 'invalid') return [];
  const text = `It never runs: its matcher is not a valid regular expression (${matcher.cause}).`;
  return [{ note: { kind: 'warning', text, hook, once: signatureOf(hook) }, guardMissing: !hook.async }];
}

/** The hook applies to the event, and the user has not approved it. */
function withheldHook(
  placed: PlacedHook,
  reason: Exclude<WithheldHook['reason'], 'unreadable'>,
  scene: Scene,
): Finding[] {
  const { group, hook } = placed;
  const { chat, gate } = scene;
  const { fault } = gate.decisions;
  const label = shownCommand(hook);
  const guard = guardKindOf(hook);
  const listed: Finding = {
    withheld: { command: label, file: hook.file, reason },
    guardMissing: guard && (reason === 'changed' || chat.fullAccessAfter !== undefined),
  };
  const lapsed = (cause: string, change = hooksSignature(group)): Finding[] =>
    guard
      ? [aboutLapse({ guard: { ...hook, label, guard }, file: hook.file, reason, cause, change }, chat)]
      : [];

  if (reason === 'script-changed') {
    const scripts = gate.scriptsOf(placed, chat.folder).filter((script) => !script.approved);
    const change = scripts.map((script) => script.path + script.hash).join();
    const cause = `its script ${scripts.map(({ name }) => name).join(', ')} has content that you have not approved`;
    const text = `It will not run, because ${cause}.`;
    return [
      { ...listed, note: { kind: 'withheld', text, hook, once: change + label } },
      ...lapsed(cause, change),
    ];
  }
  const told = [listed, ...withheldGroup(group, scene)];
  // In these two cases nobody can tell which hooks were active, so every guard is taken to have been.
  if (fault !== undefined) return [...told, ...lapsed(faultMessage(fault).slice(0, -1))];
  if (chat.fingerprints?.length && group.kind === 'folder')
    return [...told, ...lapsed('the hooks do not match the fingerprint given')];
  return told;
}

function aboutLapse({ guard, reason, cause, change }: Lapse, chat: ChatState): Finding {
  if (reason === 'deleted') return { guardMissing: true };
  const note: Note =
    guard.guard === 'block'
      ? { kind: 'block', text: `The guard "${guard.label}" must run and cannot, because ${cause}.` }
      : {
          kind: 'ask',
          text: `The guard "${guard.label}" did not check this step, because ${cause}.`,
          lapse: change,
        };
  return { note: note.lapse && chat.acceptedLapses.has(change) ? undefined : note, guardMissing: true };
}

function warnOnce(text: string): Finding {
  return { note: { kind: 'warning', text, once: text } };
}
