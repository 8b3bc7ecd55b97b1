import { execFile, spawn } from 'node:child_process';
import { copyFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

const START_TIMEOUT_MS = 60_000;

/**
 * Installs a .vsix and some extension folders into the profile, and serves it on a free loopback port.
 * Without a password, no login is asked for.
 */
export async function startCodeServer({ program, profile, vsix, extensions, password, restricted, env }) {
  const options = {
    cwd: profile.dir,
    env: {
      ...profile.env,
      // conda-forge's launcher needs the Node.js that sits beside it.
      PATH: [path.dirname(program), profile.env.PATH].join(path.delimiter),
      EXTENSIONS_GALLERY: '{}',
      ...(password && { PASSWORD: password }),
      ...env,
    },
  };
  await install(program, profile, vsix, extensions, options);

  const args = [
    ...profile.args,
    ...['--bind-addr', '127.0.0.1:0', '--auth', password ? 'password' : 'none'],
    ...['--disable-telemetry', '--disable-update-check', '--disable-proxy', '--ignore-last-opened'],
    ...(restricted ? [] : ['--disable-workspace-trust']),
  ];
  // In a process group of its own, so that one signal also ends its extension hosts.
  const server = spawn(program, args, { ...options, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = new Promise((resolve) => server.once('exit', resolve).once('error', resolve));
  const kill = () => killGroup(server.pid);
  process.prependListener('exit', kill);
  const stop = async () => {
    process.off('exit', kill);
    kill();
    await exited;
  };

  try {
    const origin = `http://127.0.0.1:${await listeningPort(server)}`;
    return { addressOf: (target) => `${origin}/?${queryFor(target)}`, exited, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function install(program, profile, vsix, folders, options) {
  // The editor loads only what this list names. Installing the .vsix adds to it.
  const list = folders.map((folder) => copyExtension(folder, profile.extensions));
  writeFileSync(path.join(profile.extensions, 'extensions.json'), JSON.stringify(list));
  // conda-forge's launcher splits arguments at spaces, which the original path may hold.
  const copy = path.join(profile.dir, 'extension.vsix');
  copyFileSync(vsix, copy);
  await promisify(execFile)(program, [...profile.args, '--install-extension', copy], options);
}

function copyExtension(folder, extensionsDir) {
  const { publisher, name, version } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const id = `${publisher}.${name}`;
  const relativeLocation = `${id}-${version}`;
  const target = path.join(extensionsDir, relativeLocation);
  cpSync(folder, target, { recursive: true });
  return { identifier: { id }, version, relativeLocation, location: { scheme: 'file', path: target } };
}

function listeningPort(server) {
  return new Promise((resolve, reject) => {
    let output = '';
    const fail = (what) => reject(new Error(`code-server ${what}:\n${output}`));
    const read = (chunk) => {
      output = (output + chunk).slice(-10_000);
      const port = /listening on http:\/\/127\.0\.0\.1:(\d+)\//.exec(output)?.[1];
      if (port) resolve(port);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.once('error', reject).once('exit', () => fail('ended before it was ready'));
    setTimeout(fail, START_TIMEOUT_MS, 'did not start in time').unref();
  });
}

function queryFor(target) {
  if (!target) return 'ew=true';
  const kind = target.endsWith('.code-workspace') ? 'workspace' : 'folder';
  return `${kind}=${encodeURIComponent(target).replaceAll('%2F', '/')}`;
}

function killGroup(pid) {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // It has already ended.
  }
}
