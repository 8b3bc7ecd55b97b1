import { distance } from 'fastest-levenshtein';
import type { Node } from 'jsonc-parser';
import type { SyntaxNode } from 'unbash';
import { memoize } from '../../base/values';
import { field } from '../formats/document';
import { commandLine, type Hook } from '../hook';
import { lineOfHook } from '../shell/hookLine';
import { programName, type ShellLine, type SimpleCommand } from '../shell/line';
import { startedBy } from '../shell/started';
import { type Code, commandCode, holds, readsStdin } from './code';
import { type Finding, type Site, warningOn } from './finding';

/** Only names that promise event data: any other may be the user's own. */
const INVENTED = [
  /^(CLAUDE_)?TOOL_(INPUT|OUTPUT|RESULT|RESPONSE|NAME|ARGS|PARAMS|FILE_PATH|EXIT_CODE)(_\w+)?$/,
  /^CLAUDE_(TOOL(_(ARG|PARAM|COMMAND|FILE|PATH|USE)\w*)?|FILES?|FILE_?PATHS?|(EDITED|MODIFIED|CHANGED)_FILES?)$/,
  /^CLAUDE_((BASH_)?COMMAND|(USER_)?PROMPT|NOTIFICATION|EVENT(_TYPE|_NAME)?|HOOK_(INPUT|EVENT\w*))$/,
  /^STDIN_JSON$/,
];
const TEMPLATE = /\{\{ ?(files?|file_?paths?|path|command|prompt|tool[\w.]{0,40}) ?\}\}/i;
/** The folders that hooks are given, each with the names that other tools or a poor memory have for it. */
const FOLDERS = Object.entries({
  CLAUDE_PLUGIN_ROOT:
    /^(?:(?:CLAUDE|CLAUDE_CODE|CODEX|COPILOT|CURSOR)_)?PLUGIN_?(?:ROOT|DIR|DIRECTORY|PATH)$|^(?:pluginRoot|pluginDir|extensionPath)$/,
  CLAUDE_PLUGIN_DATA: /^(?:CLAUDE_)?PLUGIN_DATA(?:_DIR)?$/,
  CLAUDE_PROJECT_DIR:
    /^CLAUDE_(?:CODE_)?(?:PROJECT|WORKSPACE|WORKING|REPO)(?:_(?:ROOT|DIR|DIRECTORY|PATH|FOLDER))?$|^(?:PROJECT_DIR|workspaceFolder|workspaceRoot)$/,
});
const FROM_STDIN =
  "The event comes as JSON on stdin: read it with, for example, jq -r '.tool_input.file_path'.";

const settingsEnvOf = (hook: Hook): Node | undefined => field(rootOf(hook.nodes.handler), 'env');

const unsetVariables = memoize((hook: Hook): string[] => {
  // Without a shell, `${NAME}` is still written in the hope that it is filled in.
  const placeholders = hook.args ? (commandLine(hook).match(/(?<=\$\{)\w+(?=\})/g) ?? []) : [];
  const needed = [...neededVariables(lineOfHook(hook)), ...(startsInlineCode(hook) ? [] : placeholders)];
  return [...new Set(needed)].filter((name) => !field(settingsEnvOf(hook), name));
});

function startsInlineCode(hook: Hook): boolean {
  return lineOfHook(hook).commands.some((command) => startedBy(command).inline);
}

function isInvented(name: string): boolean {
  return INVENTED.some((pattern) => pattern.test(name));
}

/** What to do about an unset variable that was probably expected to be set. Any other may be the user's own. */
function adviceOn(name: string, { text }: Code): string | undefined {
  if (isInvented(name)) return FROM_STDIN;
  if (FOLDERS.some(([proper]) => proper === name)) return undefined;
  const [meant] =
    FOLDERS.find(([proper, others]) => others.test(name) || distance(name.toUpperCase(), proper) <= 2) ?? [];
  // Beside the proper name, it is a fallback for another agent.
  return meant && !new RegExp(`\\b${meant}\\b`).test(text) ? `Did you mean $${meant}?` : undefined;
}

export function checkVariables(hook: Hook): Finding[] {
  // What is sourced or evaluated may set anything.
  const setsUnseen = (): boolean =>
    lineOfHook(hook).commands.some(({ words }) => /^(source|\.|eval)$/.test(programName(words[0])));
  const unset = unsetVariables(hook).flatMap((name) => {
    const advice = adviceOn(name, commandCode(hook));
    return advice && !setsUnseen() ? [`Nothing sets $${name}. ${advice}`] : [];
  });
  const template = TEMPLATE.exec(commandLine(hook))?.[0];
  const hasShell = !hook.args || startsInlineCode(hook);
  const unbraced = hasShell
    ? undefined
    : /\$(CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA))\b/.exec(commandLine(hook))?.[1];
  return [
    ...unset,
    ...(template ? [`Nothing fills in ${template}. ${FROM_STDIN}`] : []),
    ...(unbraced ? [`With "args" there is no shell to expand $${unbraced}. Write \${${unbraced}}.`] : []),
  ].map((message) => warningOn(hook, 'command', message));
}

/** A name in capitals, with what shows that it is read from the environment, and that it may be empty. */
const MENTION =
  /(-[nz] "?)?(\$\{?(?:env:|ENV\{)?|\benv\.|(?:env|environ|environ\.get|getenv|env\.get|Getenv|ENV)[[(]['"])?\b([A-Z]+_[A-Z_]+)\b(:?[-=+])?/g;
const loadsOtherCode = holds(/(?:^|[;&])[ \t]*(?:source|\.|eval) |dotenv/m);

/** The suspect variables that a script only ever reads. A name that stands anywhere else may be set there. */
const unsetInScript = memoize((script: Code): { name: string; advice: string; optional: boolean }[] => {
  // Most scripts name none of the suspects, which is far quicker to see.
  if (!/CLAUDE_(?!PROJECT_DIR\b|PLUGIN_ROOT\b)|TOOL_|STDIN_|\b(?:PLUGIN|PROJECT)_/.test(script.text))
    return [];
  const mentions = script.text
    .replace(/\b(\w+) ?= ?(?="?\$\{?\1\b|(?:os|process)\.\S{1,15}\1\b)/g, '')
    .matchAll(MENTION);
  const [read, optional, set] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const [, test, reader, name = '', fallback] of mentions) {
    (reader ? read : set).add(name);
    if (test || fallback || !reader?.startsWith('$')) optional.add(name);
  }
  return [...read].flatMap((name) => {
    const maybeSet = set.has(name) || (loadsOtherCode(script) && !name.startsWith('CLAUDE_'));
    const advice = maybeSet ? undefined : adviceOn(name, script);
    return advice ? [{ name, advice, optional: optional.has(name) }] : [];
  });
});

export function checkScriptVariables(hook: Hook, scripts: Code[]): Finding[] {
  return scripts.flatMap((script) =>
    unsetInScript(script).flatMap(({ name, advice, optional }) => {
      const command = commandCode(hook);
      const hasFallback = optional && (!isInvented(name) || [command, script].some(readsStdin));
      const isGiven =
        command.text.includes(name) || loadsOtherCode(command) || field(settingsEnvOf(hook), name);
      if (hasFallback || isGiven) return [];
      return [warningOn(hook, 'command', `${script.name} reads $${name}, which nothing sets. ${advice}`)];
    }),
  );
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
