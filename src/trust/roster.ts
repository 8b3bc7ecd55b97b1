import { distance } from 'fastest-levenshtein';
import { hash } from '../base/hash';
import { mapped, type Work } from '../base/slices';
import { cut } from '../base/text';
import { getOrAdd, memoize } from '../base/values';
import { guardKindOf, type Hook, signatureOf } from '../hooks/hook';
import { triggerFault } from '../hooks/match/trigger';
import { redactOutput, shownCommand } from '../hooks/redact';
import type { HookSummary, Roster } from './records';

const MAX_DEPARTED = 50;
const MAX_LABEL_CHARS = 100;
/** Beyond this many candidate pairs, edited hooks are paired by position alone. */
const MAX_COMPARISONS = 2500;
const SCRIPT_NAME = /[\w-]+\.(sh|py|[cm]?[jt]s|ps1|rb)\b/g;
const COMMON_WORDS =
  /^(echo|exit|(ba)?sh|node|python3?|uv|np[mx]|run|py|[cm]?[jt]s|jq|grep|[a-z]|tool|input|command|file|path|read|edit|write|no|not|block(ed)?)$/;

/**
 * Gives each of a file's hooks the id that it had before, so that its switch and runs follow it
 * when others are added or moved and when it is edited in place. `present` is in the file's order.
 */
export function* updateRoster(
  key: string,
  hooks: Hook[],
  before: Roster = { present: [], departed: [] },
  unloadedEntries = 0,
  idSuffix = '',
): Work<Roster> {
  const now = hooks.map(summaryOf);
  const free = new Set([...before.present, ...before.departed]);
  const heirs = new Map<HookSummary, HookSummary>();
  const pair = (summary: HookSummary, old: HookSummary | undefined): void => {
    if (old && !heirs.has(summary) && free.delete(old)) heirs.set(summary, old);
  };
  const unpaired = (): HookSummary[] => now.filter((summary) => !heirs.has(summary));
  const bySignature = new Map<string, HookSummary[]>();
  for (const old of free) getOrAdd(bySignature, old.signature, () => []).push(old);
  for (const summary of now) pair(summary, bySignature.get(summary.signature)?.shift());
  // What is left was edited, added or removed. A new guard must not inherit an unrelated hook's "off".
  const leftOver = before.present.filter((old) => free.has(old));
  for (const [summary, old] of yield* mostAlikeFirst(unpaired(), leftOver)) pair(summary, old);

  const taken = new Set([...before.present, ...before.departed].map(({ id }) => id));
  const present = now.map((summary) => ({
    ...summary,
    id: heirs.get(summary)?.id ?? newId(key, summary, taken, idSuffix),
  }));
  const departed = [...free].slice(0, MAX_DEPARTED);

  const sound = new Set(present.flatMap((summary) => (triggerFault(summary) ? [] : [summary.id])));
  const faults = unloadedEntries + present.length - sound.size;
  if (faults === 0) return { present, departed };
  const { faults: faultsBefore = 0, broken = [] } = before;
  const suspects =
    faults > faultsBefore ? before.present.filter((old) => old.guard && !triggerFault(old)) : [];
  // With fewer faults, a guard that is still missing was most likely deleted on purpose.
  const missed = [...(faults < faultsBefore ? [] : broken), ...suspects].filter(({ id }) => !sound.has(id));
  return { present, departed, faults, broken: missed };
}

export const summaryOf = memoize((hook: Hook): HookSummary => {
  // A matcher or rule that holds a secret is not stored. Without it, the guard is taken to apply more widely.
  const isSafe = (text: string): boolean => redactOutput(text) === text;
  return {
    id: '',
    signature: signatureOf(hook),
    event: hook.event,
    matcher: isSafe(hook.matcher) ? hook.matcher : '',
    condition: hook.condition && isSafe(hook.condition.text) ? hook.condition : undefined,
    label: cut(shownCommand(hook), MAX_LABEL_CHARS),
    guard: guardKindOf(hook),
  };
});

/** The pairs that look like one hook before and after an edit. */
function* mostAlikeFirst(edited: HookSummary[], old: HookSummary[]): Work<[HookSummary, HookSummary][]> {
  const isFew = edited.length * old.length <= MAX_COMPARISONS;
  const scored = yield* mapped(edited.entries(), ([index, summary]) =>
    (isFew ? old : old.slice(index, index + 1)).map((candidate) => ({
      summary,
      candidate,
      score: likeness(summary, candidate),
    })),
  );
  return scored
    .flat()
    .filter(({ score }) => score >= 0.5)
    .sort((a, b) => b.score - a.score)
    .map(({ summary, candidate }) => [summary, candidate]);
}

/** The share of their telling words that two hooks have in common, and a little more for the same trigger. */
function likeness(a: HookSummary, b: HookSummary): number {
  const [first, second] = [tellingWords(a), tellingWords(b)];
  const isNear = (word: string): boolean =>
    second.some((other) => distance(word, other) <= Math.max(word.length, other.length) / 4);
  const size = Math.max(first.length, second.length);
  const shared =
    size === 0 ? Number(a.label === b.label && a.matcher === b.matcher) : first.filter(isNear).length / size;
  const sameScripts = String(a.label.match(SCRIPT_NAME)) === String(b.label.match(SCRIPT_NAME));
  return shared * (sameScripts ? 1 : 0.75) + (a.event === b.event && a.matcher === b.matcher ? 0.01 : 0);
}

/** Folders, shells and the like are left out, since unrelated hooks have those in common. */
const tellingWords = memoize(({ label, condition }: HookSummary): string[] => {
  const words =
    `${label.replace(/[^\s/]*\//g, '')} ${condition?.text ?? ''}`.toLowerCase().match(/[a-z][a-z\d]*/g) ?? [];
  return [...new Set(words)].filter((word) => !COMMON_WORDS.test(word));
});

/** Derived from the hook, so that every window and the command line arrive at the same id. */
function newId(key: string, { signature }: HookSummary, taken: Set<string>, suffix: string): string {
  const base = hash(`${key}\n${signature}`).slice(0, 12);
  let id = base + suffix;
  for (let copy = 2; taken.has(id); copy++) id = `${base}-${copy}${suffix}`;
  taken.add(id);
  return id;
}
