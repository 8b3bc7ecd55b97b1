import { existsSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { FileCache, type FileContent } from '../base/fileCache';
import { gitRootOf } from '../base/git';
import { isInside, realFolder, realPath } from '../base/paths';
import { count } from '../base/text';
import { uniqueBy } from '../base/values';
import type { Engine } from '../engine/engine';
import { ownFile } from '../history/ownFiles';
import type { Site } from '../hooks/checks/finding';
import { type CheckContext, problemsAt, problemsOf } from '../hooks/checks/problems';
import { readHooksFile, strayProblems } from '../hooks/formats/hooksFile';
import { formatOfPath } from '../hooks/formats/table';
import type { Problem } from '../hooks/hook';
import { MAX_FILE_BYTES } from '../hooks/limits';
import type { Places } from '../hooks/places';
import { folderKey, type Group } from '../hooks/sources/group';
import { nativeFileAt, nativeFiles, switchOffs } from '../relay/native/index';
import { problemLine, type ShownProblem, shownProblem } from './problems';
import { openEngine } from './runtime';
import { agentsIn, contextOf } from './survey';
import { print, printJson, REPORT_OPTIONS } from './terminal';

interface CheckedFile {
  path: string;
  hookCount: number;
  problems: ShownProblem[];
}

export async function check(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    options: REPORT_OPTIONS,
    allowPositionals: true,
  });
  const folder = realFolder(values.folder);
  const engine = await openEngine();
  const { loader, places } = engine;
  const named = positionals.map((name) => nativeFileAt(places, process.env, folder, path.resolve(name)));
  const native =
    positionals.length > 0 ? named.flatMap((file) => file ?? []) : nativeFiles(places, process.env, [folder]);
  const groups =
    positionals.length > 0
      ? positionals.flatMap((name, index) => (named[index] ? [] : [namedFileGroup(name, folder, places)]))
      : loader.groups(folder);
  const diagnose = (group: Group): Problem[] =>
    positionals.length > 0
      ? group.files.flatMap(({ path, content }) =>
          content ? problemsAt(content, siteOf(path, contextOf(engine, folder, group))) : [],
        )
      : problemsOf(group, contextOf(engine, folder, group));
  const files = uniqueBy(
    [
      ...groups.flatMap((group) => checkedFiles(group, diagnose(group).map(shownProblem))),
      ...native.map(({ path, hooks, problems }) => ({ path, hookCount: hooks.length, problems })),
    ],
    ({ path }) => path,
  );
  const paths = positionals.map((name) => realPath(path.resolve(name)));
  for (const problem of relaySwitchOffs(engine, folder)) {
    if (paths.length > 0 && !paths.includes(realPath(problem.file))) continue;
    const file = files.find(({ path }) => realPath(path) === realPath(problem.file));
    if (file) file.problems = [...file.problems, problem];
    else files.push({ path: problem.file, hookCount: 0, problems: [problem] });
  }
  const problems = files.flatMap((file) => file.problems);

  if (values.json) printJson({ files: files.map(fileJson) });
  else print([...problems.map(problemLine), summary(files, problems)]);
  return problems.some(({ severity }) => severity === 'error') ? 1 : 0;
}

/** A repository's count whether or not an agent is connected here, since a teammate's may be. */
function relaySwitchOffs(engine: Engine, folder: string): Problem[] {
  const root = gitRootOf(folder) ?? folder;
  return agentsIn(engine, folder).flatMap(({ agent, connected }) =>
    switchOffs(agent.id, engine.places, process.env, folder).filter(
      ({ file }) => connected || isInside(root, file),
    ),
  );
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

const MISSING: FileContent = { kind: 'unreadable', cause: 'it does not exist' };

/** A file named on the command line, as if it were the only one in `folder`. */
function namedFileGroup(name: string, folder: string, places: Places): Group {
  const file = path.resolve(name);
  const isPersonal = realPath(file) === realPath(ownFile(places).path);
  const named = isPersonal ? 'hookline' : formatOfPath(file);
  // A stray file's other faults matter too, since they would move with its hooks.
  const format = named === 'stray' ? 'claude' : named;
  const found = new FileCache(MAX_FILE_BYTES, (content) => content).get(file);
  const content = readHooksFile(file, found ?? MISSING, format);
  if (named === 'stray') content.problems.unshift(...strayProblems(content));
  const files = [{ name, path: file, format, content }];
  return { kind: 'folder', key: folderKey(folder), title: name, path: folder, folder, files };
}

/** Where a file named on the command line would run, as far as its path shows. */
export function siteOf(file: string, context: CheckContext): Site {
  const holder = path.dirname(file);
  const [name, root] = [path.basename(holder), path.dirname(holder)];
  if (/^\.(claude|hookline|craft)$/.test(name))
    return root === context.home ? context : { ...context, folders: [root] };

  if (path.basename(root) === '.dynamo') return { ...context, folders: [path.dirname(root)] };

  const inClaudeFolder = path.basename(root) === '.claude';
  const pluginRoot =
    [holder, root].find((folder) => existsSync(path.join(folder, '.claude-plugin'))) ??
    (name === 'hooks' && path.basename(file) === 'hooks.json' && !inClaudeFolder ? root : undefined);
  if (pluginRoot) return { ...context, folders: [], pluginRoot };
  return { ...context, folders: context.folders.filter((folder) => isInside(folder, file)), unplaced: true };
}
