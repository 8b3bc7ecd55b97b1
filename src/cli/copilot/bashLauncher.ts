import path from 'node:path';
import { quoteWord } from '../../hooks/hook';
import type { Source } from '../../hooks/sources/group';
import { sourcesFor } from '../../hooks/sources/table';
import { LEDGER_START, ledgerPath } from '../../trust/ledger';
import {
  brokenAnswer,
  extensionStem,
  pendingFolder,
  relayEnvironment,
  relayPath,
  uninstalledAnswer,
  type Installation,
} from './installation';

export const LAUNCHER = 'launch.sh';

/** What Copilot runs. It needs none of Hookline's files to tell an uninstall from a fault. */
export function bashCommand(event: string, installation: Installation): string {
  const { stem, wildcard } = extensionStem(installation);
  const say = (answer: string): string => `printf '%s\\n' ${quoteWord(answer)}`;
  return [
    `set -- ${quoteWord(stem)}${wildcard}/package.json`,
    `[ -e "$1" ] || { ${say(uninstalledAnswer(event, installation))}; exit 0; }`,
    `. ${quoteWord(relayPath(installation, LAUNCHER))} && relay ${event} || ${say(brokenAnswer(event, installation))}`,
  ].join('; ');
}

/** Sourced by that command. With shell built-ins alone it finds out whether Node.js is needed, and errs towards yes. */
export function bashLauncher(installation: Installation): string {
  const { places, runtime } = installation;
  const sources = sourcesFor(places, path.parse(places.home).root);
  const pathsOf = (...kinds: Source['kind'][]): string =>
    sources
      .filter(({ kind }) => kinds.includes(kind))
      .flatMap(({ kind, path: root, files, directory }) => {
        const locate = (name: string): string =>
          kind === 'folder' ? `"$dir"/${name}` : quoteWord(path.join(root, name));
        return [
          ...files.map(({ name }) => locate(name)),
          ...(directory ? [`${locate(directory.name)}/*`] : []),
        ];
      })
      .join(' ');
  const variables = Object.entries(relayEnvironment(installation)).map(
    ([name, value]) => `${name}=${quoteWord(value)}`,
  );

  return `# Written by Hookline each time it starts. Copilot's hook commands source it.

# Takes the start of the payload, and from it the tool's name. Edit is left out, as it may stand for Read or Write.
peek() {
  local LC_ALL=C pattern='^[{][^{]*"tool_name":"(Bash|Read|Write|Grep|Glob)"'
  IFS= read -r -d '' -n 600 head
  [[ $head =~ $pattern ]] && tool=:\${BASH_REMATCH[1]}
}

# Whether a hook that needs no trust, or one that is trusted, may be listening for the event.
has_hooks() {
  local LC_ALL=C file text ledger=${quoteWord(ledgerPath(places))} name=\${1//Tool/.?Tool.?}
  name=\${name//Prompt/.?Prompt.?}
  name=\${name//Session/Session.?}
  name=\${name//Failure/.?Failure}
  for file in ${quoteWord(pendingFolder(places))}/*; do [ -e "$file" ] && return; done
  if [ -e "$ledger" ]; then
    IFS= read -r text <"$ledger" && [[ $text == ${quoteWord(LEDGER_START)}*'",' ]] || return 0
    # A command that fails arrives as PostToolUse.
    [[ $text == *"$1$tool"* || $text == *"$1Failure$tool"* ]] && return
  fi
  shopt -s nocasematch
  for file in ${pathsOf('managed', 'personal')}; do
    [ -e "$file" ] || [ -L "$file" ] || continue
    [ -f "$file" ] && [ -r "$file" ] || return 0
    # read succeeds only at a NUL, as in UTF-16. An escape could spell the name too.
    IFS= read -r -d '' text <"$file" && return
    [[ $text =~ $name || $text == *'\\u00'[4-7]* ]] && return
  done
  return 1
}

# Withheld hooks and broken files are reported when a session starts, so then any hooks file counts.
has_files() {
  local file dir=$PWD
  for file in ${pathsOf('managed', 'personal', 'tool')}; do [ -e "$file" ] && return; done
  while :; do
    for file in ${pathsOf('folder')}; do [ -e "$file" ] && return; done
    [ -n "$dir" ] || return 1
    dir=\${dir%/*}
  done
}

relay() {
  local head= tool=
  [[ $1 == *Tool* ]] && peek
  has_hooks "$1" || { [ "$1" = SessionStart ] && has_files; } || return 0
  local runtime=${quoteWord(runtime)}
  # An editor update can move its program.
  [ -x "$runtime" ] || runtime=node
  { printf %s "$head"; command -p cat; } |
    ${variables.join(' ')} "$runtime" ${quoteWord(relayPath(installation, 'cli.js'))} relay copilot
}
`;
}
