import { parseArgs } from 'node:util';
import { realFolder, realPath } from '../base/paths';
import { atOnce } from '../base/slices';
import { cut, visibleLine } from '../base/text';
import type { JournalRun } from '../history/entries';
import { DAY_MS, Journal } from '../history/journal';
import { projectFolders } from '../hooks/sources/table';
import { commandsIn, figuresOf, type LoggedRun, loggedRuns } from '../status/figures';
import { openEngine } from './runtime';
import { indent, print, printJson, REPORT_OPTIONS } from './terminal';

const UNITS_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS, w: 7 * DAY_MS };

export async function log(args: string[]): Promise<number> {
  const { batches, commandOf, json } = await request(args);
  const runs = atOnce(loggedRuns(batches, commandOf));
  const hasSeveralFolders = new Set(runs.map(({ folder }) => folder)).size > 1;
  if (json) printJson({ runs });
  else print(runs.length === 0 ? ['No runs.'] : runs.flatMap((run) => runLines(run, hasSeveralFolders)));
  return 0;
}

export async function stats(args: string[]): Promise<number> {
  const { batches, commandOf, json } = await request(args);
  const hooks = atOnce(figuresOf(batches, [], commandOf)).hooks.map(
    ({ command, runs, blocked, asked, failed, medianMs, p95Ms }) => ({
      ...{ command, runs, blocked, asked, failed, medianMs, p95Ms },
    }),
  );
  const row = (cells: (string | number)[]): string =>
    cells.map((cell, index) => visibleLine(String(cell)).padStart(index < 6 ? 9 : 0)).join('  ');
  const rows = hooks.map(({ command, ...figures }) => row([...Object.values(figures), cut(command, 80)]));
  if (json) printJson({ hooks });
  else
    print(
      rows.length === 0
        ? ['No runs.']
        : [row(['runs', 'blocked', 'asked', 'failed', 'median ms', 'p95 ms', 'hook']), ...rows],
    );
  return 0;
}

async function request(args: string[]): Promise<{
  batches: Iterable<JournalRun[]>;
  commandOf: (id: string) => string | undefined;
  json?: boolean;
}> {
  const { values } = parseArgs({
    args,
    options: { ...REPORT_OPTIONS, since: { type: 'string' }, all: { type: 'boolean' } },
  });
  const [folder, since] = [realFolder(values.folder), timeFrom(values.since)];
  const { places, loader, gate } = await openEngine();
  const folders = projectFolders(folder, realPath(places.home)).map((project) => project.folder);
  return {
    batches: new Journal(places).runs(values.all ? undefined : folders, since),
    commandOf: commandsIn(() => loader.groups(folder), gate()),
    json: values.json,
  };
}

function timeFrom(since: string | undefined): number {
  if (since === undefined) return 0;
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([smhdw])$/.exec(since) ?? [];
  const time = amount ? Date.now() - Number(amount) * (UNITS_MS[unit] ?? NaN) : timeOfDate(since);
  if (Number.isNaN(time))
    throw new Error(
      `--since takes a span such as 30m, 12h or 7d, or a date such as 2027-01-31, not "${since}".`,
    );
  return time;
}

/** NaN unless the text starts with a day of the calendar. */
function timeOfDate(text: string): number {
  const [date = '', day] = /^\d{4}-\d\d-(\d\d)/.exec(text) ?? [];
  // Parsing alone would take 31 February for a day in March.
  if (new Date(date).getUTCDate() !== Number(day)) return NaN;
  // A bare date would be read as UTC.
  return Date.parse(text === date ? `${date}T00:00` : text);
}

function runLines(run: LoggedRun, withFolder: boolean): string[] {
  const { time, agent, folder, event, tool, command = '', result, ms, reason, test } = run;
  const facts = [
    time,
    agent,
    ...(withFolder && folder ? [folder] : []),
    [event, tool].filter(Boolean).join(' '),
    `${result}${test ? ' (test)' : ''}`,
    `${ms} ms`,
    cut(command, 80),
  ];
  return [visibleLine(facts.join('  ')), ...indent(reason?.split('\n') ?? [])];
}
