import path from 'node:path';
import { RELAY_PLUGIN } from '../../../hooks/sources/plugins';
import { WINDOWS } from '../../../process/environment';
import { type AgentAdapter, type Payload, RELAY_MANIFEST, type Reply, TIMEOUT_S } from '../../adapter';
import { haltFields, hooksFileOf, specificOutput, wordingOf } from '../../answers';
import { GEMINI_EVENTS, geminiSteps, identifyInGemini } from './events';
import { geminiHooks } from './ownHooks';

export const gemini: AgentAdapter = {
  id: geminiHooks.id,
  name: geminiHooks.name,
  events: [...GEMINI_EVENTS.values(), 'PostToolUseFailure', 'SubagentStart', 'SubagentStop'],
  tools: ['Agent', 'WebFetch', 'WebSearch', 'TodoWrite', 'Skill', 'AskUserQuestion', 'ExitPlanMode'],
  marks: /^GEMINI_(CLI|PROJECT_DIR|CWD|PLANS_DIR|SESSION_ID)$/,
  home: geminiHooks.home,

  dialectFor: (caller) => ({
    identify: identifyInGemini,
    translate: geminiSteps,
    answer,
    // Without a user it would wait for ever.
    asks:
      caller.hasTerminal && !caller.hasFlag('-p', '--prompt') && !caller.env.CI && !caller.env.GITHUB_ACTIONS,
    attachesMentions: true,
    takesContext: ['SessionStart', 'UserPromptSubmit', 'PostToolUse'],
  }),

  plug: {
    folder: (places, env) => path.join(gemini.home({ places, env }), 'extensions', RELAY_PLUGIN),
    hooksFile: 'hooks/hooks.json',
    hooks: (commandFor) =>
      hooksFileOf(
        [...GEMINI_EVENTS].map(([theirs, event]) => [
          theirs,
          {
            name: RELAY_PLUGIN,
            command: commandFor(event)[WINDOWS ? 'powershell' : 'sh'],
            timeout: TIMEOUT_S * 1000,
          },
          // It announces an automatic one before every request, whether or not one follows.
          event === 'PreCompact' ? 'manual' : undefined,
        ]),
      ),
    manifests: { 'gemini-extension.json': RELAY_MANIFEST },
    async fault(program) {
      const listing = await program.run('extensions', 'list', '--output-format', 'json');
      const extensions = JSON.parse(
        listing.slice(listing.search(/^\[/m), listing.lastIndexOf(']') + 1),
      ) as Payload[];
      const listed = extensions.find(({ name }) => name === RELAY_PLUGIN);
      return listed?.isActive ? undefined : `it does not list the extension ${RELAY_PLUGIN} as active`;
    },
  },
};

function answer(event: string, given: Reply): object {
  const { permission, decision, reason, context: additionalContext } = wordingOf(event, given);
  const [theirs = event] = [...GEMINI_EVENTS].find(([, ours]) => ours === event) ?? [];
  const question = permission === 'ask' ? reason : undefined;
  return {
    // No answer skips its own approval.
    ...((decision || (permission && permission !== 'allow')) && { decision: permission ?? 'deny', reason }),
    hookSpecificOutput: specificOutput(theirs, { additionalContext, tool_input: given.args }),
    systemMessage: [given.message, question].filter(Boolean).join('\n') || undefined,
    ...haltFields(given),
  };
}
