import type { Node } from 'jsonc-parser';
import type { SyntaxNode } from 'unbash';
import { memoize } from '../../base/values';
import { field } from '../formats/document';
import { commandLine, type Hook } from '../hook';
import { lineOfHook } from '../shell/hookLine';
import { programName, type ShellLine, type SimpleCommand } from '../shell/line';
import { startedBy } from '../shell/started';
import { type Finding, type Site, warningOn } from './finding';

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

/** The variable that a piece of a word expands. */
export function variableOf(node: SyntaxNode): string | undefined {
  if (node.type === 'SimpleExpansion') return node.text.slice(1);
  return node.type === 'ParameterExpansion' ? node.parameter : undefined;
}

/** The variables that a line reads, and neither sets nor gives a default. */
const neededVariables = memoize(({ nodes, commands }: ShellLine): readonly string[] => {
  const provided = new Set([...nodes.map(providedBy), ...commands.flatMap(setByArguments)]);
  const read = new Set([
    ...nodes.flatMap((node) => variableOf(node) ?? []),
    ...commands.flatMap(readWithoutShell),
  ]);
  return [...read].filter((name) => !provided.has(name));
});

function providedBy(node: SyntaxNode): string | undefined {
  if (node.type === 'Assignment') return node.name;
  if (node.type === 'For') return node.name.value;
  const hasDefault =
    node.type === 'ParameterExpansion' &&
    node.operation?.type === 'Default' &&
    !node.operation.operator.endsWith('?');
  return hasDefault ? node.parameter : undefined;
}

function setByArguments({ words }: SimpleCommand): string[] {
  const setter = /^(read|mapfile|readarray|printf|env|export|sudo)$/.test(programName(words[0]));
  return setter ? words.flatMap(({ value }) => /^\w+(?==|$)/.exec(value) ?? []) : [];
}

/** Reads in inline Node or Python, and `'$NAME'` written in the hope that something fills it in. */
function readWithoutShell(command: SimpleCommand): string[] {
  const code = startedBy(command).inline?.code.value ?? '';
  const reads = code.matchAll(
    /(?:process\.env\.|(?:environ\[|environ\.get\(|getenv\()['"])(\w+)\b(?!['"]?,| ?(?:\|\||\?\?))/g,
  );
  const echoed = programName(command.words[0]) === 'echo' ? command.words : [];
  return [...reads, ...echoed.map(({ text }) => /^'\$(\w+)'$/.exec(text))].flatMap(
    (match) => match?.[1] ?? [],
  );
}
