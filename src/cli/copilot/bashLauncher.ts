import { quoteWord } from '../../hooks/hook';
import {
  brokenAnswer,
  extensionStem,
  relayEnvironment,
  relayPath,
  uninstalledAnswer,
  type Installation,
} from './installation';

export const LAUNCHER = 'launcher.sh';

/** What Copilot runs, in bash or in plain sh. It needs none of Hookline's files to tell an uninstall from a fault. */
export function bashCommand(event: string, installation: Installation): string {
  const { stem, wildcard } = extensionStem(installation);
  const say = (answer: string): string => `printf '%s\\n' ${quoteWord(answer)}`;
  return [
    `set -- ${quoteWord(stem)}${wildcard}/package.json`,
    `[ -e "$1" ] || { ${say(uninstalledAnswer(event, installation))}; exit 0; }`,
    // In a subshell, since sh exits with 2 on a missing or damaged file. A whole launcher never returns.
    `(set -- copilot; . ${quoteWord(relayPath(installation, LAUNCHER))}; exit 1) || ${say(brokenAnswer(event, installation))}`,
  ].join('; ');
}

/** Starts the relay for the agent that is named in `$1`. */
export function bashLauncher(installation: Installation): string {
  const variables = Object.entries(relayEnvironment(installation)).map(
    ([name, value]) => `${name}=${quoteWord(value)}`,
  );
  return `# Written by Hookline each time it starts.
runtime=${quoteWord(installation.runtime)}
# An editor update can move its program.
[ -x "$runtime" ] || runtime=node
export ${variables.join(' ')}
exec "$runtime" ${quoteWord(relayPath(installation, 'cli.js'))} relay "$1"
`;
}
