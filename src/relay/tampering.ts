// Keeps an agent from approving its own hooks or removing its own guards. It reads calls as rules do, so it is no sandbox.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { HookEvent } from '../api';
import { isInside, realPath, toPosix } from '../base/paths';
import { toolOf } from '../hooks/events';
import { callOf, SHELL_TOOLS } from '../hooks/match/call';
import { type Places, statePath } from '../hooks/places';
import type { Group } from '../hooks/sources/group';
import { installsFile } from '../hooks/sources/plugins';
import { hasHookFileName } from '../hooks/sources/table';
import { type Reply, reply, type Site } from './adapter';
import { AGENTS } from './agents/index';
import { connectionPlaces } from './connection';
import { isAgentSettingsFile } from './native/index';

const TRUSTS = /\b(hookline|cli\.js)\b\S*[\s'",]+(un)?trust\b/i;
const DISCONNECTS =
  /\b(hookline|cli\.js)\b\S*[\s'",]+(dis)?connect\b|(?:^|[\s-])(disable|uninstall|remove|rm)(-extension)?\s+(-\S+\s+)*hookline\b/i;
/** Programs to which such words are only text. */
const PRINTERS = /^(echo|printf|e?grep|rg|git|gh|cat|sed|awk|rm)$/;
const EDITOR_SETTINGS = /\/(\.vscode|User)\/settings\.json$|\.code-workspace$/;
const EDITOR_SWITCHES = /chat\.(useHooks|hookFilesLocations)|"hookline\./;

export function tamperingIn(event: HookEvent, site: Site, groups: () => Group[]): Reply | undefined {
  const tool = toolOf(event);
  if (!tool) return undefined;
  const call = callOf(tool, site);
  const runs = (pattern: RegExp): boolean =>
    SHELL_TOOLS.includes(call.tool) &&
    /hookline|cli\.js/i.test(call.command ?? '') &&
    call.line.reading.steps.some(
      ({ name, words, code = '' }) =>
        !PRINTERS.test(name) && pattern.test(`${words.map(({ value }) => value).join(' ')} ${code}`),
    );
  if (runs(TRUSTS))
    return reply('block', 'Only the user can trust hooks, in their own terminal or in VS Code. Ask them to.');

  const written = call.targets.filter(({ writes }) => writes);
  const state = written.length > 0 ? realPath(statePath(site.places)) : '';
  const inState = written.find(
    (target) => isInside(state, target.path) || (target.whole && target.path === path.dirname(state)),
  );
  if (inState)
    return reply('block', `${inState.path} holds Hookline's own state, which an agent may not change.`);

  if (runs(DISCONNECTS)) return reply('ask', 'This changes whether an agent runs your hooks.');
  const guarded = written.length > 0 ? guardedPlaces(groups(), site) : [];
  const changed = written.find(({ path: file, whole }) => {
    // A skill is mostly prose.
    if (isAgentSettingsFile(file))
      return !file.endsWith('.md') || /\bhooks\s*:/.test(JSON.stringify(call.input));
    if (hasHookFileName(file)) return true;
    if (EDITOR_SETTINGS.test(toPosix(file)))
      return EDITOR_SWITCHES.test(JSON.stringify(call.input).replaceAll('\\', ''));
    // A command on the whole project, such as a formatter, is not about its hooks.
    const takesAll = whole && !isInside(file, site.folder);
    return guarded.some((place) => isInside(place, file) || (takesAll && isInside(file, place)));
  });
  return changed && reply('ask', `This changes ${changed.path}, which decides what hooks and rules hold.`);
}

/** Whether the file connects an agent, or holds its own hooks or the settings that turn hooks off. Skills, which are mostly prose, do not count. */
export function steersAgentsHooks(file: string, places: Places, env: NodeJS.ProcessEnv): boolean {
  return (
    (isAgentSettingsFile(file) && !file.endsWith('.md')) ||
    AGENTS.some((agent) => connectionPlaces(agent, places, env).some((place) => isInside(place, file)))
  );
}

function guardedPlaces(groups: Group[], { caller, places }: Site): string[] {
  const files = groups.flatMap((group) =>
    group.files.filter(({ content, format }) => content && format !== 'stray'),
  );
  return [
    places.hooklineHome,
    installsFile(places),
    ...files.map((file) => file.path),
    ...AGENTS.flatMap((agent) => connectionPlaces(agent, places, caller.env)),
  ].flatMap((place) => (existsSync(place) ? [place, realPath(place)] : place));
}
