// Hooks that only their own agent runs. Hookline lists and checks them, and no event reads them.
import path from 'node:path';
import { FileCache, type FileContent, readContent } from '../../base/fileCache';
import { realPath, toPosix } from '../../base/paths';
import { memoize, uniqueBy } from '../../base/values';
import { checkScripts, scriptsAt } from '../../hooks/checks/scripts';
import type { Problem } from '../../hooks/hook';
import { MAX_FILE_BYTES } from '../../hooks/limits';
import type { Places } from '../../hooks/places';
import { projectFolders } from '../../hooks/sources/table';
import { OWN_HOOKS } from '../agents/ownHooks';
import { type NativeContent, readNative } from './read';
import type { Machine, OwnHooks } from './rules';
import type { Setting } from './settings';

export interface NativeFile extends NativeContent {
  agent: string;
  agentName: string;
  path: string;
  /** The project that holds it. Undefined for one of the user's own files. */
  folder?: string;
  problems: Problem[];
}

export type SwitchOff = Problem & Pick<Setting, 'stopsAllHooks'>;

interface Location {
  agent: OwnHooks;
  file: string;
  folder?: string;
  /** The folders that its hooks may start in. */
  starts: readonly string[];
}

const MAX_PROBLEMS = 2000;

const contentsOf = memoize(
  (agent: OwnHooks) => new FileCache(MAX_FILE_BYTES, (content, file) => readNative(agent, file, content)),
);
const realPathOf = memoize(({ document }: NativeContent) => realPath(document.file));

/** The user's files and those of these folders that hold hooks or have problems. `typed` gives unsaved text. */
export function nativeFiles(
  places: Places,
  env: NodeJS.ProcessEnv,
  folders: readonly string[],
  typed?: (file: string) => FileContent | undefined,
): NativeFile[] {
  const found = locations({ places, env }, folders).flatMap((location) => {
    const { agent, file } = location;
    const saved = contentsOf(agent).get(file);
    const unsaved = saved && typed?.(file);
    const content = unsaved ? readNative(agent, file, unsaved) : saved;
    return content && content.hooks.length + content.document.problems.length > 0
      ? [{ location, content }]
      : [];
  });
  return uniqueBy(found, ({ location, content }) => `${location.agent.id} ${realPathOf(content)}`).map(
    ({ location, content }) => checked(location, content, places),
  );
}

/** The file at this path, in whichever project, if it is of a kind that only its own agent reads. */
export function nativeFileAt(
  places: Places,
  env: NodeJS.ProcessEnv,
  folder: string,
  file: string,
): NativeFile | undefined {
  const byName = OWN_HOOKS.flatMap((agent) => {
    const at = toPosix(file).search(agent.hookFiles);
    return at < 0 ? [] : [{ agent, file, folder: file.slice(0, at), starts: [file.slice(0, at)] }];
  });
  const location = [...locations({ places, env }, [folder]), ...byName].find((one) => one.file === file);
  if (!location) return undefined;
  const content = readContent(file, MAX_FILE_BYTES) ?? { kind: 'unreadable', cause: 'it does not exist' };
  return checked(location, readNative(location.agent, file, content), places);
}

/** Each setting that makes the agent skip Hookline's relay when it starts in `folder`. */
export function switchOffs(
  agentId: string,
  places: Places,
  env: NodeJS.ProcessEnv,
  folder: string | undefined,
): SwitchOff[] {
  const agent = OWN_HOOKS.find(({ id }) => id === agentId);
  if (!agent?.switchOffs) return [];
  const effect = `makes ${agent.name} skip Hookline's relay, so Hookline's hooks and rules do not hold there.`;
  return uniqueBy(agent.switchOffs({ places, env }, folder), ({ node }) => node).map(
    ({ name, document, node, stopsAllHooks }) => ({
      ...document.problem('error', node, `The setting "${name}" ${effect}`),
      stopsAllHooks,
    }),
  );
}

/** Whether a file of this name, in whichever project, can hold an agent's own hooks or switch the relay off. */
export function isAgentSettingsFile(file: string): boolean {
  const name = toPosix(path.resolve(file));
  return OWN_HOOKS.some(({ hookFiles, settingsFiles }) => hookFiles.test(name) || settingsFiles?.test(name));
}

function locations(machine: Machine, folders: readonly string[]): Location[] {
  const { home } = machine.places;
  const projects = new Set(folders.flatMap((open) => projectFolders(open, home).map(({ folder }) => folder)));
  return OWN_HOOKS.flatMap((agent) => {
    const own = agent.home(machine);
    const connection = agent.connectionFile && path.join(own, agent.connectionFile);
    const starts = agent.startsInHome ? [own] : folders;
    return [
      ...agent.filesIn(own).flatMap((file) => (file === connection ? [] : [{ agent, file, starts }])),
      ...[...projects].flatMap((folder) =>
        agent
          .filesIn(path.join(folder, agent.projectHome))
          .map((file) => ({ agent, file, folder, starts: [folder] })),
      ),
    ];
  });
}

/** Adds what is wrong with the scripts as they are on disk now. */
function checked(
  { agent, file, folder, starts }: Location,
  content: NativeContent,
  { home }: Places,
): NativeFile {
  const { document, hooks } = content;
  const ofScripts = hooks.flatMap(({ runs }) => {
    if (!runs) return [];
    const folders = starts.map((start) => path.resolve(start, runs.cwd ?? ''));
    const scripts = scriptsAt(runs.hook, { folders, home, shareTranscript: false });
    return checkScripts(runs.hook, scripts).map(({ severity, message }) =>
      document.problem(severity, runs.at, message),
    );
  });
  const problems = [...document.problems, ...ofScripts]
    .slice(0, MAX_PROBLEMS)
    .sort((a, b) => a.line - b.line);
  return { ...content, agent: agent.id, agentName: agent.name, path: file, folder, problems };
}
