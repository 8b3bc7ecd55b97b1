import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { Inbox, MAX_BATCHES } from '../../src/history/inbox';
import { RunLog } from '../../src/history/runLog';
import { statePath } from '../../src/hooks/places';
import { createWorld, memorySlot } from '../support/world';

describe('the inbox', () => {
  const batch = (id, result = 'ran') => ({
    runs: [{ id, hookId: 'a', at: Date.now() - 1, agent: 'Copilot', result, exitCode: 0, ms: 1 }],
    traces: [],
  });

  it('gives each run once, also to a window that starts before it is deleted', async () => {
    const { places, folder } = createWorld();
    const log = new RunLog(memorySlot());
    const keep = async (batches) => batches.forEach(({ runs }) => runs.forEach((run) => log.add(run)));
    const inbox = new Inbox(places, folder);
    inbox.post(batch('one'));
    await assert.rejects(inbox.collect(() => Promise.reject(new Error('full'))));
    await inbox.collect(keep);
    await new Inbox(places, folder).collect(keep);
    assert.equal(log.runsOf('a').length, 1);

    log.clear();
    await new Inbox(places, folder).collect(keep);
    await inbox.collect(keep, Date.now() + 60_000);
    assert.deepEqual(
      [log.runsOf('a'), readdirSync(statePath(places, 'inbox'), { recursive: true }).length],
      [[], 1],
    );
  });

  it('is capped, and drops uneventful runs first', async () => {
    const { places, folder } = createWorld();
    const inbox = new Inbox(places, folder);
    inbox.post(batch('blocked', 'blocked'));
    for (let index = 0; index < MAX_BATCHES + 5; index++) inbox.post(batch(String(index)));
    let ids = [];
    await inbox.collect(async (batches) => void (ids = batches.map(({ runs }) => runs[0].id)));
    assert.deepEqual([ids.length, ids.includes('blocked')], [MAX_BATCHES, true]);
  });
});
