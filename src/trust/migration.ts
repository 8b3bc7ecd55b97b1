import { cp } from 'node:fs/promises';
import type { Places } from '../hooks/places';
import { startedScripts } from '../hooks/shell/scripts';
import { folderOfKey, hooksOf, pluginRootOf } from '../hooks/sources/group';
import type { Loader } from '../hooks/sources/loader';
import type { Approvals } from './approvals';
import type { CheckedScript } from './code/approved';
import type { Gate } from './gate';

/**
 * Format 1 watched only the scripts that a command starts. Whoever trusted a hook then stays trusted:
 * the rest of its code is approved as it is now, once. What was waiting for approval still waits.
 */
export async function migrateTrust(
  { gate, loader, places: { home } }: { gate: () => Gate; loader: Loader; places: Places },
  approvals: Approvals,
  /** Where the editor kept approved content, out of a terminal's reach. */
  oldContents?: string,
): Promise<void> {
  // Without it, a change is shown whole instead of as a diff.
  if (oldContents)
    await cp(oldContents, approvals.blobs.folder, { recursive: true, force: false }).catch(() => undefined);
  const { decisions } = gate();
  if (!decisions.awaitsMigration) return;
  const approvedIn = [...decisions.scriptNames.keys()].flatMap((key) => folderOfKey(key) ?? []);
  const adopted: CheckedScript[] = [];
  for (const folder of new Set([undefined, ...decisions.folders, ...approvedIn])) {
    const hooks = loader
      .groups(folder)
      .flatMap((group) => (gate().trustOf(group) === 'trusted' ? hooksOf(group) : []));
    await gate().look(hooks, [folder]);
    for (const placed of hooks) {
      const { hook, group } = placed;
      const surroundings = { cwd: group.folder ?? folder ?? home, home, pluginRoot: pluginRootOf(group) };
      const started = new Set(startedScripts(hook, surroundings).map(({ path }) => path));
      const scripts = gate().scriptsOf(placed, folder);
      const owners = scripts.flatMap(({ path, approved, owner }) =>
        approved && started.has(path) ? owner : [],
      );
      for (const script of scripts) {
        const wasLetIn = decisions.grant(script.owner) !== undefined || owners.includes(script.owner);
        if (wasLetIn && script.state === 'new' && !started.has(script.path) && !script.fault)
          adopted.push(script);
      }
    }
  }
  // If that cannot be stored, the code waits for approval, and the next start tries again.
  await approvals.adopt(adopted).catch(() => undefined);
}
