// Before the journal, runs from outside the editor waited in an inbox for each project, one file a call.
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { namesIn } from '../base/files';
import { isRecord, parseRecord } from '../base/values';
import { type Places, statePath } from '../hooks/places';
import { isRun, isTrace } from './entries';
import type { Batch } from './journal';

export function inboxesIn(places: Places): string[] {
  return namesIn(statePath(places, 'inbox'));
}

/** Deletes each file once `keep` has stored what it holds. */
export function emptyInbox(places: Places, project: string, keep: (batch: Batch) => void): void {
  const folder = statePath(places, 'inbox', project);
  for (const name of namesIn(folder)
    .filter((one) => one.endsWith('.json'))
    .sort()) {
    const file = path.join(folder, name);
    const { format, runs, traces } = parseRecord(readFileSync(file, 'utf8')) ?? {};
    if (Number(format) > 1) continue;
    const records = (list: unknown): Record<string, unknown>[] => [list].flat().filter(isRecord);
    const renamed = records(traces).map(({ fates, ...trace }, index) => ({
      ...trace,
      id: `${name} ${index}`,
      hooks: fates,
    }));
    keep({ runs: (records(runs) as object[]).filter(isRun), traces: (renamed as object[]).filter(isTrace) });
    rmSync(file, { force: true });
  }
}
