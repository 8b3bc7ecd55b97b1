import path from 'node:path';
import { gitRootOf } from '../../../base/git';
import { EVENTS, kindOf } from '../../../hooks/events';
import { type AgentAdapter, type Dialect, objects, type Reply, TIMEOUT_S } from '../../adapter';
import { wordingOf } from '../../answers';
import { readsAlike } from '../../strictReading';
import { copilotSteps, identifyInCopilot } from './events';
import { isLocalCall, localAnswer } from './local';
import { copilotHooks } from './ownHooks';

const CLAUDE_FILES = ['.claude/settings.json', '.claude/settings.local.json'];
const COPILOT_EVENTS = EVENTS.filter((event) => event !== 'PostCompact');

/** Its command line, which is also VS Code's default harness. */
const commandLineDialect: Dialect = {
  identify: identifyInCopilot,
  translate: copilotSteps,
  answer,
  asks: true,
  takesContext: [
    'SessionStart',
    'UserPromptSubmit',
    'PreToolUse',
    'PostToolUse',
    'PostToolUseFailure',
    'SubagentStart',
  ],
  progress: (message) => ({ type: 'progress', message }),
};

/** VS Code's Local agent loads the same file and has no mark, so an unmarked caller gets an answer that both can read. */
const eitherDialect: Dialect = {
  ...commandLineDialect,
  answer: (event, given) => ({ ...answer(event, given), ...localAnswer(event, given) }),
  progress: undefined,
};

export const copilot: AgentAdapter = {
  id: copilotHooks.id,
  name: copilotHooks.name,
  comesWithEditor: true,
  events: COPILOT_EVENTS,
  tools: ['WebFetch', 'WebSearch', 'AskUserQuestion', 'Agent', 'Skill'],
  marks: /^COPILOT_(CLI(_\w+)?|PROJECT_DIR|HOOK_DIR|PLUGIN_\w+)$/,
  home: copilotHooks.home,
  dialectFor: ({ env }, payload) =>
    env.COPILOT_CLI && !isLocalCall(payload) ? commandLineDialect : eitherDialect,

  runsItself(placed, { start, caller }, event) {
    const { group, file, hook } = placed;
    const isRead =
      group.kind === 'folder' &&
      CLAUDE_FILES.includes(file.name) &&
      group.path === (gitRootOf(start) ?? start);
    if (!isRead || file.disabledBy) return undefined;
    // In a session with a user, nothing tells whether it trusts the repository.
    if (!caller.hasFlag('-p', '--prompt')) return 'maybe';
    if (caller.env.GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS !== 'true') return undefined;
    // Only here does it give a hook Claude Code's fields, and obey all that the hook can say.
    const isPlain =
      event?.hook_event_name === 'PreToolUse' &&
      event.tool_name === 'Bash' &&
      !('shellId' in event.tool_input);
    const dropsFile = /"matcher"\s*:\s*""/.test(file.content?.document.text ?? '');
    const hasOnlyCommand =
      !hook.condition && !hook.args && hook.onFailure !== 'block' && /^(Bash)?$/.test(hook.matcher);
    return isPlain && hasOnlyCommand && !dropsFile && readsAlike(placed, event) ? 'surely' : 'maybe';
  },

  plug: {
    folder: (places, env) => path.join(copilot.home({ places, env }), 'hooks'),
    hooksFile: 'hookline.json',
    hooks(commandFor) {
      const entries = COPILOT_EVENTS.map((event): [string, object] => {
        const { sh, powershell } = commandFor(event);
        return [event, [{ type: 'command', bash: sh, powershell, timeoutSec: TIMEOUT_S }]];
      });
      return { version: 1, hooks: Object.fromEntries(entries) };
    },
    lastResort: (event, given) => ({
      ...eitherDialect.answer(event, given),
      ...(given.message && !objects(given) && commandLineDialect.progress?.(given.message)),
    }),
  },
};

function answer(event: string, given: Reply): object {
  const { permission, decision, reason, context: additionalContext } = wordingOf(event, given);
  if (kindOf(event).approves) return { behavior: permission, message: reason };
  return permission
    ? {
        permissionDecision: permission,
        permissionDecisionReason: reason,
        modifiedArgs: given.args,
        additionalContext,
      }
    : { decision, reason, modifiedArgs: given.args, additionalContext };
}
