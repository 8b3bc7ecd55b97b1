// The values that a user gives a plugin, as its hooks get them.
import { commandLine, type Hook } from '../hook';
import { usesPowerShell } from '../shell/hookLine';
import type { Group } from './group';

const OPTION = /\$\{user_config\.([\w.-]+)\}/g;

function variableFor(name: string): string {
  return `CLAUDE_PLUGIN_OPTION_${name.replace(/\W/g, '_').toUpperCase()}`;
}

export function optionVariables({ options }: Group): Record<string, string> {
  return Object.fromEntries([...(options ?? [])].map(([name, value]) => [variableFor(name), value]));
}

/** Why the hook cannot run, if it names an option that has no value. */
export function optionFault(hook: Hook, group: Group): string | undefined {
  const names = [...commandLine(hook).matchAll(OPTION)].map(([, name = '']) => name);
  const missing = names.find((name) => !group.options?.has(name));
  if (missing === undefined) return undefined;
  return group.kind === 'plugin'
    ? `The plugin's option "${missing}" has no value that Hookline can read. Set it in Claude Code, or under "pluginConfigs" in your settings.`
    : `Nothing fills in \${user_config.${missing}} outside a plugin.`;
}

/** For a program or an argument, which no shell reads. */
export function withOptions(text: string, { options }: Group): string {
  return text.replace(OPTION, (whole, name: string) => options?.get(name) ?? whole);
}

/** A shell command with each option read from its variable, so that no value is ever taken for code. */
export function withOptionVariables(hook: Hook): string {
  const { command } = hook;
  return command.replace(OPTION, (_, name: string, at: number) => {
    if (usesPowerShell(hook)) return `\${env:${variableFor(name)}}`;
    const value = `\${${variableFor(name)}}`;
    // With the closed strings taken out, a quote that is left is the one that the option stands in.
    const [quote] =
      /['"]/.exec(command.slice(0, at).replace(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"|(['"]).*/gs, '$1')) ?? [];
    return quote === '"' ? value : `${quote ?? ''}"${value}"${quote ?? ''}`;
  });
}
