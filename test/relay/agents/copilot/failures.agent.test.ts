import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { statePath } from '../../../../src/hooks/places';
import { write } from '../../../support/scratch';
import { hooksFile, waitFor } from '../../../support/world';
import { connectedWorld } from '../../../support/connected';
import { copilot, runAgent } from '../../../support/agents';

async function touch(world, env = {}) {
  const run = await runAgent(copilot, world, [['bash', { command: 'touch ran', description: 'run' }]], {
    env,
  });
  return { ...run, ran: world.read('ran') !== undefined };
}

// With nobody to ask, Copilot refuses the call and passes the question's reason on.
describe('the real Copilot when the relay is in trouble', () => {
  it('asks after a crash, naming the repair, and works once repaired', async () => {
    const world = await connectedWorld();
    world.personal(hooksFile('PreToolUse', 'true'));
    write(statePath(world.places, 'relay'), 'cli.js', 'throw new Error("crash")');
    const { ran, seen } = await touch(world);
    assert.equal(ran, false);
    assert.match(seen, /Start VS Code/);

    await world.connection.repair();
    assert.equal((await touch(world)).ran, true);
  });

  it('asks when the ledger is damaged, naming the repair', async () => {
    const world = await connectedWorld();
    world.write('.hookline/hooks.json', hooksFile('PreToolUse', 'true'));
    await world.trust();
    writeFileSync(world.ledger.file, '{ damaged');
    const { ran, seen } = await touch(world);
    assert.equal(ran, false);
    assert.match(seen, /Reset Unreadable Trust Data/);
  });

  it('asks when a hook outlasts the deadline', async () => {
    const world = await connectedWorld();
    world.personal(hooksFile('PreToolUse', waitFor('never')));
    const { ran, seen } = await touch(world, { HOOKLINE_RELAY_DEADLINE_MS: '300' });
    assert.equal(ran, false);
    assert.match(seen, /did not finish/);
  });

  it('works as before once the extension is removed, and says so', async () => {
    const world = await connectedWorld();
    world.personal(hooksFile('PreToolUse', 'exit 2'));
    rmSync(world.extensionDir, { recursive: true });
    const { ran, shown } = await touch(world);
    assert.equal(ran, true);
    assert.match(shown, /no longer installed/);
  });
});

describe('connecting the real Copilot', () => {
  it("adds and removes only Hookline's own file", async () => {
    const world = await connectedWorld();
    world.personal(hooksFile('PreToolUse', 'exit 2'));
    const theirs = JSON.stringify({ version: 1, hooks: {} });
    const file = write(world.copilotHome, 'hooks/theirs.json', theirs);

    await world.connection.connect();
    assert.deepEqual(readdirSync(path.dirname(file)), ['hookline.json', 'theirs.json']);
    assert.equal((await touch(world)).ran, false);

    await world.connection.disconnect();
    assert.deepEqual(readdirSync(path.dirname(file)), ['theirs.json']);
    assert.equal(readFileSync(file, 'utf8'), theirs);
    assert.equal((await touch(world)).ran, true);
  });

  it('takes a large event that no hook reads', async () => {
    const world = await connectedWorld();
    const text = 'x'.repeat(300_000);
    await runAgent(copilot, world, [['create', { path: path.join(world.folder, 'big'), file_text: text }]]);
    assert.equal(world.read('big')?.length, text.length);
  });
});
