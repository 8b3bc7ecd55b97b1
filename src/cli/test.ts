import { existsSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { readContent } from '../base/fileCache';
import { realFolder, realPath, toPosix } from '../base/paths';
import { visibleLine } from '../base/text';
import { addIfNew } from '../base/values';
import { CASE_OPTIONS, runCase, type Verdict } from '../engine/verdict';
import { CASES_FILE, readCases } from '../hooks/cases';
import { MAX_FILE_BYTES } from '../hooks/limits';
import type { Places } from '../hooks/places';
import type { Group } from '../hooks/sources/group';
import { projectFolders } from '../hooks/sources/table';
import { fullAccessLines, RUN_OPTIONS, trustOptions, unmatchedWarnings } from './fire';
import { openEngine, untilSignalled, withSession } from './runtime';
import { indent, print, printError, printJson } from './terminal';

export async function test(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: RUN_OPTIONS, allowPositionals: true });
  const engine = await openEngine();
  const files =
    positionals.length > 0
      ? positionals.map((name) => path.resolve(name))
      : [nearestCases(realFolder(values.folder), engine.places)];
  const suites = files.map((file) => {
    const content = readContent(file, MAX_FILE_BYTES);
    const cases = content && readCases(file, content);
    if (!cases?.length) throw new Error(`${file} ${content ? 'has no cases' : 'does not exist'}.`);
    const ownFolder = toPosix(file).endsWith(`/${CASES_FILE}`) ? path.join(file, '../..') : undefined;
    const folder = realFolder(positionals.length > 0 ? (values.folder ?? ownFolder) : ownFolder);
    // Before any hook runs, since one may change what a fingerprint covers.
    printError(unmatchedWarnings(engine, folder, values.trust ?? []));
    return { cases, options: { ...CASE_OPTIONS, ...trustOptions(values), folder } };
  });

  const verdicts: Verdict[] = [];
  const announced = new Set<string>();
  const onFullAccess = (group: Group): unknown =>
    addIfNew(announced, group.key) && printError(fullAccessLines(group));
  await untilSignalled(engine, async (cancelled) => {
    for (const { cases, options } of suites)
      for (const one of cases) {
        if (cancelled.aborted) return;
        const verdict = await withSession(engine, { ...options, onFullAccess }, cancelled, (session) =>
          runCase(one, session, cancelled),
        );
        verdicts.push(verdict);
        if (!values.json) print(verdictLines(verdict));
      }
  });

  const failed = verdicts.filter(({ passed }) => !passed).length;
  if (values.json) printJson({ cases: verdicts });
  else print(['', `${verdicts.length - failed} passed, ${failed} failed.`]);
  return failed > 0 ? 1 : 0;
}

/** The folder's own file, or else the first above it in its project. */
function nearestCases(start: string, { home }: Places): string {
  const files = projectFolders(start, realPath(home)).flatMap(({ folder, worktree }) =>
    // The cases of a checkout around a worktree would run there, and not on the worktree.
    worktree ? [] : path.join(folder, CASES_FILE),
  );
  return files.find((file) => existsSync(file)) ?? path.join(start, CASES_FILE);
}

function verdictLines({ name, passed, reason, messages }: Verdict): string[] {
  const details = [...messages, ...(passed || !reason ? [] : [`Reason: ${reason}`])];
  return [
    `${passed ? 'pass' : 'FAIL'}  ${visibleLine(name)}`,
    ...indent(indent(details.flatMap((text) => text.split('\n')))),
  ];
}
