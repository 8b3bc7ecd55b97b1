import { toStoredRun } from '../../../src/history/entries';
import { RecentEvents } from '../../../src/history/recentEvents';
import { RunLog } from '../../../src/history/runLog';
import { createWorld, memorySlot } from '../../../test/support/world';

/** A chat in a trusted folder, with the listeners that the editor adds. */
export async function openWindow(folder: string, home?: string) {
  const world = createWorld({ folder, home });
  const runLog = new RunLog(memorySlot());
  const activity = new RecentEvents();
  world.engine.ran.on((run) => runLog.add(toStoredRun(run)));
  world.engine.fired.on((trace) => activity.add(trace));
  if (world.hooks().length > 0) await world.trust();
  const session = await world.session();

  return {
    session,
    activity,
    close: world.dispose,
    /** Times one event, and checks that exactly this many hooks ran and succeeded. */
    async time(event, hooks: number): Promise<number> {
      const start = performance.now();
      const { runs, decision } = await session.fire(event);
      const ms = performance.now() - start;
      if (decision !== 'proceed' || runs.length !== hooks || runs.some((run) => run.exitCode !== 0))
        throw new Error(`Expected ${hooks} clean runs, and got "${decision}" with ${JSON.stringify(runs)}.`);
      return ms;
    },
  };
}
