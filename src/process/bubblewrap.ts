import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { isInside, realPath } from '../base/paths';
import type { Command } from './command';
import { findProgram, searchPath } from './environment';
import type { Confinement } from './runner';

/** These hold other programs' sockets, and a read-only mount does not stop a connection to one. */
const HIDDEN = ['/run', '/var/run', '/tmp', '/var/tmp', '/dev/shm'];
const SYSTEM_DIRS = ['/usr/bin', '/bin'];

const ISOLATION = [
  ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
  ...['--unshare-pid', '--unshare-ipc', '--die-with-parent'],
  // Root would otherwise keep the right to mount everything writable again.
  ...['--cap-drop', 'ALL'],
];

interface Mount {
  target: string;
  /** Without one, the target is an empty folder in memory. */
  source?: string;
}

export function inBubblewrap(command: Command, cwd: string, confinement: Confinement): Command {
  const { env } = command;
  const readable = [cwd, ...confinement.readable, ...searchPath(env), '/etc/resolv.conf'];
  const mounts = mountsFor([...HIDDEN, env.TMPDIR ?? ''], readable);
  // A project that is /tmp itself takes that folder's place.
  const temp = isHidden(realPath('/tmp'), mounts) ? '/tmp' : '/dev/shm';
  return {
    program: findBubblewrap(env, confinement.projects),
    args: [
      ...ISOLATION,
      ...mounts.flatMap(({ source, target }) =>
        source ? ['--ro-bind', source, target] : ['--tmpfs', target],
      ),
      ...confinement.writable.flatMap((file) => ['--bind', realPath(file), realPath(file)]),
      ...['--chdir', cwd, '--', command.program, ...command.args],
    ],
    env: { ...env, TMPDIR: temp, TMP: temp, TEMP: temp },
  };
}

/** A project that supplied its own bwrap would decide what the sandbox allows. */
function findBubblewrap(env: NodeJS.ProcessEnv, projects: string[]): string {
  const dirs = searchPath(env);
  const isOutsideProjects = (dir: string): boolean =>
    [dir, realPath(dir), realPath(path.join(dir, 'bwrap'))].every(
      (place) => !projects.some((project) => isInside(project, place)),
    );
  const program =
    findProgram(
      'bwrap',
      dirs.filter((dir) => SYSTEM_DIRS.includes(dir)),
    ) ?? findProgram('bwrap', dirs.filter(isOutsideProjects));
  if (!program) throw new Error('bwrap was not found on PATH, outside the project.');
  return program;
}

/** Outer folders come first, so that the innermost mount decides what a path shows. */
function mountsFor(hidden: string[], readable: string[]): Mount[] {
  const covers = existing(hidden)
    .map((folder) => ({ target: realPath(folder) }))
    .filter(({ target }) => target !== '/');
  const windows = existing(readable).flatMap((place) => {
    const source = realPath(place);
    return [source, ...linkChain(path.resolve(place))].map((target) => ({ source, target }));
  });
  const wanted: Mount[] = [...covers, ...windows].sort((a, b) => a.target.length - b.target.length);

  const mounts: Mount[] = [];
  for (const mount of wanted) if (!mount.source || isHidden(mount.target, mounts)) mounts.push(mount);
  return mounts;
}

/** Any link on the way may lie in a hidden folder, as those behind resolv.conf do. */
function linkChain(place: string): string[] {
  const folder = realPath(path.dirname(place));
  const here = path.join(folder, path.basename(place));
  const isLink = lstatSync(here, { throwIfNoEntry: false })?.isSymbolicLink();
  return [place, here, ...(isLink ? linkChain(path.resolve(folder, readlinkSync(here))) : [])];
}

function isHidden(place: string, mounts: Mount[]): boolean {
  const innermost = mounts.findLast(({ target }) => isInside(target, place));
  return innermost !== undefined && !innermost.source;
}

function existing(places: string[]): string[] {
  return [...new Set(places)].filter((place) => path.isAbsolute(place) && existsSync(place));
}
