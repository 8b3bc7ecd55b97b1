import { distance } from 'fastest-levenshtein';
import { hash } from '../base/hash';
import { guardKindOf, signatureOf, type Hook } from '../hooks/hook';
import { redactOutput, shownCommand } from '../hooks/redact';
import { cut } from '../base/text';
import { getOrAdd } from '../base/values';
import type { HookSummary, Roster } from './records';

const MAX_DEPARTED = 50;
const MAX_LABEL_CHARS = 100;
/** Beyond this many candidate pairs, edited hooks are paired by position alone. */
const MAX_COMPARISONS = 2500;

/**
 * Gives each of a file's hooks the id that it had before, so that its switch and runs follow it
 * when others are added or moved and when it is edited in place. `present` is in the file's order.
 */
export function updateRoster(
  key: string,
  hooks: Hook[],
  before: Roster = { present: [], departed: [] },
): Roster {
  const now = hooks.map(summarise);
  const free = new Set([...before.present, ...before.departed]);
  const heirs = new Map<HookSummary, HookSummary>();
  const pair = (summary: HookSummary, old: HookSummary | undefined): void => {
    if (old && !heirs.has(summary) && free.delete(old)) heirs.set(summary, old);
  };
  const unpaired = (): HookSummary[] => now.filter((summary) => !heirs.has(summary));
  const pairEqual = (pool: HookSummary[], keyOf: (summary: HookSummary) => string): void => {
    const waiting = new Map<string, HookSummary[]>();
    for (const old of pool) if (free.has(old)) getOrAdd(waiting, keyOf(old), () => []).push(old);
    for (const summary of unpaired()) pair(summary, waiting.get(keyOf(summary))?.shift());
  };

  pairEqual([...free], ({ signature }) => signature);
  pairEqual(before.present, ({ event, matcher, label }) => `${event}\n${matcher}\n${label}`);
  pairEqual(before.present, ({ event, label }) => `${event}\n${label}`);

  // What is left was edited, added or removed. An edit leaves a hook after the same neighbour.
  const oldGaps = gaps(before.present, (old) => (free.has(old) ? undefined : old.id));
  for (const [place, edited] of gaps(now, (summary) => heirs.get(summary)?.id)) {
    const replaced = oldGaps.get(place) ?? [];
    // Where hooks were added or removed too, a new guard must not inherit an unrelated hook's "off".
    const limit = edited.length === replaced.length ? Infinity : 0.5;
    for (const [summary, old] of closestFirst(edited, replaced))
      if (difference(summary, old) < limit) pair(summary, old);
  }
  const leftOver = before.present.filter((old) => free.has(old));
  for (const [summary, old] of closestFirst(unpaired(), leftOver)) {
    if (summary.event === old.event && difference(summary, old) < 0.25) pair(summary, old);
  }
  pairEqual(before.present, ({ label }) => label);

  const taken = new Set([...before.present, ...before.departed].map(({ id }) => id));
  const present = now.map((summary) => ({
    ...summary,
    id: heirs.get(summary)?.id ?? newId(key, summary, taken),
  }));
  return { present, departed: [...free].slice(0, MAX_DEPARTED) };
}

function summarise(hook: Hook): HookSummary {
  const { event, matcher } = hook;
  // A rule that holds a secret is not stored. Without it, the guard is taken to apply more widely.
  const condition =
    hook.condition && redactOutput(hook.condition.text) === hook.condition.text ? hook.condition : undefined;
  return {
    id: '',
    signature: signatureOf(hook),
    event,
    matcher,
    condition,
    label: cut(shownCommand(hook), MAX_LABEL_CHARS),
    guard: guardKindOf(hook),
  };
}

/** The unpaired hooks, by their event and the nearest paired hook of that event above them. */
function gaps(
  hooks: HookSummary[],
  pairedId: (hook: HookSummary) => string | undefined,
): Map<string, HookSummary[]> {
  const result = new Map<string, HookSummary[]>();
  const above = new Map<string, string>();
  for (const hook of hooks) {
    const id = pairedId(hook);
    if (id === undefined) getOrAdd(result, `${hook.event}\n${above.get(hook.event)}`, () => []).push(hook);
    else above.set(hook.event, id);
  }
  return result;
}

function closestFirst(edited: HookSummary[], old: HookSummary[]): [HookSummary, HookSummary][] {
  if (edited.length * old.length > MAX_COMPARISONS) {
    return edited.flatMap((summary, index) => (old[index] ? [[summary, old[index]]] : []));
  }
  return edited
    .flatMap((summary) =>
      old.map((candidate) => ({ summary, candidate, score: difference(summary, candidate) })),
    )
    .sort((a, b) => a.score - b.score)
    .map(({ summary, candidate }) => [summary, candidate]);
}

/** From 0 for the same text to 1 for nothing in common. */
function difference(a: HookSummary, b: HookSummary): number {
  const [first, second] = [`${a.matcher} ${a.label}`, `${b.matcher} ${b.label}`];
  return distance(first, second) / Math.max(first.length, second.length);
}

/** Derived from the hook, so that every window and the command line arrive at the same id. */
function newId(key: string, { signature }: HookSummary, taken: Set<string>): string {
  const base = hash(`${key}\n${signature}`).slice(0, 12);
  let id = base;
  for (let copy = 2; taken.has(id); copy++) id = `${base}-${copy}`;
  taken.add(id);
  return id;
}
