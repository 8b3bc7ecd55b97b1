import type { WordPart } from 'unbash';
import { guardKindOf, type Hook } from '../hook';
import { lineOfHook, usesPowerShell } from '../shell/hookLine';
import { programName, TOO_DEEP } from '../shell/line';
import { startedBy } from '../shell/started';
import { variableOf } from './variables';
import { fieldOf, warningOn, type Finding, type Site } from './finding';

export function checkSyntax(hook: Hook): Finding[] {
  const { error } = lineOfHook(hook);
  if (!error || error === TOO_DEEP || !runsInBash(hook)) return [];
  const blocks = guardKindOf(hook) ? ', which blocks every time the hook runs' : '';
  const message = `The command has a shell syntax error (${error}). Bash exits with 2${blocks}.`;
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

function runsInBash(hook: Hook): boolean {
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
