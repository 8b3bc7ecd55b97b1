// What an agent runs to reach the relay. None of it knows anything about hooks.
import path from 'node:path';
import { quoteWord } from '../base/text';
import { findPlaces, type Places, statePath } from '../hooks/places';
import type { RelayCommand } from './adapter';

export const LAUNCHER = 'launcher.sh';
export const WINDOWS_LAUNCHER = 'launcher.ps1';

/** Where the parts of the relay come from. */
export interface Installation {
  places: Places;
  /** Node.js, or the editor's own program, which can act as Node.js. */
  runtime: string;
  /** The extension or package. Once it is gone, so is Hookline. */
  root: string;
  /** Holds the built command line. */
  programDir: string;
}

/** The lines that the command prints by itself, since it needs none of Hookline's files to tell these apart. */
interface Fallbacks {
  uninstalled: string;
  broken: string;
  /** Goes to the agent's own error output with `broken`, where the system allows that. */
  aside?: string;
}

export function relayPath({ places }: Installation, name: string): string {
  return statePath(places, 'relay', name);
}

/** Starts the relay for the agent that is named in `$1`. */
export function launcherScript(installation: Installation): string {
  const variables = variablesOf(installation).map(([name, value]) => `${name}=${quoteWord(value)}`);
  return `# Written by Hookline each time it starts.
runtime=${quoteWord(installation.runtime)}
# An editor update can move its program.
[ -x "$runtime" ] || runtime=node
export ${variables.join(' ')}
HOOKLINE_AGENT_PID=$PPID "$runtime" ${quoteWord(relayPath(installation, 'cli.js'))} relay "$1" || exit 1
trap - EXIT
exit 0
`;
}

export function windowsLauncherScript(installation: Installation): string {
  const variables = variablesOf(installation).map(
    ([name, value]) => `$env:${name} = ${quoteForPowerShell(value)}`,
  );
  return `$OutputEncoding = [Console]::InputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new()
${variables.join('\n')}
$runtime = ${quoteForPowerShell(installation.runtime)}
if (-not (Test-Path -LiteralPath $runtime)) { $runtime = 'node' }
# Piping the output on makes PowerShell wait for a windowed program such as Code.exe.
[Console]::In.ReadToEnd() | & $runtime ${quoteForPowerShell(relayPath(installation, 'cli.js'))} relay $args[0] | Write-Output
if ($LASTEXITCODE -eq 0) { exit 0 }
`;
}

/** It names nothing that an update changes, since Codex would want it approved again. */
export function relayCommand(
  agentId: string,
  installation: Installation,
  fallbacks: Fallbacks,
): RelayCommand {
  // An update changes only the version in the name of the extension's folder.
  const { root } = installation;
  const stem = path.join(path.dirname(root), path.basename(root).replace(/(?<=-)\d+\.\d+\.\d+.*$/, ''));
  const manifest = `${stem === root ? '' : '[0-9]*'}/package.json`;

  const say = (line: string): string => `printf '%s\\n' ${quoteWord(line)}`;
  const aside = fallbacks.aside ? `{ ${say(fallbacks.aside)} >>/proc/$PPID/fd/2; } 2>/dev/null; ` : '';
  const sh = [
    `set -- ${quoteWord(stem)}${manifest}`,
    `[ -e "$1" ] || { ${say(fallbacks.uninstalled)}; exit 0; }`,
    // However the launcher fails, be it missing or damaged, the shell exits with this trap still set.
    `trap ${quoteWord(`${aside}${say(fallbacks.broken)}; exit 0`)} EXIT`,
    `set -- ${agentId}`,
    `. ${quoteWord(relayPath(installation, LAUNCHER))}`,
  ];

  const powershell = [
    `$manifest = [WildcardPattern]::Escape(${quoteForPowerShell(stem)}) + '${manifest}'`,
    `if (-not (Test-Path $manifest)) { ${quoteForPowerShell(fallbacks.uninstalled)}; exit 0 }`,
    // As text, since the execution policy may forbid script files. An intact one exits.
    `try { & ([scriptblock]::Create([IO.File]::ReadAllText(${quoteForPowerShell(relayPath(installation, WINDOWS_LAUNCHER))}))) ${agentId} } catch {}`,
    quoteForPowerShell(fallbacks.broken),
    'exit 0',
  ];
  return { sh: sh.join('; '), powershell: powershell.join('; ') };
}

/** These make the relay read what the editor reads, whatever the agent's environment is. */
function variablesOf({ places }: Installation): [name: string, value: string][] {
  // Set to the usual folder, this one would make a `claude` that a hook starts look for its login elsewhere.
  const isMoved = places.claudeHome !== findPlaces({}, places.home).claudeHome;
  return Object.entries({
    ELECTRON_RUN_AS_NODE: '1',
    HOOKLINE_HOME: places.hooklineHome,
    ...(isMoved && { CLAUDE_CONFIG_DIR: places.claudeHome }),
  });
}

/** PowerShell takes typographic quotes for quotes too. */
function quoteForPowerShell(text: string): string {
  return `'${text.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
}
