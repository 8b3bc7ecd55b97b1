// First, since the editor's modules need it.
import { openFolder, shown } from './vscodeStandIn';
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
import { time } from './timing';

/** What the extension host does with the panel open. VS Code's own work is left out. */
export async function editorWork(project: Project): Promise<Measure[]> {
  const { engine, store, approvals, label, size } = project;
  openFolder(project.folder);
  const [recentEvents, versions] = [new RecentEvents(), new RecentEvents()];
  const catalog = new Catalog(engine, store, [], recentEvents);
  const runLog = { changed: new RecentEvents().changed, runsOf: () => [] };
  const services = {
    engine,
    store,
    approvals,
    catalog,
    connections: [],
    recentEvents,
    runLog,
    versions,
  } as never;
  let sent = [];
  const listeners = [
    showStatusBar(services),
    new Squiggles(services),
    askByNotification(services, { isOpen: awaitsApproval } as never),
    new Feed(services, undefined, (message) => message.type === 'overview' && (sent = message.hooks)),
  ];
  catalog.look();
  // Stops its timers, which would take the looks that are to be timed.
  catalog.dispose();

  const work = () => ((sent = []), catalog.lookAtCode());
  const measures = [
    await time(`Editor, each idle second, ${label}`, { times: 30, work, done: () => sent.length === 0 }),
    await time(`Editor, after one switch, ${label}`, {
      times: 6,
      before: (round) => approvals.setSwitch(project.hooks()[0], round % 2 === 1),
      work,
      done: () => sent.length === 1,
    }),
    await time(`Editor, after one edit, ${label}`, {
      before: () => project.trust().then(work).then(project.edit),
      work,
      done: () =>
        sent.length === size &&
        shown.statusBar.tooltip.includes(`${size} withheld`) &&
        shown.diagnostics.some(([, marks]) => marks.length === size / 10),
    }),
    await time(`Trust review with its diff, ${label}`, {
      work: () => reviewView(catalog.review(project.group().key), services),
      done: ({ hooks, hookChanges }) => hooks.length === size && hookChanges[0].lines.length === 2,
    }),
    await time(`Trusting, ${label}`, {
      before: project.edit,
      work: () => project.trust(),
      done: () => project.review().trust === 'trusted',
    }),
  ];
  for (const listener of listeners) listener.dispose();
  return measures;
}
