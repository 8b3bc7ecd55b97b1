import { cp, readFile, rename, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { namesIn, writePrivate } from '../base/files';
import { withLock } from '../base/lock';
import { isInside } from '../base/paths';
import { type Installation, relayPath } from './launcher';

/** What Electron loads from its own folder when it acts as Node.js. */
const LOADED = /\.(so(\.\d+)*|bin|dat)$/;

/**
 * The programs that the launcher tries, in order. An AppImage is only mounted while it runs, and the files of a
 * Flatpak are only seen from inside it, so such an editor's program is copied. It may lack a library outside,
 * which is why `node` then comes first.
 */
export async function lastingRuntimes(installation: Installation, env: NodeJS.ProcessEnv): Promise<string[]> {
  const { runtime } = installation;
  const mounts = [env.APPDIR, env.FLATPAK_ID && '/app'];
  if (!mounts.some((mount) => mount && isInside(mount, runtime))) return [runtime, 'node'];
  const folder = relayPath(installation, `runtime-${path.basename(runtime)}`);
  // Without the copy there may still be a `node`, and if not, the launcher says that it cannot run.
  await withLock(folder, () => copyRuntime(runtime, folder)).catch(() => undefined);
  return ['node', path.join(folder, path.basename(runtime))];
}

async function copyRuntime(runtime: string, folder: string): Promise<void> {
  const { size, mtimeMs } = await stat(runtime);
  const stamp = `${size} ${mtimeMs}`;
  const names = namesIn(path.dirname(runtime)).filter(
    (name) => name === path.basename(runtime) || LOADED.test(name),
  );
  const present = namesIn(folder);
  const noted = await readFile(path.join(folder, 'stamp'), 'utf8').catch(() => undefined);
  if (noted === stamp && names.every((name) => present.includes(name))) return;

  // The old copy serves until the new one is whole.
  const next = `${folder}.new`;
  try {
    await writePrivate(path.join(next, 'stamp'), stamp);
    for (const name of names)
      await cp(path.join(path.dirname(runtime), name), path.join(next, name), { dereference: true });
    await rm(folder, { recursive: true, force: true });
    await rename(next, folder);
  } finally {
    await rm(next, { recursive: true, force: true });
  }
}
