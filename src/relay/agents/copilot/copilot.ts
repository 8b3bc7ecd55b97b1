import path from 'node:path';
import { FileCache } from '../../../base/fileCache';
import { gitRootOf } from '../../../base/git';
import { EVENTS, kindOf } from '../../../hooks/events';
import { readHooksFile } from '../../../hooks/formats/hooksFile';
import { MAX_FILE_BYTES } from '../../../hooks/limits';
import { type AgentAdapter, objects, type Reply } from '../../adapter';
import { stepsOf } from './events';
import { copilotHome } from './tools';

const CLAUDE_FILES = ['.claude/settings.json', '.claude/settings.local.json'];
const OWN_SETTINGS = ['.github/copilot/settings.json', '.github/copilot/settings.local.json'];
const FILE_TOOLS = ['Read', 'Write', 'Edit', 'Grep', 'Glob'];
const PERMISSIONS = { proceed: undefined, allow: 'allow', ask: 'ask', block: 'deny', halt: 'deny' } as const;
/** It lets a call through when its hook times out, so it is told to wait long. */
const TIMEOUT_S = 3600;

const CAVEAT =
  'Copilot runs the hooks in .claude/settings*.json by itself, outside this trust and these switches, and only where it trusts the repository. Hookline also runs their trusted guards on file tools.';

const settingsFiles = new FileCache(MAX_FILE_BYTES, (content, file) =>
  readHooksFile(file, content, 'claude'),
);

export const copilot: AgentAdapter = {
  id: 'copilot',
  name: 'Copilot',
  tools: ['WebFetch', 'WebSearch', 'AskUserQuestion', 'Agent', 'Skill'],
  timeoutS: TIMEOUT_S,

  identify({ hook_event_name: event, cwd, session_id: id }) {
    if (typeof event !== 'string') throw new Error('The event has no "hook_event_name".');
    return {
      event,
      cwd: typeof cwd === 'string' ? cwd : undefined,
      sessionId: typeof id === 'string' ? id : undefined,
    };
  },
  translate: stepsOf,
  answer,
  progress: (message) => ({ type: 'progress', message }),

  caveatOn({ kind, path: folder, files }) {
    const hasSome = files.some(({ name, content }) => CLAUDE_FILES.includes(name) && content?.hooks.length);
    return kind === 'folder' && hasSome && rootOf(folder) === folder ? CAVEAT : undefined;
  },

  leavesToAgent({ kind, path: folder }, file, event) {
    // It runs these guards too, but gives them fields that they cannot read.
    if (event.hook_event_name === 'PreToolUse' && FILE_TOOLS.includes(event.tool_name)) return false;
    const isClaudeFile = kind === 'folder' && CLAUDE_FILES.some((name) => path.join(folder, name) === file);
    return isClaudeFile && 'cwd' in event && rootOf(String(event.cwd)) === folder;
  },

  switchedOffBy({ kind, path: folder, files }) {
    if (kind !== 'folder') return undefined;
    const file = [
      ...files.flatMap(({ format, content }) => (format === 'claude' ? [content] : [])),
      ...OWN_SETTINGS.map((name) => settingsFiles.get(path.join(folder, name))),
    ].find((content) => content?.settings.disableAllHooks)?.document.file;
    return file && `disableAllHooks in ${file}`;
  },

  connectionFile: (home, env) => path.join(copilotHome(home, env), 'hooks', 'hookline.json'),

  connectionText(commandFor) {
    const entries = EVENTS.map((event): [string, object] => {
      const { sh, powershell } = commandFor(event);
      return [event, [{ type: 'command', bash: sh, powershell, timeoutSec: TIMEOUT_S }]];
    });
    return `${JSON.stringify({ version: 1, hooks: Object.fromEntries(entries) }, null, 2)}\n`;
  },
};

/** The one folder whose settings files Copilot reads. */
function rootOf(cwd: string): string {
  return gitRootOf(cwd) ?? cwd;
}

function answer(event: string, given: Reply): object {
  const { decision, context, args } = given;
  const { permits, guards, endsTurn, closesSession } = kindOf(event);
  const reminders = context.map((text) => `Reminder from a hook: ${text}`);
  // No answer ends Copilot's turn, so the model is told to.
  const reason = paragraphs([given.reason, decision === 'halt' && 'A hook has ended this turn. Stop now.']);

  if (permits) {
    const permissionDecision = PERMISSIONS[decision];
    if (permissionDecision === 'deny')
      return { permissionDecision, permissionDecisionReason: paragraphs([reason, ...reminders]) };
    const additionalContext = paragraphs(reminders);
    return { permissionDecision, permissionDecisionReason: reason, modifiedArgs: args, additionalContext };
  }
  // It cannot put a question about a prompt.
  if (guards && objects(given)) return { decision: 'block', reason: given.reason };
  if (endsTurn) {
    const goesOn = decision === 'block' || (decision !== 'halt' && reminders.length > 0);
    return goesOn ? { decision: 'block', reason: paragraphs([reason, ...reminders]) } : {};
  }
  if (closesSession) return {};
  return { additionalContext: paragraphs([reason && `A hook objected: ${reason}`, ...reminders]) };
}

function paragraphs(texts: (string | false | undefined)[]): string | undefined {
  return texts.filter(Boolean).join('\n\n') || undefined;
}
