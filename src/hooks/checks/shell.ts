import type { WordPart } from 'unbash';
import { guardKindOf, type Hook } from '../hook';
import { lineOfHook, parsedText, powerShellFaultOf, usesPowerShell } from '../shell/hookLine';
import { programName, type SimpleCommand, TOO_DEEP, type Word } from '../shell/line';
import { startedBy } from '../shell/started';
import { variableOf } from './variables';
import { fieldOf, warningOn, type Finding, type Site } from './finding';

export function checkSyntax(hook: Hook): Finding[] {
  if (usesPowerShell(hook)) return checkPowerShellSyntax(hook);
  const command = parsedText(hook);
  const { error } = lineOfHook(command === hook.command ? hook : { ...hook, command });
  if (!error || error === TOO_DEEP || !runsInBash(hook)) return [];
  const blocks = guardKindOf(hook) ? ', which blocks every time the hook runs' : '';
  const message = `The command has a shell syntax error (${error}). Bash exits with 2${blocks}.`;
  return [{ severity: 'error', at: fieldOf(hook, 'command'), message }];
}

function checkPowerShellSyntax(hook: Hook): Finding[] {
  const fault = powerShellFaultOf(hook);
  if (!fault) return [];
  const remedy =
    hook.shell === 'powershell'
      ? ''
      : ' A command for bash needs Git for Windows. Restart the editor after installing that.';
  const message = `The command runs in PowerShell, which cannot read ${fault}.${remedy}`;
  return [{ severity: 'error', at: fieldOf(hook, 'command'), message }];
}

export function checkQuoting(hook: Hook, { folders, pluginRoot }: Site): Finding[] {
  if (!runsInBash(hook)) return [];
  const places = { CLAUDE_PROJECT_DIR: folders, CLAUDE_PLUGIN_ROOT: pluginRoot ? [pluginRoot] : [] };
  return Object.entries(places).flatMap(([name, values]) => {
    const spaced = values.find((value) => /\s/.test(value));
    const bare = spaced ? unquotedParts(hook).filter((part) => variableOf(part) === name) : [];
    if (bare.length === 0) return [];
    const message = `$${name} needs double quotes: the shell splits "${spaced}" at its space.`;
    return [warningOn(hook, 'command', message, quotingFix(hook, bare))];
  });
}

const QUOTED_FOLDER = /^'(?:[\w-]+=)?\$\{?(CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA))\b/;
const FOLDER_IN_CODE = /\$\{(CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA))\}\//;

export function checkSingleQuotes(hook: Hook): Finding[] {
  if (!hook.command.includes("'") || !runsInBash(hook)) return [];
  return lineOfHook(hook).commands.flatMap((command) => {
    const { inline } = startedBy(command);
    return finalWords(command).flatMap((word) =>
      (word.parts ?? []).flatMap(({ type, text, pos, end }) => {
        // Quotes that only an inner shell sees come too late: the outer one has filled the name in.
        if (type !== 'SingleQuoted' || hook.command.slice(pos, end) !== text) return [];
        const name = (word === inline?.code ? FOLDER_IN_CODE : QUOTED_FOLDER).exec(text)?.[1];
        if (!name) return [];
        const message = `$${name} is not filled in between single quotes. Use double quotes.`;
        const repaired = `${hook.command.slice(0, pos)}"${text.slice(1, -1)}"${hook.command.slice(end)}`;
        const fix = { title: 'Use double quotes', change: { command: repaired } };
        return [warningOn(hook, 'command', message, /["`\\]|\$.*\$/s.test(text) ? undefined : fix)];
      }),
    );
  });
}

/** The words that are meant as they stand: not text to print or search for, nor code for another shell. */
function finalWords(command: SimpleCommand): Word[] {
  const { words, assignments, redirects } = command;
  const takesText = /^(echo|printf|grep|sed|envsubst|trap|eval)$/.test(programName(words[0]));
  const isShellCode = (index: number): boolean =>
    /^-[a-z]*c$/.test(words[index - 1]?.value ?? '') && startedBy(command).inline?.shell !== false;
  return [
    ...(takesText ? [] : words.filter((_, index) => !isShellCode(index))),
    ...assignments.map(({ value }) => value),
    ...redirects.map(({ target }) => target),
  ];
}

export function runsInBash(hook: Hook): boolean {
  return !hook.args && !usesPowerShell(hook);
}

function unquotedParts(hook: Hook): WordPart[] {
  return lineOfHook(hook)
    .commands.flatMap(({ words, redirects }) => [
      // Split or not, what is echoed reads the same.
      ...(programName(words[0]) === 'echo' ? [] : words),
      ...redirects.filter(({ operator }) => operator !== '<<<').map(({ target }) => target),
    ])
    .flatMap(({ parts = [] }) => parts);
}

function quotingFix(hook: Hook, parts: WordPart[]): Finding['fix'] {
  // Inside another shell's quotes, new ones would need escaping.
  const nested = lineOfHook(hook).commands.some((command) => startedBy(command).inline?.shell);
  if (nested || parts.some(({ pos, end, text }) => hook.command.slice(pos, end) !== text)) return undefined;
  const cuts = parts.flatMap(({ pos, end }) => [pos, end]).sort((a, b) => a - b);
  const command = [0, ...cuts].map((from, index) => hook.command.slice(from, cuts[index])).join('"');
  return { title: 'Add the quotes', change: { command } };
}
