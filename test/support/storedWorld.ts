import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import path from 'node:path';
import { ownFile, OwnFiles } from '../../src/history/ownFiles';
import { Versions } from '../../src/history/versions';
import { scratchDir, write } from './scratch';
import { createWorld } from './world';

/** Stands in for a value of VS Code's state that outlives the process. */
export function fileSlot(file: string) {
  let value = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
  return {
    get: () => value,
    set: async (next) => {
      const text = JSON.stringify(next);
      value = JSON.parse(text);
      renameSync(write(path.dirname(file), `${path.basename(file)}.${process.pid}`, text), file);
    },
  };
}

/** A window with everything that it stores on disk, so that another process can take over from it. */
export function storedWorld(home = scratchDir('home'), folder = scratchDir('project')) {
  const [profile, oldProfile] = ['profile-2.json', 'profile.json'].map((name) =>
    fileSlot(path.join(home, name)),
  );
  const world = createWorld({ home, folder, profile, oldProfile });
  const versions = new Versions(path.join(home, 'storage/versions'));
  const own = ownFile(world.places, folder);
  return Object.assign(world, {
    versions,
    own,
    files: new OwnFiles(world.places, versions, () => false),
    /** The content of each version of the folder's own file, newest first. */
    kept: async () =>
      Promise.all(
        (await versions.list(own.path)).map(async (at) => `${await versions.contentOf(own.path, at)}`),
      ),
  });
}

/** Every file and folder under `dir`, from there. */
export function treeOf(dir: string) {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' }).sort();
}
