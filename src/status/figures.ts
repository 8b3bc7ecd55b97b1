// What the journal's runs add up to, for Activity and `hookline stats`.
import { isFailure } from '../base/results';
import { mapped, type Work } from '../base/slices';
import { getOrAdd } from '../base/values';
import type { JournalRun } from '../history/entries';
import { redactOutput, shownCommand } from '../hooks/redact';
import { type Group, hooksOf, ruleId, rulesOf } from '../hooks/sources/group';
import type { Gate } from '../trust/gate';

const HOUR_MS = 60 * 60 * 1000;

export interface Tally {
  runs: number;
  blocked: number;
  asked: number;
  failed: number;
}

export interface HookFigures extends Tally {
  id: string;
  command: string;
  event?: string;
  medianMs: number;
  p95Ms: number;
  totalMs: number;
  series: Tally[];
}

export interface Figures {
  /** When each step of a series starts. */
  steps: number[];
  agents: (Tally & { name: string; series: Tally[] })[];
  /** The one that has taken the most time first. */
  hooks: HookFigures[];
}

/** The starts of the last 24 hours, or of the last days, by the local clock. */
export function stepsOver(days: number, now = Date.now()): number[] {
  const hour = new Date(now).setMinutes(0, 0, 0);
  if (days === 1) return Array.from({ length: 24 }, (_, index) => hour - (23 - index) * HOUR_MS);
  const today = new Date(now);
  return Array.from({ length: days }, (_, index) =>
    new Date(today.getFullYear(), today.getMonth(), today.getDate() - (days - 1 - index)).getTime(),
  );
}

/** Tests are left out. `commandOf` names a hook whose runs do not. */
export function* figuresOf(
  batches: Iterable<JournalRun[]>,
  steps: number[],
  commandOf: (hookId: string) => string | undefined,
): Work<Figures> {
  const empty = (): Tally => ({ runs: 0, blocked: 0, asked: 0, failed: 0 });
  const counted = (): Tally & { series: Tally[] } => ({ ...empty(), series: steps.map(empty) });
  const agents = new Map<string, ReturnType<typeof counted>>();
  const hooks = new Map<string, { tally: ReturnType<typeof counted>; times: number[]; last: JournalRun }>();

  for (const runs of batches) {
    for (const run of runs) {
      if (run.test) continue;
      const hook = getOrAdd(hooks, run.hookId, () => ({ tally: counted(), times: [], last: run }));
      hook.times.push(run.ms);
      if (run.command && (run.at >= hook.last.at || !hook.last.command)) hook.last = run;
      const step = steps.findLastIndex((start) => start <= run.at);
      for (const total of [hook.tally, getOrAdd(agents, run.agent, counted)]) {
        add(total, run);
        if (total.series[step]) add(total.series[step], run);
      }
    }
    yield;
  }

  const perHook = yield* mapped(hooks, ([id, { tally, times, last }]): HookFigures => {
    const sorted = Float64Array.from(times).sort();
    const percentile = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
    return {
      id,
      command: last.command ?? commandOf(id) ?? 'A hook that is gone',
      event: last.event,
      ...tally,
      medianMs: (percentile(0.5) + (sorted[Math.floor(sorted.length / 2)] ?? 0)) / 2,
      p95Ms: percentile(0.95),
      totalMs: times.reduce((sum, ms) => sum + ms, 0),
    };
  });
  return {
    steps,
    agents: [...agents].map(([name, tally]) => ({ name, ...tally })).sort((a, b) => b.runs - a.runs),
    hooks: perHook.sort((a, b) => b.totalMs - a.totalMs || b.runs - a.runs),
  };
}

function add(tally: Tally, run: JournalRun): void {
  tally.runs++;
  if (run.result === 'blocked' || run.result === 'halted') tally.blocked++;
  else if (run.result === 'asked') tally.asked++;
  else if (isFailure(run)) tally.failed++;
}

/** Oldest first, as they are exported and logged. */
export function* loggedRuns(
  batches: Iterable<JournalRun[]>,
  commandOf: (hookId: string) => string | undefined,
): Work<LoggedRun[]> {
  const runs = (yield* mapped(batches, (batch) => batch)).flat();
  runs.sort((a, b) => a.at - b.at);
  return yield* mapped(
    runs,
    ({
      at,
      agent,
      session,
      folder,
      event,
      command,
      hookId,
      tool,
      result,
      exitCode,
      ms,
      detail,
      input,
      test,
    }) => ({
      time: new Date(at).toISOString(),
      agent,
      session,
      folder,
      event,
      command: command ?? commandOf(hookId),
      tool,
      result,
      exitCode,
      ms,
      reason: detail,
      input,
      test,
    }),
  );
}

export type LoggedRun = Omit<JournalRun, 'id' | 'hookId' | 'at' | 'detail'> & {
  time: string;
  reason?: string;
};

/** Gives the command of a hook, or the text of a rule, by its id. The groups are looked at only if that is needed. */
export function commandsIn(groups: () => Group[], gate: Gate): (hookId: string) => string | undefined {
  let known: Map<string, string> | undefined;
  const named = (group: Group): [string, string][] => [
    ...hooksOf(group).map((placed): [string, string] => [gate.idOf(placed), shownCommand(placed.hook)]),
    ...rulesOf(group).map((rule): [string, string] => [ruleId(group, rule), redactOutput(rule.text)]),
  ];
  return (hookId) => (known ??= new Map(groups().flatMap(named))).get(hookId);
}
