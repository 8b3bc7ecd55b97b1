import path from 'node:path';
import { toPosix } from '../../../base/paths';
import { cut } from '../../../base/text';
import { itemsOf } from '../../../hooks/formats/document';
import { RELAY_PLUGIN } from '../../../hooks/sources/plugins';
import type { OwnHooks } from '../../native/rules';
import { inForce, type Setting, settingsIn } from '../../native/settings';

const takes = { comments: true };

export const geminiHooks: OwnHooks = {
  id: 'gemini',
  name: 'Gemini CLI',
  home: ({ places, env }) => path.resolve(env.GEMINI_CLI_HOME || places.home, '.gemini'),
  projectHome: '.gemini',
  filesIn: (home) => [path.join(home, 'settings.json')],
  hookFiles: /\/\.gemini\/settings\.json$/i,
  settingsFiles: /\/\.gemini\/extensions\/extension-enablement\.json$/i,
  takes,
  notEvents: ['enabled', 'disabled', 'notifications'],
  events:
    `SessionStart SessionEnd BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection BeforeTool
    AfterTool PreCompress Notification`.split(/\s+/),
  eventFor: {
    PreToolUse: 'BeforeTool',
    PostToolUse: 'AfterTool',
    UserPromptSubmit: 'BeforeAgent',
    Stop: 'AfterAgent',
    PreCompact: 'PreCompress',
  },
  groups: 'required',
  types: { command: ['command'] },
  timeout: { fields: ['timeout'], unit: 'milliseconds' },
  toolFor: () => ({
    Bash: 'run_shell_command',
    Read: 'read_file',
    Write: 'write_file',
    Edit: 'replace',
    Glob: 'glob',
    Grep: 'grep_search',
    WebFetch: 'web_fetch',
    WebSearch: 'google_web_search',
  }),
  matcherFault: (event, matcher) =>
    /^(Session|PreCompress)/.test(event) && !/^\s*(\w*|\*)\s*$/.test(cut(matcher, 200))
      ? `On ${event}, Gemini CLI takes one exact value as the matcher, so this one never matches.`
      : undefined,

  switchOffs(machine, folder) {
    const home = geminiHooks.home(machine);
    // It reads no folder above the one that it starts in.
    const homes = folder ? [home, path.join(folder, '.gemini')] : [home];
    const files = homes.flatMap((one) => geminiHooks.filesIn(one));
    const enablement = [path.join(home, 'extensions/extension-enablement.json')];
    const overrides = itemsIn(settingsIn(enablement, takes, RELAY_PLUGIN, 'overrides'));
    return [
      ...inForce(settingsIn(files, takes, 'hooksConfig', 'enabled'), false),
      // The lists of all levels add up.
      ...itemsIn(settingsIn(files, takes, 'hooksConfig', 'disabled')).filter(
        ({ node }) => node.value === RELAY_PLUGIN,
      ),
      ...overrides
        .filter(({ node }) => covers(String(node.value), folder ?? machine.places.home))
        .slice(-1)
        .filter(({ node }) => String(node.value).startsWith('!')),
    ];
  },
};

function itemsIn(lists: Setting[]): Setting[] {
  return lists.flatMap((list) => itemsOf(list.node).map((node) => ({ ...list, node })));
}

/** `gemini extensions disable` writes `!/folder/*`, and `enable` the same without the `!`. */
function covers(override: string, folder: string): boolean {
  const rule = override.replace(/^!/, '');
  const here = path.posix.join('/', toPosix(folder), '/');
  return rule.endsWith('*') ? here.startsWith(rule.slice(0, -1)) : here === rule;
}
