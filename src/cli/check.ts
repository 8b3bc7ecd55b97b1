import { parseArgs } from 'node:util';
import { problemsAt, problemsOf } from '../hooks/diagnose/problems';
import type { Problem } from '../hooks/hook';
import type { Group } from '../hooks/sources/group';
import { count } from '../hooks/text';
import { uniqueBy } from '../hooks/values';
import { realFolder } from './input';
import { namedFileGroup } from './namedFile';
import { contextOf, problemLine, shownProblem, siteOf, type ShownProblem } from './problems';
import { openEngine } from './runtime';
import { print, printJson } from './terminal';

interface CheckedFile {
  path: string;
  hookCount: number;
  problems: ShownProblem[];
}

export function check(args: string[]): number {
  const { values, positionals } = parseArgs({
    args,
    options: { json: { type: 'boolean' } },
    allowPositionals: true,
  });
  const folder = realFolder();
  const { engine } = openEngine();
  const { loader, places } = engine;
  const context = contextOf(engine, folder);
  const groups =
    positionals.length > 0
      ? positionals.map((name) => namedFileGroup(name, folder, places))
      : loader.groups(folder).filter(({ kind }) => kind === 'personal' || kind === 'folder');
  const diagnose = (group: Group): Problem[] =>
    positionals.length > 0
      ? group.files.flatMap(({ path, content }) =>
          content ? problemsAt(content, siteOf(path, context)) : [],
        )
      : problemsOf(group, context);
  const files = uniqueBy(
    groups.flatMap((group) => checkedFiles(group, diagnose(group).map(shownProblem))),
    ({ path }) => path,
  );
  const problems = files.flatMap((file) => file.problems);

  if (values.json) printJson({ files: files.map(fileJson) });
  else print([...problems.map(problemLine), summary(files, problems)]);
  return problems.some(({ severity }) => severity === 'error') ? 1 : 0;
}

function checkedFiles(group: Group, problems: ShownProblem[]): CheckedFile[] {
  return group.files.flatMap(({ path, content }) =>
    content
      ? [{ path, hookCount: content.hooks.length, problems: problems.filter(({ file }) => file === path) }]
      : [],
  );
}

function fileJson(file: CheckedFile): object {
  return {
    ...file,
    problems: file.problems.map(({ severity, line, message }) => ({ severity, line, message })),
  };
}

function summary(files: CheckedFile[], problems: ShownProblem[]): string {
  const hooks = files.reduce((sum, { hookCount }) => sum + hookCount, 0);
  const tally = (kind: ShownProblem['severity']): string =>
    count(problems.filter(({ severity }) => severity === kind).length, kind);
  return `${count(hooks, 'hook')} in ${count(files.length, 'file')}: ${tally('error')}, ${tally('warning')}.`;
}
