import { hostname } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { Connection } from '../cli/copilot/connection';
import { Blobs } from '../history/blobs';
import { OwnFiles } from '../history/ownFiles';
import { RunLog } from '../history/runLog';
import type { Slot } from '../history/slot';
import { toStoredRun } from '../history/toStoredRun';
import { Versions } from '../history/versions';
import { Engine } from '../hooks/engine';
import { realPath } from '../hooks/paths';
import { findPlaces } from '../hooks/places';
import { HelperRunner } from '../hooks/process/helperRunner';
import type { Runner } from '../hooks/process/runner';
import { notRun } from '../hooks/process/results';
import { Approvals } from '../trust/approvals';
import { readSettings, type Settings } from '../trust/decisions';
import { Ledger } from '../trust/ledger';
import { DecisionStore } from '../trust/store';
import { Activity } from './activity';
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
  copilot: Connection;
  activity: Activity;
  runLog: RunLog;
  versions: Versions;
  ownFiles: OwnFiles;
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
  const copilot = new Connection({
    places,
    copilotHome: process.env.COPILOT_HOME || path.join(places.home, '.copilot'),
    runtime: process.execPath,
    extensionDir: context.extensionPath,
  });
  const catalog = new Catalog(engine, store, copilot);
  const activity = new Activity();
  const runLog = new RunLog(slot(context.workspaceState, 'runs'));
  const versions = new Versions(path.join(storage, 'versions'));
  const ownFiles = new OwnFiles(places, versions, isDirty);

  context.subscriptions.push(
    catalog,
    engine.ran.on((run) => runLog.add(toStoredRun(run))),
    engine.fired.on((trace) => activity.add(trace)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('hookline')) store.useSettings(settings());
    }),
  );
  return {
    context,
    engine,
    helper,
    store,
    approvals,
    catalog,
    copilot,
    activity,
    runLog,
    versions,
    ownFiles,
  };
}

function settings(): Settings {
  const configuration = vscode.workspace.getConfiguration('hookline');
  return readSettings((name) => configuration.get(name));
}

function isDirty(realFile: string): boolean {
  return vscode.workspace.textDocuments.some(
    (document) => document.isDirty && realPath(document.uri.fsPath) === realFile,
  );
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
