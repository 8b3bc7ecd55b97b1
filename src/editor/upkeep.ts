import type * as vscode from 'vscode';
import { sweepSessions } from '../hooks/sessionFiles';
import { hooksOf } from '../hooks/sources/group';
import type { Services } from './services';

/** Background chores that nobody waits for. */
export function startUpkeep({ catalog, engine, helper, store }: Services): vscode.Disposable {
  void sweepSessions(engine.places);
  return catalog.changed.on(() => {
    // A disk that fails is reported by the next decision that the user makes.
    store.reconcile().catch(() => undefined);
    const judge = engine.gate.now();
    const mayRun = catalog
      .groups()
      .some((group) => hooksOf(group).length > 0 && judge.trustOf(group) === 'trusted');
    if (mayRun && judge.decisions.runHooks) helper.prestart();
  });
}
