// Connections in states that Connect does not leave them in.
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { cli } from '../support/cli';
import { connectedWorld } from '../support/connected';
import { hooksFile } from '../support/world';

describe('doctor', () => {
  const report = async (world) => (await cli(world, ['doctor'])).stdout;

  it('says when there is nothing to hold, and speaks of trust only when that would help', async () => {
    const world = await connectedWorld();
    assert.match(await report(world), /No hooks or rules were found/);
    world.write('.hookline/hooks.json', '{');
    assert.match(await report(world), /Not every guard and rule is in force\.\n$/);
    world.write('.hookline/hooks.json', hooksFile('PreToolUse', 'true'));
    assert.match(await report(world), /"hookline trust" reviews/);
  });

  it('finds a connection that has lost an event', async () => {
    const world = await connectedWorld();
    const { file } = world.connection;
    writeFileSync(file, readFileSync(file, 'utf8').replace('"PreToolUse"', '"Other"'));
    assert.match(await report(world), /does not pass every event/);
  });

  it('finds a connection whose installation is gone', async () => {
    const world = await connectedWorld();
    world.personal({ permissions: { deny: ['Read(.env)'] } });
    assert.match(await report(world), /Every guard and rule is in force/);
    rmSync(path.join(world.installation.root, 'package.json'));
    assert.match(await report(world), /is gone from[^]*NOT IN FORCE in Copilot/);
  });
});

describe('disconnect', () => {
  it("removes Codex's copy of the plugin after Hookline's own files were deleted", async () => {
    const { connection, home } = await connectedWorld('codex');
    rmSync(path.join(home, '.codex/hookline'), { recursive: true });
    assert.equal(connection.connected, true);
    await connection.disconnect();
    assert.equal(connection.connected, false);
    assert.doesNotMatch(readFileSync(path.join(home, '.codex/config.toml'), 'utf8'), /hookline/);
  });
});
