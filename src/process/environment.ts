import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';

export const WINDOWS = process.platform === 'win32';
const STANDARD_PATH = '/usr/bin:/bin';

/** These would turn an Electron app into Node, or point a hook at the editor's private channels. */
const HOST_ONLY = /^(ELECTRON_RUN_AS_NODE|NODE_CHANNEL_\w+|NODE_UNIQUE_ID|VSCODE_\w*IPC_HOOK\w*)$/;

/** What hooks inherit of `env`. */
export function inheritable(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !HOST_ONLY.test(name)));
}

/** The environment of the small system tools that the runner itself starts. */
export function systemToolEnv(): NodeJS.ProcessEnv {
  return { PATH: [STANDARD_PATH, ...searchPath(process.env)].join(':') };
}

/** Windows ignores the case of a variable's name, but a copy of its environment does not. */
export function variable(env: NodeJS.ProcessEnv, name: string): string | undefined {
  if (!WINDOWS) return env[name];
  return Object.entries(env).findLast(([key]) => key.toUpperCase() === name.toUpperCase())?.[1];
}

/** Relative entries are left out, so that a project cannot supply its own shell. */
export function searchPath(env: NodeJS.ProcessEnv): string[] {
  return (variable(env, 'PATH') ?? STANDARD_PATH).split(path.delimiter).filter((dir) => path.isAbsolute(dir));
}

export function findProgram(
  name: string,
  dirs: string[],
  ending = WINDOWS ? '.exe' : '',
): string | undefined {
  return dirs.map((dir) => path.join(dir, name + ending)).find(isProgram);
}

function isProgram(file: string): boolean {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
