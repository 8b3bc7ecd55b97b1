// First, since the editor's modules need it.
import { openFolder, shown } from './vscodeStandIn';
import { RunLog } from '../../src/history/runLog';
import { memorySlot } from '../../test/support/world';
import { Signal } from '../../src/base/signal';
import { RecentEvents } from '../../src/history/recentEvents';
import { Catalog } from '../../src/editor/catalog';
import { Squiggles } from '../../src/editor/squiggles';
import { Feed } from '../../src/editor/panel/feed';
import { reviewView } from '../../src/editor/panel/reviewView';
import { showStatusBar } from '../../src/editor/statusBar';
import { askByNotification } from '../../src/editor/trust/notifier';
import { awaitsApproval } from '../../src/trust/review';
import type { Measure } from '../stats';
import type { Project } from './project';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../test/support/scratch';
import { longestStall, time } from './timing';

/** What the extension host does with the panel open. VS Code's own work is left out. */
export async function editorWork(project: Project): Promise<Measure[]> {
  const { engine, store, approvals, label, size } = project;
  openFolder(project.folder);
  const recentEvents = new RecentEvents();
  const catalog = new Catalog(engine, store, [], recentEvents);
  const runLog = new RunLog(memorySlot());
  const services = {
    engine,
    store,
    approvals,
    catalog,
    connections: [],
    recentEvents,
    runLog,
    journaling: { changed: new Signal() },
    versions: { changed: new Signal() },
  } as never;
  let [sent, on] = [[], true];
  const listeners = [
    showStatusBar(services),
    new Squiggles(services),
    askByNotification(services, { isOpen: awaitsApproval } as never),
    new Feed(
      services,
      undefined,
      (message) =>
        message.type === 'overview' && (sent = [...new Set([...sent, ...message.hooks.map(({ id }) => id)])]),
    ),
  ];
  await catalog.look();
  await eventually(() => sent.length === size);
  // Stops its timers, which would take the looks that are to be timed.
  catalog.dispose();

  const work = () => ((sent = []), catalog.look());
  const trusted = () =>
    project
      .trust()
      .then(work)
      .then(() => sleep(100));
  const isWithheld = () =>
    sent.length === size &&
    shown.statusBar.tooltip.includes(`${size} withheld`) &&
    shown.diagnostics.some(([, marks]) => marks.length === size / 10);
  const measures = [
    await time(`Editor, each idle second, ${label}`, { times: 30, work, done: () => sent.length === 0 }),
    await longestStall(`a switch, ${label}`, {
      times: 6,
      work: () => approvals.setSwitch(project.hooks()[0], (on = !on)).then(work),
      done: () => sent.length === 1,
    }),
    await longestStall(`a first check, ${label}`, {
      before: () => trusted().then(project.rewrite),
      work,
      done: isWithheld,
    }),
    await longestStall(`an edit, ${label}`, {
      before: () => trusted().then(project.edit),
      work,
      done: isWithheld,
    }),
    await longestStall(`the trust review with its diff, ${label}`, {
      work: () => reviewView(catalog.review(project.group().key), services),
      done: ({ hooks, hookChanges }) => hooks.length === size && hookChanges[0].lines.length === 2,
    }),
    await longestStall(`trusting, ${label}`, {
      before: () => project.edit().then(work),
      work: () => approvals.trust(catalog.review(project.group().key)),
      done: () => engine.gate().trustOf(project.group()) === 'trusted',
    }),
    await longestStall(`a bundle of 2 MB and a shell script of 900 KB, ${label}`, {
      times: 3,
      before: (round) => trusted().then(() => project.enlarge(round)),
      work,
      done: () => shown.statusBar.tooltip.includes('1 withheld'),
    }),
  ];
  for (const listener of listeners) listener.dispose();
  return measures;
}
