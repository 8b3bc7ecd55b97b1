import path from 'node:path';
import { statePath, type Places } from '../../hooks/places';

/** Where the parts of the relay come from, and where Copilot looks for it. */
export interface Installation {
  places: Places;
  copilotHome: string;
  /** Node.js, or the editor's own program, which can act as Node.js. */
  runtime: string;
  extensionDir: string;
}

export function relayPath({ places }: Pick<Installation, 'places'>, name = ''): string {
  return statePath(places, 'relay', name);
}

/** While anything waits here for a session, every event goes through the whole relay. */
export function pendingFolder(places: Places): string {
  return relayPath({ places }, 'pending');
}

/** The extension's folder without its version, and whether it had one. An update changes only the version. */
export function extensionStem({ extensionDir }: Installation): { stem: string; wildcard: string } {
  const name = path.basename(extensionDir).replace(/(?<=-)\d+\.\d+\.\d+.*$/, '');
  const stem = path.join(path.dirname(extensionDir), name);
  return { stem, wildcard: stem === extensionDir ? '' : '[0-9]*' };
}

/** The variables that make the relay read what the editor reads, whatever Copilot's environment is. */
export function relayEnvironment({ places }: Installation): Record<string, string> {
  return {
    ELECTRON_RUN_AS_NODE: '1',
    HOOKLINE_HOME: places.hooklineHome,
    CLAUDE_CONFIG_DIR: places.claudeHome,
  };
}

export function hooksFilePath({ copilotHome }: Installation): string {
  return path.join(copilotHome, 'hooks', 'hookline.json');
}

/** What Copilot is told when the relay cannot run. Only a tool call can be put to the user. */
export function brokenAnswer(event: string, installation: Installation): string {
  const message = `Hookline's relay could not run, so your hooks did not check this. Start VS Code, which repairs it, or delete ${hooksFilePath(installation)} to go on without Hookline.`;
  return JSON.stringify(
    event === 'PreToolUse'
      ? { permissionDecision: 'ask', permissionDecisionReason: message }
      : { type: 'progress', message },
  );
}

/** Said once a session after an uninstall, which otherwise leaves Copilot as it was before. */
export function uninstalledAnswer(event: string, installation: Installation): string {
  const message = `Hookline is no longer installed, so it runs no hooks here. You can delete ${hooksFilePath(installation)}.`;
  return JSON.stringify(event === 'SessionStart' ? { type: 'progress', message } : {});
}
