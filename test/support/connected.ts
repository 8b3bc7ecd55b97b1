import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { copilot } from '../../src/relay/agents/copilot/copilot';
import { Connection } from '../../src/relay/connection';
import { ROOT, scratchDir, write } from './scratch';
import { createWorld } from './world';

/** A world with Hookline installed and Copilot connected, all under paths with spaces. */
export async function connectedWorld() {
  const world = createWorld({ home: scratchDir('my home'), folder: scratchDir('my project') });
  const extensionDir = scratchDir('my hookline-1.0.0');
  write(extensionDir, 'package.json', {});
  symlinkSync(path.join(ROOT, 'dist'), path.join(extensionDir, 'dist'));
  const copilotHome = path.join(world.home, '.copilot');
  const connection = new Connection(
    copilot,
    { places: world.places, runtime: process.execPath, extensionDir },
    {},
  );
  await connection.connect();
  return Object.assign(world, { connection, copilotHome, extensionDir });
}
