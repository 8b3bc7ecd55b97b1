import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { agentCalled } from '../../src/relay/agents/index';
import { Connection } from '../../src/relay/connection';
import { AGENTS_PATH } from './agents';
import { ROOT, scratchDir, write } from './scratch';
import { createWorld } from './world';

/** A world with Hookline installed, all under paths with spaces. */
export function installedWorld(id = 'copilot', { home = scratchDir('my home'), settings = {} } = {}) {
  const world = createWorld({ home, folder: scratchDir('my project'), settings, env: { PATH: AGENTS_PATH } });
  const root = scratchDir('my hookline-1.0.0');
  write(root, 'package.json', {});
  symlinkSync(path.join(ROOT, 'dist'), path.join(root, 'dist'));
  const runtime = path.join(scratchDir('my editor'), 'code');
  symlinkSync(process.execPath, runtime);
  const installation = { places: world.places, runtime, root, programDir: path.join(ROOT, 'dist') };
  const connection = new Connection(agentCalled(id), installation, world.env);
  return Object.assign(world, { connection, installation });
}

/** The same with one agent connected. */
export async function connectedWorld(...options: Parameters<typeof installedWorld>) {
  const world = installedWorld(...options);
  await world.connection.connect();
  await world.store.reconcile();
  return world;
}
