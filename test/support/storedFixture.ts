// Records what a window stores, with placeholders for its paths, and lays such a record out again.
// For a new format: npx tsx test/support/storedFixture.ts test/fixtures/stored-v3
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { toStoredRun } from '../../src/history/entries';
import { Journal } from '../../src/history/journal';
import { RunLog } from '../../src/history/runLog';
import { scratchDir, write } from './scratch';
import { fileSlot, storedWorld, treeOf } from './storedWorld';
import { bash, hooksFile } from './world';

// Not Hookline's own function: folders on users' disks are named by this one, whatever that becomes.
const nameFor = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 40);

function placeholders(root: string) {
  const folder = path.join(root, 'project');
  return Object.entries({
    '<root>': root,
    '<hash of project>': nameFor(folder),
    '<hash of hooks file>': nameFor(path.join(folder, '.hookline/hooks.json')),
  });
}

function windowIn(root: string) {
  const world = storedWorld(path.join(root, 'home'), path.join(root, 'project'));
  const runLog = new RunLog(fileSlot(path.join(world.home, 'workspace.json')));
  return Object.assign(world, { runLog, journal: new Journal(world.places) });
}

/** A window on a scratch copy of the record in `fixture`. */
export function openStored(fixture: string) {
  const root = scratchDir('root');
  const record = readFileSync(path.join(fixture, 'files.json'), 'utf8');
  const files = JSON.parse(
    placeholders(root).reduce((text, [name, real]) => text.replaceAll(name, real), record),
  );
  for (const [file, text] of Object.entries(files)) write(root, file, text);
  return windowIn(root);
}

async function record(fixture: string) {
  const root = scratchDir('root');
  const world = windowIn(root);
  const { approvals, engine, files, own, runLog, store } = world;
  world.personal(hooksFile('PreToolUse', ': personal'));
  write(world.home, '.claude/settings.json', hooksFile('PreToolUse', ': revoked'));
  const revoked = engine.loader.groups(world.folder).find(({ path }) => path.includes('.claude')).key;
  await world.trust(revoked);
  await approvals.revoke(revoked);

  world.write('guard.sh', ': first\n');
  const guard = { matcher: 'Bash', if: 'Bash(rm *)', command: 'echo no >&2; exit 2', onFailure: 'block' };
  world.write('.hookline/hooks.json', hooksFile('PreToolUse', ': departed'));
  await world.trust();
  const text = JSON.stringify(hooksFile('PreToolUse', 'sh guard.sh', ': off', guard));
  await files.write(own, 'chat', () => Buffer.from(text));
  await world.trust();
  world.write('guard.sh', ': second\n');
  await world.trust();
  await approvals.setSwitch(world.hooks()[1], false);
  await store.decide({ folders: { [world.folder]: true }, settings: { hookPowers: 'limited' } });

  const batch = { runs: [], traces: [] };
  engine.ran.on((run) => batch.runs.push(toStoredRun(run)));
  engine.fired.on((trace) => batch.traces.push(trace));
  await world.fire(bash('rm x'));
  runLog.clear('cleared');
  batch.runs.forEach((run) => runLog.add(run));
  await runLog.save();
  world.journal.add(world.folder, batch);
  await world.runner.dispose();

  const stored = treeOf(root)
    .filter((file) => !file.includes('state/scans') && statSync(path.join(root, file)).isFile())
    .map((file) => [file, readFileSync(path.join(root, file), 'utf8')]);
  const whole = `${JSON.stringify(Object.fromEntries(stored), null, 2)}\n`;
  write(
    fixture,
    'files.json',
    placeholders(root).reduce((all, [name, real]) => all.replaceAll(real, name), whole),
  );
}

if (require.main === module) void record(process.argv[2]);
