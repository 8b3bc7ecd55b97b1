// Installs the real agents that the agent tests and the benchmark run, unless they are there already.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const peers = new URL('../test/peers/', import.meta.url);

function manifest(folder) {
  const file = new URL(`${folder}/package.json`, peers);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
}

const installed = Object.entries(manifest('.').dependencies).every(
  ([name, version]) => manifest(`node_modules/${name}`).version === version,
);
if (!installed) {
  // Their programs come in platform packages, so no install script is needed.
  const command = 'npm ci --ignore-scripts --no-audit --no-fund';
  process.exitCode = spawnSync(command, { cwd: peers, shell: true, stdio: 'inherit' }).status ?? 1;
}
