// What counts as code, by its name.
import path from 'node:path';

const SHELL = /\.(sh|bash|zsh|ksh|fish|psm?1|bat|cmd)$/i;
const OTHER_CODE =
  /\.([cm]?[jt]s|[jt]sx|py[cwz]?|rb|p[lm]|php|lua|go|rs|java|kts?|cs|swift|dart|exs?|r|jl|nu|clj|bb|tcl|[g]?awk|jq|sed|mk|applescript|scpt|vbs|exe|dll|so|dylib|node|wasm|jar)$/i;

const INSTALLED = /^(node_modules|\.?venv|site-packages|\.git|__pycache__)$/;
/** Hooks keep copies of the project's files in such folders. One that imports from there still has that file watched. */
const WRITTEN = /^[._]?([\w-]*[_-])?(logs?|caches?|te?mp|backups?|checkpoints|snapshots)$/i;
const HOOK_DIRECTORY = /^\.(claude|hookline|craft|dynamo|codex|gemini|cursor)$|hooks$/i;
const SECRETS = /\.env(rc)?(\.[^/]*)?$|(secrets?|credentials)(\.sh)?$/i;
const TEST_FILE = /(^|\/)(tests?|specs?|__tests__)\/|(^|\/)test[_.][^/]*$|[._](test|spec)\.\w+$/;

export function hasCodeName(file: string): boolean {
  return SHELL.test(file) || OTHER_CODE.test(file);
}

/** Only its content can tell whether it is code. */
export function hasBareName(file: string): boolean {
  return path.extname(file) === '';
}

/** Undefined if neither the name nor the first line tells. */
export function isShellCode(file: string, text: string): boolean | undefined {
  if (hasCodeName(file)) return SHELL.test(file);
  return text.startsWith('#!') ? /^.*sh\b/.test(text) : undefined;
}

export function holdsNoCode(folderName: string): boolean {
  return INSTALLED.test(folderName) || WRITTEN.test(folderName);
}

/** These take a name from the folder's root, with forward slashes. */
export function isInstalled(name: string): boolean {
  return name.split('/').some((part) => INSTALLED.test(part));
}

export function isTest(name: string): boolean {
  return TEST_FILE.test(name);
}

export function holdsSecrets(name: string): boolean {
  return SECRETS.test(name);
}

/** The outermost hook directory that holds the file. `src/hooks` is React's. */
export function hookDirectoryOf(name: string): string | undefined {
  const parts = name.split('/').slice(0, -1);
  const index = parts.findIndex((part, at) => HOOK_DIRECTORY.test(part) && parts[at - 1] !== 'src');
  return index < 0 || isInstalled(name) ? undefined : parts.slice(0, index + 1).join('/');
}
