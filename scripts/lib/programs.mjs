import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { findOnPath } from './paths.mjs';

const CONDA_PACKAGES = {
  'code-server': { name: 'code-server', version: '4.114.0' },
  pwsh: { name: 'powershell', version: '7' },
  'node.exe': { name: 'nodejs', version: '22', platform: 'win-64', folder: '' },
  'bash.exe': { name: 'm2-bash', version: '5', platform: 'win-64', folder: 'Library/usr/bin' },
};

/** Finds a program on PATH or in the user's cache, else installs it there. Undefined if that fails. */
export function findOrInstall(program) {
  const onPath = findOnPath(program);
  if (onPath) return onPath;

  const { name, version, platform, folder = 'bin' } = CONDA_PACKAGES[program];
  const prefix = path.join(homedir(), '.cache', 'hookline', platform ? `${name}-${platform}` : name);
  const cached = path.join(prefix, folder, program);
  if (existsSync(cached)) return cached;

  const installer = ['micromamba', 'mamba', 'conda'].map(findOnPath).find(Boolean);
  if (!installer || process.platform === 'win32') return undefined;
  console.error(`Installing ${name} ${version} from conda-forge into ${prefix}`);
  const channel = ['--override-channels', '-c', 'conda-forge', ...(platform ? ['--platform', platform] : [])];
  spawnSync(installer, ['create', '-y', '-q', '-p', prefix, ...channel, `${name}=${version}`], {
    stdio: ['ignore', process.stderr, process.stderr],
  });
  return existsSync(cached) ? cached : undefined;
}

export function requireProgram(program) {
  const found = findOrInstall(program);
  if (found) return found;
  throw new Error(`${program} is missing. Put it on PATH, or install micromamba so that it can be fetched.`);
}
