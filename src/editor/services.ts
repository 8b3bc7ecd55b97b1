import { hostname } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Slot } from '../base/values';
import { Engine } from '../engine/engine';
import { OwnFiles } from '../history/ownFiles';
import { RecentEvents } from '../history/recentEvents';
import { RunLog } from '../history/runLog';
import { Versions } from '../history/versions';
import { mentionsThread } from '../hooks/code/mentionsThread';
import { findPlaces } from '../hooks/places';
import { HelperRunner } from '../process/helperRunner';
import { notRun, type Runner } from '../process/runner';
import { AGENTS } from '../relay/agents/index';
import { Connection } from '../relay/connection';
import { Approvals } from '../trust/approvals';
import { readSettings, type Settings } from '../trust/decisions';
import { Ledger } from '../trust/ledger';
import { migrateTrust } from '../trust/migration';
import { DecisionStore } from '../trust/store';
import { Catalog } from './catalog';
import { Journaling } from './journaling';
import { LinkedFiles } from './linkedFiles';
import { RESTRICTED } from './messages';
import { unsavedIn } from './unsaved';

/** The core, set up on VS Code's storage. */
export interface Services {
  context: vscode.ExtensionContext;
  engine: Engine;
  helper: HelperRunner;
  store: DecisionStore;
  approvals: Approvals;
  catalog: Catalog;
  connections: Connection[];
  recentEvents: RecentEvents;
  runLog: RunLog;
  journaling: Journaling;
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
    [`decisions-2:${host}`, `decisions:${host}`].map((key) => slot(context.globalState, key)),
    settings(),
  );
  const helper = new HelperRunner(context.asAbsolutePath('dist/helper.js'), process.env);
  const engine = new Engine(
    places,
    store,
    unlessRestricted(helper),
    mentionsThread(context.asAbsolutePath('dist/mentions.js')),
  );
  const approvals = new Approvals(store, engine.gate, places);
  engine.ready = migrateTrust(engine, approvals, path.join(storage, 'approved'));
  const installation = {
    places,
    runtime: process.execPath,
    root: context.extensionPath,
    programDir: context.asAbsolutePath('dist'),
  };
  const connections = AGENTS.map((agent) => new Connection(agent, installation, process.env));
  const recentEvents = new RecentEvents();
  const catalog = new Catalog(engine, store, connections, recentEvents);
  engine.openFolders = () => catalog.folders;
  const runLog = new RunLog(slot(context.workspaceState, 'runs'));
  const journaling = new Journaling(engine, catalog, runLog, recentEvents);
  const versions = new Versions(path.join(storage, 'versions'));
  const ownFiles = new OwnFiles(places, versions, (file) => unsavedIn(file) !== undefined);

  context.subscriptions.push(
    catalog,
    journaling,
    new LinkedFiles(),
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
    connections,
    recentEvents,
    runLog,
    journaling,
    versions,
    ownFiles,
  };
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
    run: (...call) =>
      vscode.workspace.isTrusted ? runner.run(...call) : Promise.resolve(notRun(RESTRICTED)),
    dispose: () => runner.dispose(),
  };
}
