// What an agent runs to reach the relay. None of it knows anything about hooks.
import path from 'node:path';
import { quoteWord } from '../base/text';
import { findPlaces, type Places, statePath } from '../hooks/places';
import type { RelayCommand } from './adapter';
import { LINE_NAMES, residentsFolder, SIGN_OF_LIFE } from './lines';

export const LAUNCHER = 'launcher.sh';
export const QUICK_START = 'quick-cli.js';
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

/** Passes an event of the agent that is named in `$1` to its resident, or failing that to a new process. */
export function launcherScript(installation: Installation, runtimes: string[]): string {
  const variables = variablesOf(installation).map(([name, value]) => `${name}=${quoteWord(value)}`);
  return `# Written by Hookline each time it starts.
hookline_start() {
  # An editor update can move its program.
  for runtime in ${runtimes.map(quoteWord).join(' ')}; do command -v "$runtime" >/dev/null && break; done
  ${variables.join(' ')} HOOKLINE_AGENT_PID=$PPID "$runtime" ${quoteWord(relayPath(installation, QUICK_START))} relay "$1"
}
${askResident(residentsFolder(installation.places))}
if [ -p "$hookline_resident/${SIGN_OF_LIFE}" ]; then
  # The event is kept, in case the resident gives no answer. Only bash can read a short one without a new process.
  hookline_event=
  if [ -z "$BASH_VERSION" ] || IFS= read -r -N 8192 hookline_event; then hookline_event=$hookline_event$(cat); fi
  hookline_ask 2>/dev/null || printf %s "$hookline_event" | hookline_start "$1" 4<&- 5>&- || exit 1
else
  hookline_start "$1" || exit 1
fi
trap - EXIT
exit 0
`;
}

/** The launcher's side of `lines.ts`. */
function askResident(folder: string): string {
  return `hookline_resident=${quoteWord(folder)}/$PPID-$1
hookline_ask() {
  set -C
  for hookline_line in ${LINE_NAMES.join(' ')} ''; do
    [ -n "$hookline_line" ] || return
    hookline_line=$hookline_resident/$hookline_line
    true >"$hookline_line.taken" && break
  done
  # Opening a FIFO both ways first cannot block. Once that is closed, a dead resident means an error, not a wait.
  command exec 3<>"$hookline_line.out" 4<"$hookline_line.out" 6<>"$hookline_line.in" 5>>"$hookline_line.in" || return
  exec 3<&- 6<&-
  trap '' PIPE
  printf '%s %s\\0' $$ "$hookline_event" >&5 || return
  # In bash, TMOUT would end the wait while the hooks still run.
  while read -r \${TMOUT:+\${BASH_VERSION:+-t86400}} hookline_kind hookline_text <&4; do
    [ "$hookline_kind" = no ] && break
    printf '%s\\n' "$hookline_text"
    [ "$hookline_kind" = answer ] && return
  done
  return 1
}`;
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
[Console]::In.ReadToEnd() | & $runtime ${quoteForPowerShell(relayPath(installation, QUICK_START))} relay $args[0] | Write-Output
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
