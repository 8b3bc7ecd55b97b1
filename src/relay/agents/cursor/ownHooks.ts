import path from 'node:path';
import type { OwnHooks } from '../../native/rules';

export const cursorHooks: OwnHooks = {
  id: 'cursor',
  name: 'Cursor',
  home: ({ places }) => path.join(places.home, '.cursor'),
  projectHome: '.cursor',
  filesIn: (home) => [path.join(home, 'hooks.json')],
  hookFiles: /\/\.cursor\/hooks\.json$/i,
  takes: { byteOrderMark: true, comments: true },
  version: 'required',
  events: `sessionStart sessionEnd preToolUse postToolUse postToolUseFailure subagentStart subagentStop
    beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile afterFileEdit
    beforeSubmitPrompt preCompact stop afterAgentResponse afterAgentThought beforeTabFileRead afterTabFileEdit
    workspaceOpen`.split(/\s+/),
  eventFor: { UserPromptSubmit: 'beforeSubmitPrompt' },
  groups: 'never',
  types: { command: ['command'], prompt: ['prompt'] },
  defaultType: 'command',
  timeout: { fields: ['timeout'], unit: 'seconds' },
  toolFor: () => ({ Bash: 'Shell', Edit: 'Write' }),
  startsInHome: true,
};
