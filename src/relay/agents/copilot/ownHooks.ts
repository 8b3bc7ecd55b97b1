import path from 'node:path';
import { gitRootOf } from '../../../base/git';
import { filesUnder } from '../../native/folders';
import type { OwnHooks } from '../../native/rules';
import { inForce, type Setting, settingsIn, stoppingAllHooks } from '../../native/settings';

const CONNECTION = 'hooks/hookline.json';
/** At the repository's root. Later ones override earlier ones. */
const SETTINGS = ['.claude', '.github/copilot'].flatMap((folder) => [
  `${folder}/settings.json`,
  `${folder}/settings.local.json`,
]);
const COMMANDS = ['bash', 'command', 'exec', 'linux', 'osx'];
const WINDOWS_COMMANDS = ['powershell', 'windows'];
const TOOLS = { Bash: 'bash', Read: 'view', Write: 'create', Edit: 'edit', Glob: 'glob', Grep: 'grep' };
const takes = {};

/** On events in Claude Code's spelling, it also takes Claude Code's matchers. */
const isClaudes = (event: string): boolean => /^[A-Z]/.test(event);

export const copilotHooks: OwnHooks = {
  id: 'copilot',
  name: 'Copilot',
  home: ({ places, env }) => path.resolve(env.COPILOT_HOME || path.join(places.home, '.copilot')),
  projectHome: '.github',
  filesIn: (home) => filesUnder(path.join(home, 'hooks'), '.json'),
  connectionFile: CONNECTION,
  hookFiles: /\/\.(github|copilot)\/hooks\/.+\.json$/i,
  settingsFiles: /\/\.(github\/)?copilot\/settings(\.local)?\.json$/i,
  takes,
  version: 'optional',
  events:
    `sessionStart sessionEnd userPromptSubmitted userPromptTransformed preToolUse preMcpToolCall postToolUse
    postToolUseFailure permissionRequest agentStop subagentStart subagentStop errorOccurred preCompact notification
    SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure PermissionRequest Stop
    SubagentStart SubagentStop ErrorOccurred PreCompact Notification`.split(/\s+/),
  eventFor: { UserPromptSubmit: 'userPromptSubmitted', Stop: 'agentStop' },
  groups: 'optional',
  types: {
    command:
      process.platform === 'win32' ? [...WINDOWS_COMMANDS, ...COMMANDS] : [...COMMANDS, ...WINDOWS_COMMANDS],
    prompt: ['prompt'],
    http: ['url'],
  },
  defaultType: 'command',
  timeout: { fields: ['timeoutSec', 'timeout'], unit: 'seconds' },
  toolFor: (event) => (isClaudes(event) ? {} : TOOLS),
  matcherFault: (event, matcher) =>
    matcher === '' || (matcher === '*' && !isClaudes(event))
      ? `Copilot skips a hook with the matcher "${matcher}". Leave it out to match every call.`
      : undefined,

  switchOffs(machine, folder) {
    const repository = folder ? SETTINGS.map((name) => path.join(gitRootOf(folder) ?? folder, name)) : [];
    const disabling = (files: string[]): Setting[] =>
      inForce(settingsIn(files, takes, 'disableAllHooks'), true);
    return [
      ...stoppingAllHooks(disabling(repository)),
      // In a file of hooks, the setting covers that file alone.
      ...disabling([path.join(copilotHooks.home(machine), CONNECTION)]),
    ];
  },
};
