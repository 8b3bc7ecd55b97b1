import { hostname } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { Blobs } from '../history/blobs';
import { Engine } from '../hooks/engine';
import { findPlaces } from '../hooks/places';
import { HelperRunner } from '../hooks/process/helperRunner';
import type { Runner } from '../hooks/process/runner';
import { notRun } from '../hooks/run/execute';
import { Approvals } from '../trust/approvals';
import { readSettings, type Settings } from '../trust/decisions';
import { Ledger } from '../trust/ledger';
import { DecisionStore, type Slot } from '../trust/store';
import { Catalog } from './catalog';

export const RESTRICTED = 'This window is in Restricted Mode, so Hookline runs neither hooks nor its agent.';

/** The core, set up on VS Code's storage. */
export interface Services {
  context: vscode.ExtensionContext;
  engine: Engine;
  helper: HelperRunner;
  store: DecisionStore;
  approvals: Approvals;
  catalog: Catalog;
}

export function createServices(context: vscode.ExtensionContext): Services {
  const places = findPlaces(process.env);
  const storage = context.globalStorageUri.fsPath;
  // The profile lives on the client, and the same path means another folder on each host.
  const host = vscode.env.remoteName ? `${vscode.env.remoteName}:${hostname()}` : 'local';
  const store = new DecisionStore(
    new Ledger(places),
    slot(context.globalState, `decisions:${host}`),
    settings(),
  );
  const helper = new HelperRunner(context.asAbsolutePath('dist/helper.js'), process.env);
  const engine = new Engine(places, store, unlessRestricted(helper));
  const approvals = new Approvals(store, engine.gate, new Blobs(path.join(storage, 'approved')));
  const catalog = new Catalog(engine, store);

  context.subscriptions.push(
    catalog,
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('hookline')) store.useSettings(settings());
    }),
  );
  return { context, engine, helper, store, approvals, catalog };
}

function settings(): Settings {
  const configuration = vscode.workspace.getConfiguration('hookline');
  return readSettings((name) => configuration.get(name));
}

function slot(memento: vscode.Memento, key: string): Slot {
  return { get: () => memento.get(key), set: (value) => memento.update(key, value) };
}

/** Every process starts here, so no adapter can forget Restricted Mode. */
function unlessRestricted(runner: Runner): Runner {
  return {
    run: (job, signal) =>
      vscode.workspace.isTrusted ? runner.run(job, signal) : Promise.resolve(notRun(RESTRICTED)),
    dispose: () => runner.dispose(),
  };
}
