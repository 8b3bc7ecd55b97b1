import { userInfo } from 'node:os';
import path from 'node:path';
import { quietly } from '../../../base/errors';
import { quoteWord } from '../../../base/text';
import { EVENTS, kindOf } from '../../../hooks/events';
import { RELAY_PLUGIN } from '../../../hooks/sources/plugins';
import { WINDOWS } from '../../../process/environment';
import {
  type AgentAdapter,
  objects,
  RELAY_MANIFEST,
  type RelayCommand,
  type Reply,
  TIMEOUT_S,
} from '../../adapter';
import { claudeAnswer, hooksFileOf } from '../../answers';
import { identifyByName } from '../../translation';
import { addToCodex, faultInCodex, removeFromCodex } from './approval';
import { codexSteps } from './events';
import { codexHooks, PLUGIN_ID } from './ownHooks';

const CODEX_EVENTS = EVENTS.filter((event) => event !== 'Notification');
/** It gives SessionEnd three seconds, whatever it is told. */
const END_TIMEOUT_S = 3;

export const codex: AgentAdapter = {
  id: codexHooks.id,
  name: codexHooks.name,
  events: CODEX_EVENTS,
  tools: ['Agent'],
  marks: /^(CODEX_(MANAGED_\w+|THREAD_ID|CI)|PLUGIN_(ROOT|DATA))$/,
  patienceMs: (event) => (kindOf(event).closesSession ? END_TIMEOUT_S * 1000 : undefined),
  home: codexHooks.home,

  dialectFor: (caller) => ({
    identify: identifyByName,
    translate: codexSteps,
    answer,
    asks: false,
    takesContext: ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'SubagentStart'],
    hidesMessages: caller.hasFlag('exec', 'e'),
  }),

  plug: {
    folder: (places, env) => path.join(codex.home({ places, env }), 'hookline'),
    hooksFile: 'plugin/hooks/hooks.json',
    hooks: (commandFor) =>
      hooksFileOf(
        CODEX_EVENTS.filter((event) => event !== 'PostToolUseFailure').map((event) => [
          event,
          {
            command: inUserShell(commandFor(event)),
            timeout: kindOf(event).closesSession ? END_TIMEOUT_S : TIMEOUT_S,
          },
        ]),
      ),
    // Its approval covers the plugin's content, so nothing in it changes with Hookline's version.
    manifests: {
      '.agents/plugins/marketplace.json': {
        name: RELAY_PLUGIN,
        plugins: [{ name: RELAY_PLUGIN, source: { source: 'local', path: './plugin' } }],
      },
      'plugin/.codex-plugin/plugin.json': RELAY_MANIFEST,
    },
    registration: {
      terms:
        'Codex is then asked to install that plugin and to approve its hooks, which it notes in its config.toml. It approves no other hook.',
      add: addToCodex,
      remove: removeFromCodex,
      removeCommand: `codex plugin remove ${PLUGIN_ID}`,
      cacheFolder: (machine) => path.join(codex.home(machine), 'plugins', 'cache', RELAY_PLUGIN),
    },
    fault: faultInCodex,
    hidesReasons: true,
  },
};

function answer(event: string, given: Reply): object {
  const { permits } = kindOf(event);
  if (event === 'PreCompact' && objects(given)) return { continue: false, stopReason: given.reason };
  // It takes a rewrite only with an allow, and an allow only with a rewrite. Neither skips its own approval.
  const decision = permits && !objects(given) ? (given.args ? 'allow' : 'proceed') : given.decision;
  return claudeAnswer(event, { ...given, decision });
}

/** It runs hooks in the user's own shell, which may have another syntax. */
function inUserShell({ sh, powershell }: RelayCommand): string {
  if (WINDOWS) return powershell;
  return /\/(ba|da|z)?sh$/.test(quietly(userInfo)?.shell?.toString() ?? '')
    ? sh
    : `exec sh -c ${quoteWord(sh)}`;
}
