import { homedir } from 'node:os';
import path from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import spawn from 'cross-spawn';
import { ROOT } from './paths.mjs';

/** What a window needs from the user's environment to reach the screen, and Windows to start at all. */
const SESSION_VARIABLES =
  /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|XDG_SESSION_TYPE|DBUS_SESSION_BUS_ADDRESS|TMPDIR|TE?MP|SystemRoot|SystemDrive|windir|ComSpec|PATHEXT|ProgramFiles)$/i;

/** The path of a downloaded VS Code. */
export async function downloadVSCode() {
  try {
    return await downloadAndUnzipVSCode({ cachePath: path.join(ROOT, '.vscode-test') });
  } catch (cause) {
    throw new Error(`VS Code could not be downloaded (${cause.message}). That needs internet access.`, {
      cause,
    });
  }
}

/** Starts desktop VS Code on the profile, with the given extension folders loaded. */
export function startDesktop({ program, profile, extensions, args, env }) {
  const session = Object.entries(process.env).filter(([name]) => SESSION_VARIABLES.test(name));
  const child = spawn(
    program,
    [
      ...profile.args,
      ...extensions.map((folder) => `--extensionDevelopmentPath=${folder}`),
      ...['--disable-workspace-trust', '--skip-welcome', '--skip-release-notes'],
      // The scratch home has no keychain.
      '--use-inmemory-secretstorage',
      // Electron refuses to start as root with its sandbox on.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      ...args,
    ],
    {
      stdio: ['ignore', 'inherit', 'inherit'],
      env: {
        // X11 looks for this file in the home folder, which is about to change.
        XAUTHORITY: path.join(homedir(), '.Xauthority'),
        ...Object.fromEntries(session),
        ...profile.env,
        USERPROFILE: profile.home,
        APPDATA: path.join(profile.home, 'AppData', 'Roaming'),
        ...env,
      },
    },
  );
  const exited = new Promise((resolve, reject) => child.once('exit', resolve).once('error', reject));
  return { exited };
}
