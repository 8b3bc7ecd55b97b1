import type { Node } from 'jsonc-parser';
import { commandLine, type Hook } from '../hook';
import { field } from '../parse/document';
import { lineOfHook } from '../shell/hookLine';
import { programName } from '../shell/line';
import { startedBy } from '../shell/started';
import { neededVariables } from '../shell/variables';
import { memoize } from '../values';
import { warningOn, type Finding, type Site } from './rule';

/** Only names that promise event data: any other may be the user's own. */
const INVENTED = [
  /^(CLAUDE_)?TOOL_(INPUT|OUTPUT|RESULT|RESPONSE|NAME|ARGS|PARAMS|FILE_PATH|EXIT_CODE)(_\w+)?$/,
  /^CLAUDE_(TOOL(_(ARG|PARAM|COMMAND|FILE|PATH|USE)\w*)?|FILES?|FILE_?PATHS?|(EDITED|MODIFIED|CHANGED)_FILES?)$/,
  /^CLAUDE_((BASH_)?COMMAND|(USER_)?PROMPT|NOTIFICATION|EVENT(_TYPE|_NAME)?|HOOK_(INPUT|EVENT\w*))$/,
  /^STDIN_JSON$/,
];
const TEMPLATE = /\{\{ ?(files?|file_?paths?|path|command|prompt|tool[\w.]{0,40}) ?\}\}/i;
const FROM_STDIN =
  "The event comes as JSON on stdin: read it with, for example, jq -r '.tool_input.file_path'.";

const unsetVariables = memoize((hook: Hook): string[] => {
  const settingsEnv = field(rootOf(hook.nodes.handler), 'env');
  return neededVariables(lineOfHook(hook)).filter((name) => !field(settingsEnv, name));
});

export function checkVariables(hook: Hook): Finding[] {
  const { commands } = lineOfHook(hook);
  // What is sourced or evaluated may set anything.
  const setsUnseen = (): boolean =>
    commands.some(({ words }) => /^(source|\.|eval)$/.test(programName(words[0])));
  const invented = unsetVariables(hook).filter(
    (name) => INVENTED.some((pattern) => pattern.test(name)) && !setsUnseen(),
  );
  const template = TEMPLATE.exec(commandLine(hook))?.[0];
  const hasShell = !hook.args || commands.some((command) => startedBy(command).inline);
  const unbraced = hasShell
    ? undefined
    : /\$(CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA))\b/.exec(commandLine(hook))?.[1];
  return [
    ...invented.map((name) => `Nothing sets $${name}. ${FROM_STDIN}`),
    ...(template ? [`Nothing fills in ${template}. ${FROM_STDIN}`] : []),
    ...(unbraced ? [`With "args" there is no shell to expand $${unbraced}. Write \${${unbraced}}.`] : []),
  ].map((message) => warningOn(hook, 'command', message));
}

export function checkPluginVariables(hook: Hook, { pluginRoot, unplaced }: Site): Finding[] {
  if (pluginRoot || unplaced) return [];
  return unsetVariables(hook)
    .filter((name) => /^CLAUDE_PLUGIN_(ROOT|DATA)$/.test(name))
    .map((name) =>
      warningOn(
        hook,
        'command',
        `Nothing sets $${name} outside a plugin. The project folder is $CLAUDE_PROJECT_DIR.`,
      ),
    );
}

function rootOf(node: Node): Node {
  return node.parent ? rootOf(node.parent) : node;
}
