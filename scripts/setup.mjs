// Installs the dependencies when needed, then builds. Imports only Node's own modules: it runs first.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);

function readJson(file) {
  try {
    return JSON.parse(readFileSync(new URL(file, root), 'utf8'));
  } catch {
    return undefined;
  }
}

/** npm records what it installed in node_modules. Optional packages may be for other platforms. */
function matchesLockfile() {
  const wanted = readJson('package-lock.json')?.packages;
  const installed = readJson('node_modules/.package-lock.json')?.packages;
  if (!wanted || !installed) return false;
  return Object.entries(wanted).every(
    ([name, { version, optional }]) =>
      name === '' || (installed[name] ? installed[name].version === version : optional),
  );
}

function run(command) {
  // On Windows npm is a .cmd file, which only a shell starts.
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

// npm also runs this to prepare a package from git, and then passes on its own --global and --dry-run.
const LOCALLY = '--prefix . --global=false --location=project --dry-run=false --ignore-scripts';
if (!matchesLockfile()) run(`npm ci ${LOCALLY} --include=dev --no-audit --no-fund`);
run('node esbuild.mjs');
