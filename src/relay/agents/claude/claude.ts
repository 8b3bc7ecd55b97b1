import path from 'node:path';
import type { HookEvent } from '../../../api';
import { gitRootOf } from '../../../base/git';
import { isInside } from '../../../base/paths';
import { EVENTS, parseEvent } from '../../../hooks/events';
import { isClaudeCode } from '../../../hooks/formats/table';
import type { PlacedHook } from '../../../hooks/sources/group';
import { PLUGIN_HOOKS_FILE, PLUGIN_MANIFEST, RELAY_PLUGIN } from '../../../hooks/sources/plugins';
import { WINDOWS } from '../../../process/environment';
import {
  type AgentAdapter,
  type Payload,
  RELAY_MANIFEST,
  type Site,
  type Step,
  TIMEOUT_S,
} from '../../adapter';
import { claudeAnswer, haltFields, hooksFileOf } from '../../answers';
import type { Caller } from '../../caller';
import { readsAlike } from '../../strictReading';
import { argsOf, identifyByName } from '../../translation';
import { claudeHooks, PLUGIN_ID } from './ownHooks';

const SOURCES = ['user', 'project', 'local'];

export const claude: AgentAdapter = {
  id: claudeHooks.id,
  name: claudeHooks.name,
  events: EVENTS,
  tools:
    `Agent Task WebFetch WebSearch NotebookEdit MultiEdit Monitor TodoWrite Skill AskUserQuestion EnterPlanMode
    ExitPlanMode PowerShell TaskCreate TaskUpdate ToolSearch`.split(/\s+/),
  // These would be the relay's own.
  marks: /^CLAUDE_(PLUGIN_\w+|ENV_FILE)$/,
  home: claudeHooks.home,

  dialectFor: ({ env }) => ({
    identify: identifyByName,
    translate,
    answer: (event, given) => ({ ...claudeAnswer(event, given), ...haltFields(given) }),
    asks: true,
    attachesMentions: true,
    takesContext: [
      'SessionStart',
      'UserPromptSubmit',
      'PreToolUse',
      'PostToolUse',
      'PostToolUseFailure',
      'SubagentStart',
    ],
    hidesMessages: env.CLAUDE_CODE_SESSION_ATTENDED === '0',
  }),

  runsItself(placed, site, event) {
    const { file } = placed;
    if (!isClaudeCode(file.format) || file.disabledBy) return undefined;
    const loads = loadsFile(placed, site);
    return loads === 'surely' && !readsAlike(placed, event) ? 'maybe' : loads;
  },

  plug: {
    folder: (places) => path.join(places.claudeHome, 'skills', RELAY_PLUGIN),
    hooksFile: PLUGIN_HOOKS_FILE,
    hooks: (commandFor) =>
      hooksFileOf(
        EVENTS.map((event) => {
          const { sh, powershell } = commandFor(event);
          return [
            event,
            {
              ...(WINDOWS ? { command: powershell, shell: 'powershell' } : { command: sh }),
              timeout: TIMEOUT_S,
            },
          ];
        }),
      ),
    manifests: { [PLUGIN_MANIFEST]: RELAY_MANIFEST },
    async fault(program) {
      const plugins = JSON.parse(await program.run('plugin', 'list', '--json')) as Payload[];
      const listed = plugins.find(({ id }) => id === PLUGIN_ID);
      return listed?.enabled ? undefined : `it does not list the plugin ${PLUGIN_ID} as enabled`;
    },
  },
};

function translate(payload: Payload, { cwd }: Site): Step[] {
  const { tool_name, tool_input } = payload;
  const event = parseEvent({
    ...payload,
    cwd,
    // A hook reads the chat only through the transcript that the user shares.
    ...('agent_transcript_path' in payload && { agent_transcript_path: '' }),
    ...(tool_name === 'Grep' && { tool_input: { output_mode: 'files_with_matches', ...argsOf(tool_input) } }),
  });
  return [{ event, toArgs: (input) => input }, ...monitoredCommand(event)];
}

/** Monitor runs a shell command, which guards and rules on Bash must see first. */
function monitoredCommand(event: HookEvent): Step[] {
  if (event.hook_event_name !== 'PreToolUse' || event.tool_name !== 'Monitor') return [];
  const { command, description } = event.tool_input;
  if (typeof command !== 'string') return [];
  return [
    {
      event: { ...event, tool_name: 'Bash', tool_input: { command, description, run_in_background: true } },
      toArgs: (rewritten) => ({ ...event.tool_input, command: rewritten.command }),
      implied: true,
    },
  ];
}

function loadsFile(
  { group, file }: PlacedHook,
  { start, caller }: Pick<Site, 'start' | 'caller'>,
): 'surely' | 'maybe' | undefined {
  if (group.kind === 'managed') return 'surely';
  const isLocal = file.name.endsWith('settings.local.json');
  // It reads only the folder that it is started in, and the local settings at the repository's root.
  if (group.folder !== undefined && group.folder !== start)
    return isLocal && group.folder === gitRootOf(start)
      ? 'surely'
      : group.kind === 'plugin'
        ? 'maybe'
        : undefined;
  // A folder's own plugins wait for Claude Code's trust.
  if (group.kind === 'plugin' && isInside(start, group.path) && group.folder) return 'maybe';
  const needed = { plugin: SOURCES, tool: ['user'] }[group.kind as string] ?? [isLocal ? 'local' : 'project'];
  return needed.every((source) => sourcesOf(caller).includes(source)) ? 'surely' : 'maybe';
}

function sourcesOf(caller: Caller): string[] {
  if (caller.hasFlag('--restricted')) return [];
  // A program built on its SDK chooses them, and that cannot be seen without the arguments.
  if (caller.args.length === 0)
    return /^sdk-(?!cli)/.test(caller.env.CLAUDE_CODE_ENTRYPOINT ?? '') ? [] : SOURCES;
  const [, list] = /(?:^|\0)--setting-sources[=\0]([^\0]*)/.exec(caller.args.join('\0')) ?? [];
  return list?.split(',').map((source) => source.trim()) ?? SOURCES;
}
