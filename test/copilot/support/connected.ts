import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { Connection } from '../../../src/cli/copilot/connection';
import { ROOT, scratchDir, write } from '../../support/scratch';
import { createWorld } from '../../support/world';

/** A world with Hookline installed and Copilot connected, all under paths with spaces. */
export async function connectedWorld() {
  const world = createWorld({ home: scratchDir('my home'), folder: scratchDir('my project') });
  const extensionDir = scratchDir('my hookline-1.0.0');
  write(extensionDir, 'package.json', {});
  symlinkSync(path.join(ROOT, 'dist'), path.join(extensionDir, 'dist'));
  const copilotHome = path.join(world.home, '.copilot');
  const connection = new Connection({
    places: world.places,
    copilotHome,
    runtime: process.execPath,
    extensionDir,
  });
  await connection.connect();
  return Object.assign(world, { connection, copilotHome, extensionDir });
}
